#include "core/scene/fittedmodel.h"

#include "core/base/numberformat.h"
#include "core/fit/quadraticloss.h"
#include "core/numerics/grid.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// Tolerances on the change of the model's curve, relative to its size.
constexpr double conversionTolerance = 1e-9; // above it, no equivalent parameters exist
constexpr double roundoffTolerance = 1e-13;
constexpr double visibleTolerance = 1e-3; // about a pixel

std::vector<double> evaluateModel(const Objective &fit, PointView parameters,
                                  const Standardization &standardization, Point xs)
{
    std::ranges::transform(xs, xs.begin(), standardization);
    return CompiledModel(*fit.model()).evaluate(parameters, xs);
}

// Samples the model at enough points across the fit's x range to identify its parameters.
DataSet sampleModelCurve(const Objective &fit, PointView parameters)
{
    DataSet curve{.x = makeCellCenters(fit.samples()->xRange, 2 * fit.dimension() + 16)};
    curve.y = evaluateModel(fit, parameters, fit.model()->standardization, curve.x);
    return curve;
}

// Copies a syntax tree with numbers substituted for parameters, simplifying + (−2) to − 2.
class ParameterSubstitution
{
public:
    ParameterSubstitution(const Formula &model, PointView parameters, const Standardization &standardization)
    {
        std::vector<int> nodeMap;
        for (SyntaxNode node : model.syntax.nodes) {
            for (int &operand : node.operands)
                operand = nodeMap[operand];
            const qsizetype parameterIndex = model.variables.indexOf(node.name);
            if (node.kind != SyntaxNode::Kind::Name)
                nodeMap.push_back(addNode(node));
            else
                nodeMap.push_back(parameterIndex >= 0 ? addNumber(parameters[parameterIndex])
                                                      : addStandardizedInput(addNode(node), standardization));
        }
        syntax.addNode(syntax.nodes[nodeMap.back()]); // the root comes last
    }

    SyntaxTree syntax;

private:
    int addNode(SyntaxNode node)
    {
        using enum SyntaxNode::Kind;
        if ((node.kind == Add || node.kind == Subtract) && m_negations.contains(node.operands[1])) {
            node.kind = node.kind == Add ? Subtract : Add;
            node.operands[1] = m_negations[node.operands[1]];
        }
        const bool propagatesSign = node.kind == Multiply || node.kind == Divide || node.kind == Negate;
        if (propagatesSign && m_negations.contains(node.operands[0])) {
            const int positive = m_negations[node.operands[0]];
            if (node.kind == Negate)
                return positive;
            const int negation = syntax.addNode({node.kind, {positive, node.operands[1]}});
            m_negations[syntax.rootIndex() + 1] = negation;
        } else if (node.kind == Negate) {
            m_negations[syntax.rootIndex() + 1] = node.operands[0];
        }
        return syntax.addNode(node);
    }

    int addNumber(double value)
    {
        const int magnitude = addNode({.value = std::abs(value)});
        return value < 0 ? addNode({SyntaxNode::Kind::Negate, {magnitude}}) : magnitude;
    }

    int addStandardizedInput(int x, const Standardization &standardization)
    {
        if (standardization.mean != 0)
            x = addNode({SyntaxNode::Kind::Subtract, {x, addNumber(standardization.mean)}});
        if (standardization.deviation != 1)
            x = addNode({SyntaxNode::Kind::Divide, {x, addNumber(standardization.deviation)}});
        return x;
    }

    std::map<int, int> m_negations; // maps each node with a leading minus sign to its negation
};

} // namespace

std::optional<Point> convertToDataUnits(const Objective &fit, PointView parameters)
{
    if (fit.model()->standardization == Standardization())
        return Point(parameters.begin(), parameters.end());
    const std::optional<LinearModel> linear = extractLinearModel(fit.model()->formula);
    if (!linear)
        return {};
    const auto curve = std::make_shared<const DataSet>(sampleModelCurve(fit, parameters));
    const auto loss = QuadraticLoss::factorize(*linear, {curve});
    if (!loss)
        return {};
    Point solution = loss->solve();
    const CompiledModel model(*fit.model());
    const auto computeResidualNorm = [&] { return distance(model.evaluate(solution, curve->x), curve->y); };
    if (!(computeResidualNorm() <= conversionTolerance * norm(curve->y)))
        return {};
    // Zero the parameters that are only roundoff.
    for (double &parameter : solution) {
        const double original = std::exchange(parameter, 0);
        parameter = computeResidualNorm() <= roundoffTolerance * norm(curve->y) ? 0 : original;
    }
    return solution;
}

SyntaxTree buildFittedModel(const Objective &fit, PointView parameters, int digitCount)
{
    const std::optional<Point> converted = convertToDataUnits(fit, parameters);
    const PointView exact = converted ? *converted : parameters;
    const DataSet curve = sampleModelCurve(fit, parameters);
    const auto [minValue, maxValue] = std::ranges::minmax(curve.y);
    const double height = maxValue > minValue ? maxValue - minValue : std::abs(maxValue);
    const double tolerance = visibleTolerance * height * std::sqrt(double(curve.y.size()));

    for (;; ++digitCount) {
        const auto roundValue = [&](double value) { return roundToSignificantDigits(value, digitCount); };
        Point rounded(exact.size());
        std::ranges::transform(exact, rounded.begin(), roundValue);
        const Standardization standardization =
            converted ? Standardization()
                      : Standardization{roundValue(fit.model()->standardization.mean),
                                        roundValue(fit.model()->standardization.deviation)};
        if (digitCount >= std::numeric_limits<double>::max_digits10 ||
            !(distance(evaluateModel(fit, rounded, standardization, curve.x), curve.y) > tolerance))
            return ParameterSubstitution(fit.model()->formula, rounded, standardization).syntax;
    }
}

} // namespace downhill
