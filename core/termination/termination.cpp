#include "core/termination/termination.h"

#include <cmath>

namespace downhill {
namespace {

using enum OutcomeKind;
using enum TerminationReason;

// The kind of a converged run until TerminationMonitor classifies its stationary point.
constexpr OutcomeKind provisionalKind = Plateau;

Termination classifySearchFailure(const FailureMeasurements &measured, const RunTraits &traits)
{
    const int n = measured.stepIndex;
    const SearchStatus status = measured.searchStatus;
    if (status == SearchStatus::Unbounded)
        return {Unbounded, UnboundedDescent, n};
    if (measured.gradientNorm <= traits.tolerance)
        return {provisionalKind, Converged, n};
    // Far from the origin a Hessian can round to zero. A run that jumped there has diverged, not stalled.
    if (measured.pointNorm > escapeFactor * (1 + measured.previousPointNorm) &&
        measured.value > measured.previousValue)
        return {Diverged, Divergence, n};
    if (status == SearchStatus::LineSearchFailed)
        return {Stalled, LineSearchFailed, n};
    return {Stalled, status == SearchStatus::SingularHessian ? SingularHessian : NoLowerNeighbor, n};
}

} // namespace

Termination classifyFailure(const FailureMeasurements &measured, const RunTraits &traits)
{
    if (measured.searchStatus != SearchStatus::Ok)
        return classifySearchFailure(measured, traits);
    const int n = measured.stepIndex;
    const auto isNearOverflow = [](double magnitude) { return std::abs(magnitude) > nearOverflowMagnitude; };
    if (!measured.isPointFinite) {
        if (measured.gradientNorm <= traits.tolerance) // a normalized rule divides 0 by 0 there
            return {provisionalKind, Converged, n - 1};
        if (measured.hasNanCoordinate && !isNearOverflow(measured.gradientNorm) &&
            !isNearOverflow(measured.previousPointNorm))
            return {Stalled, UndefinedUpdate, n - 1};
    } else if (std::isfinite(measured.value)) {
        if (!isNearOverflow(measured.value) && !isNearOverflow(measured.pointNorm))
            return {Kink, NonDifferentiable, n};
    } else if (!measured.isOverflow.value_or(std::isinf(measured.value) ||
                                             isNearOverflow(measured.pointNorm))) {
        return {Undefined, OutsideDomain, n};
    }
    return {n == 0 ? Undefined : Diverged, Overflow, n};
}

std::optional<Termination> classifyAtStepLimit(const StepLimitMeasurements &measured, const RunTraits &traits)
{
    const int n = traits.maxSteps;
    const double squaredTolerance = traits.tolerance * traits.tolerance;
    if (measured.squaredStepLength <= squaredTolerance && measured.squaredGradientNorm <= squaredTolerance)
        return Termination{provisionalKind, Converged, n};
    if (measured.squaredStepLength <= squaredTolerance && measured.isRateDecayed)
        return Termination{Stalled, RateDecayed, n};
    // A stochastic search may reject one gradient estimate and accept the next.
    if (measured.isStagnant && n > 0 && !(traits.isSearch && traits.isStochastic))
        return Termination{Stalled, StepUnderflow, n};
    const bool isMonotoneSearch = traits.isSearch && !traits.isNewton;
    if (measured.wasImproving && (measured.stepAlignment > 0 || isMonotoneSearch) && !traits.isStochastic)
        return Termination{Unfinished, Improving, n};
    return std::nullopt;
}

bool hasRateDecayed(double finalFactor, double peakFactor)
{
    // At this fraction of the peak learning rate, 1,000 steps move only as far as one step at the peak rate.
    constexpr double maxDecayedFraction = 1e-3;
    return std::abs(finalFactor) <= maxDecayedFraction * peakFactor;
}

bool isAtResolutionLimit(double newtonStepLength, double pointNorm)
{
    // A method takes only a fraction of the Newton step, and a step below half an ulp does not change x. So a
    // run can stagnate many ulps from the stationary point.
    constexpr double maxUlpCount = 256;
    return newtonStepLength <= maxUlpCount * std::numeric_limits<double>::epsilon() * pointNorm;
}

} // namespace downhill
