// Linear stability analysis of an update rule on a quadratic of given curvature.
#pragma once

#include "core/objective/objective.h"
#include "core/parser/updaterule.h"

namespace downhill {

// Relative to the largest eigenvalue of a Hessian, an eigenvalue below this is treated as zero.
constexpr double flatCurvatureRatio = 1e-9;

// Returns the largest eigenvalue of the Hessian of sign·f, which determines the stability limit.
double computeMaxCurvature(Evaluator &evaluator, PointView point, double sign);

// Whether `rule`, built-in or custom, is linear in x, g and its state.
bool isLinearRule(const UpdateRule &rule);

struct LinearUpdate
{
    UpdateRule rule; // must be linear
    std::vector<double> hyperparameters;

    // Returns the asymptotic factor by which one step multiplies the distance to the minimum.
    double computeSpectralRadius(double learningRate, double curvature) const;

    // Returns 2 / curvature for gradient descent, and nullopt if no limit is found.
    std::optional<double> findMaxStableRate(double curvature) const;

    // Whether even a very small learning rate does not contract, as with a momentum of 1.
    bool isUndamped(double curvature) const;
};

} // namespace downhill
