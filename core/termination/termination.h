// Classifies a run that has failed or reached its step limit. These are pure functions of measurements, which
// TerminationMonitor takes. asymptotics.h classifies the runs that are undecided at the step limit.
#pragma once

#include "core/termination/runoutcome.h"

#include <limits>

namespace downhill {

// The fourth power of a larger number overflows, so a non-finite result near such a number is attributed to
// overflow and not to a singularity.
constexpr double nearOverflowMagnitude = 1e100;
// A run that moves by this multiple of 1 + |x| has left the region of interest.
constexpr double escapeFactor = 1e3;

// How a run terminated, in a form small enough to store for each pixel of a basin map.
struct Termination
{
    OutcomeKind kind = OutcomeKind::Unfinished;
    TerminationReason reason = TerminationReason::Undecided;
    int stepCount = 0;
    int stationaryPointIndex = -1; // into BatchRunner::stationaryPoints(), if converged
    int convergenceStep = 0;       // for ConvergesAfterLimit
};

// Bounds the work of a run for an interactive caller.
struct IterationBudget
{
    int maxSteps = std::numeric_limits<int>::max(); // including those past the step limit
    bool allowsClassification = true; // if false, runs are aborted as soon as one needs classifying
};

// The properties of a run's method and options that its classification depends on.
struct RunTraits
{
    int maxSteps = 0;
    double tolerance = 0;  // the effective one, which is positive
    double sign = 1;       // the run minimizes sign·f
    bool isSearch = false; // a SearchMethod, not an update rule
    bool isNewton = false; // the only search that can increase sign·f
    bool usesGradient = true;
    bool hasMomentum = false;
    bool hasLinearUpdate = false; // linear stability analysis applies
    bool isClipped = false;
    bool isStochastic = false;
    bool usesMiniBatches = false;

    OutcomeKind targetOutcome() const { return sign > 0 ? OutcomeKind::Minimum : OutcomeKind::Maximum; }
};

// Whether a search method found a step and, if not, why.
enum class SearchStatus : std::uint8_t { Ok, NoLowerNeighbor, SingularHessian, LineSearchFailed, Unbounded };

// Of a step at which the search failed, or at which the iterate, f or the gradient is not finite.
struct FailureMeasurements
{
    int stepIndex = 0;
    SearchStatus searchStatus = SearchStatus::Ok;
    bool isPointFinite = true;
    bool hasNanCoordinate = false;
    double pointNorm = 0;
    double previousPointNorm = 0;
    double value = 0;               // sign·f
    double previousValue = 0;       // needed only if the search failed with the gradient above the tolerance
    double gradientNorm = 0;        // at the last finite iterate; needed only if that has a gradient
    std::optional<bool> isOverflow; // the cause of a non-finite f, if its symbolic form shows that
};

// Three results are provisional, and the caller refines them by a costlier measurement:
// - Converged has the placeholder kind Plateau, to be replaced by the kind of the stationary point.
// - LineSearchFailed is convergence if isAtResolutionLimit().
// - Diverged by Overflow is Unbounded if f decreases along the last step's ray.
Termination classifyFailure(const FailureMeasurements &measured, const RunTraits &traits);

struct StepLimitMeasurements
{
    double squaredStepLength = 0;
    double squaredGradientNorm = 0;
    double stepAlignment = 0;   // dot product of the last step and the next
    bool isStagnant = false;    // both of those steps are isRoundingError() in every coordinate
    bool wasImproving = false;  // f improved at every checkpoint
    bool isRateDecayed = false; // see hasRateDecayed()
};

// Returns nullopt if the run must be extended to show its trend. As in classifyFailure(), Converged,
// StepUnderflow and Improving are provisional.
std::optional<Termination> classifyAtStepLimit(const StepLimitMeasurements &measured,
                                               const RunTraits &traits);

// Whether `displacement` is within two units in the last place of `coordinate`.
constexpr bool isRoundingError(double displacement, double coordinate)
{
    return qAbs(displacement) <= 2 * std::numeric_limits<double>::epsilon() * qAbs(coordinate);
}

// The arguments are values of the learning-rate schedule.
bool hasRateDecayed(double finalFactor, double peakFactor);

// Whether a run that cannot move has converged. Near x = 10¹², doubles are 10⁻⁴ apart, so the gradient at the
// one nearest a minimum need not be small.
bool isAtResolutionLimit(double newtonStepLength, double pointNorm);

} // namespace downhill
