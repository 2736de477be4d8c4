#include "core/termination/linearstability.h"

#include "core/eval/hoisting.h"
#include "core/formula/degree.h"
#include "core/numerics/bisection.h"
#include "core/termination/hessianspectrum.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// The limit is sought for learning rate × curvature in eight decades around gradient descent's 2.
constexpr double minScaledRate = 1e-4;
constexpr double rateSearchRatio = 1e8;

} // namespace

double computeMaxCurvature(Evaluator &evaluator, PointView point, double sign)
{
    const HessianSpectrum spectrum(evaluator.evaluateHessian(point));
    return sign > 0 ? spectrum.eigenvalues().back() : -spectrum.eigenvalues().front();
}

bool isLinearRule(const UpdateRule &rule)
{
    const std::vector<Degree> degrees = computeDegrees(rule.graph, [&](int input) {
        if (input == UpdateRule::Alpha || input >= UpdateRule::FirstState + rule.states.size())
            return Degree::Constant; // the learning rate and the hyperparameters
        return input == UpdateRule::X || input == UpdateRule::G || input >= UpdateRule::FirstState
                   ? Degree::Linear
                   : Degree::Nonlinear;
    });
    const auto isLinear = [&](NodeId id) { return degrees[id] == Degree::Linear; };
    return isLinear(rule.nextX) && isLinear(rule.gradientPoint.value_or(rule.nextX)) &&
           std::ranges::all_of(rule.nextStates, isLinear);
}

double LinearUpdate::computeSpectralRadius(double learningRate, double curvature) const
{
    // With g = curvature·x, a step is a linear map of (x, state). Its columns are the unit vectors' images.
    const int size = 1 + int(rule.states.size());
    Eigen::MatrixXd iterationMatrix(size, size);
    for (int column = 0; column < size; ++column) {
        std::vector<double> inputs(UpdateRule::FirstState + rule.states.size());
        inputs.append_range(hyperparameters);
        inputs[UpdateRule::Alpha] = learningRate;
        inputs[column == 0 ? UpdateRule::X : UpdateRule::FirstState + column - 1] = 1;
        inputs[UpdateRule::G] =
            curvature * (rule.gradientPoint ? evaluateAllNodes(rule.graph, inputs)[*rule.gradientPoint]
                                            : inputs[UpdateRule::X]);
        const std::vector<double> values = evaluateAllNodes(rule.graph, inputs);
        for (int row = 0; row < size; ++row)
            iterationMatrix(row, column) = values[row == 0 ? rule.nextX : rule.nextStates[row - 1]];
    }
    if (size == 1)
        return std::abs(iterationMatrix(0, 0));

    // Gelfand's formula: the spectral radius is the limit of ‖Mᵏ‖^(1/k).
    constexpr int squaringCount = 40; // k = 2⁴⁰, for an error of about 1e-11
    double logRadius = 0;
    Eigen::MatrixXd square(size, size);
    for (int squarings = 0; squarings < squaringCount; ++squarings) {
        const double scale = iterationMatrix.norm();
        if (scale == 0)
            return 0;
        logRadius += std::ldexp(std::log(scale), -squarings);
        iterationMatrix /= scale;
        square = iterationMatrix.lazyProduct(iterationMatrix);
        iterationMatrix.swap(square);
    }
    return std::exp(logRadius);
}

std::optional<double> LinearUpdate::findMaxStableRate(double curvature) const
{
    constexpr double radiusTolerance = 1e-14; // rounding error
    constexpr int iterationCount = 36;        // for a relative error of 3e-10
    const auto isStable = [&](double learningRate) {
        return computeSpectralRadius(learningRate, curvature) < 1;
    };
    const double low = minScaledRate / curvature;
    if (!(curvature > 0) || !isStable(low) || isStable(rateSearchRatio * low))
        return std::nullopt;
    if (std::abs(computeSpectralRadius(2 / curvature, curvature) - 1) < radiusTolerance)
        return 2 / curvature;
    return bisectInterval({low, rateSearchRatio * low}, iterationCount, isStable, computeGeometricMean).high;
}

bool LinearUpdate::isUndamped(double curvature) const
{
    constexpr double radiusTolerance = 1e-10; // the truncation error of Gelfand's formula
    return curvature > 0 &&
           computeSpectralRadius(minScaledRate / curvature, curvature) >= 1 - radiusTolerance;
}

} // namespace downhill
