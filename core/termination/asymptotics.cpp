#include "core/termination/asymptotics.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

using enum OutcomeKind;
using enum TerminationReason;

// In a window of many periods, a growing or decaying oscillation has its longest step at one end.
constexpr double earlyPeakPosition = 0.25;
constexpr double latePeakPosition = 0.75;
// A relative change in the step length below this is accumulated rounding error.
constexpr double stepLengthTolerance = 1e-9;

bool isOscillating(const WindowSummary &window)
{
    constexpr double minDriftFraction = 0.5; // of the path; below it, most of the motion cancels
    return !(window.displacement >= minDriftFraction * window.pathLength);
}

double computeDecrease(const WindowSummary &window, const WindowSummary &previous)
{
    constexpr double valueTolerance = 1e-12; // relative rounding error of f
    const double decrease = previous.minValue - window.minValue;
    return decrease > valueTolerance * std::abs(window.minValue) ? decrease : 0;
}

double computeGrowth(const WindowSummary &window, const WindowSummary &previous)
{
    return window.maxStepLength / previous.maxStepLength;
}

// Near a cusp or a pole, and with Adam, a run has rare bursts that change the maximum step length at random.
// Unlike a real trend, they far exceed the mean step length and do not move it.
bool isConsistentTrend(const TrendMeasurements &trend)
{
    constexpr double minMeanGrowthFraction = 0.4; // under a real trend, the mean grows at least half as fast
    const double logGrowth = std::log(computeGrowth(trend.current, trend.previous));
    const double meanLogGrowth = std::log(trend.current.pathLength / (2 * trend.previous.pathLength));
    const double maxPeakToMean = 2 * (1 + 2 * std::abs(logGrowth)); // twice the bound for an exponential
    return meanLogGrowth / logGrowth > minMeanGrowthFraction &&
           trend.current.maxStepLength <= maxPeakToMean * trend.current.pathLength / trend.current.stepCount;
}

// One large step near a pole is not divergence: the steps must grow through two windows, and f must rise.
bool hasDiverged(const TrendMeasurements &trend)
{
    constexpr double minPathGrowth = 20; // a tenfold mean step length
    const WindowSummary &current = trend.current;
    const WindowSummary &previous = trend.previous;
    const bool hasSustainedGrowth =
        std::min(current.peakPosition, previous.peakPosition) >= latePeakPosition &&
        current.pathLength > minPathGrowth * previous.pathLength;
    const bool hasEscaped = current.minValue > previous.minValue &&
                            current.diameter > escapeFactor * (1 + trend.finalIterateNorm);
    return current.maxStepLength > nearOverflowMagnitude ||
           (hasSustainedGrowth && hasEscaped && isConsistentTrend(trend));
}

// At the noise floor the exact gradients average to about zero, and the window's iterates surround both the
// minimum and the run's final iterate.
std::optional<Termination> classifyStochastic(const TrendMeasurements &trend, TrendProbe &probe)
{
    constexpr double maxNoiseGrowth = 2;      // between windows; noise alone does not double the longest step
    constexpr double maxBiasFraction = 0.25;  // |mean g|² / mean |g|², which is 1 for a steady drift
    constexpr double maxFinalDistance = 1.25; // in diameters: the final iterate was not one of the window's
    const WindowSummary &current = trend.current;
    const WindowSummary &previous = trend.previous;
    if (trend.isFinalWindow &&
        current.maxStepLength > maxNoiseGrowth * maxNoiseGrowth * previous.maxStepLength &&
        previous.maxStepLength > maxNoiseGrowth * trend.secondPrevious.maxStepLength &&
        isConsistentTrend(trend) && current.minValue > previous.minValue)
        return Termination{Diverged, Divergence};
    const NoiseMeasurements noise = probe.measureNoise();
    if (!(noise.squaredMeanGradientNorm < maxBiasFraction * current.squaredGradientSum / current.stepCount) ||
        noise.distanceToMinimum > current.diameter / 2 ||
        current.maxStepLength > maxNoiseGrowth * previous.maxStepLength)
        return trend.isFinalWindow ? std::optional(Termination{Unfinished, Improving}) : std::nullopt;
    if (noise.distanceToFinalIterate >
        maxFinalDistance * std::max(current.diameter, trend.initialMaxStepLength))
        return Termination{Unfinished, Improving};
    return Termination{Hovering, NoiseFloor};
}

// Detects the kinds of oscillation that can be identified before the final window.
std::optional<Termination> classifyOscillation(const TrendMeasurements &trend)
{
    const WindowSummary &current = trend.current;
    const double growth = computeGrowth(current, trend.previous);
    if (isOscillating(current) && std::abs(growth - 1) <= stepLengthTolerance &&
        computeDecrease(current, trend.previous) == 0)
        return Termination{Oscillating, PeriodicOrbit};

    constexpr double minCrossingCount = 6; // of the bounding box: three periods
    constexpr double peakMargin = 0.125;   // a peak nearer than this to either end may be a trend
    // The maximum of a stationary process rises a little with the number of samples, but does not fall.
    constexpr double minSteadyGrowth = 0.98;
    constexpr double maxSteadyGrowth = 1.25;
    if (current.pathLength >= minCrossingCount * current.diameter && current.peakPosition > peakMargin &&
        current.peakPosition < 1 - peakMargin && growth >= minSteadyGrowth && growth <= maxSteadyGrowth &&
        !trend.wasImproving)
        return Termination{Oscillating, AperiodicOscillation};

    constexpr double maxDecayedFraction = 0.5; // of the first amplitude; less decay may end in a limit cycle
    constexpr double maxDecayingPeakPosition = 0.5;
    const bool isDecaying =
        growth < 1 && isConsistentTrend(trend) &&
        (trend.previous.maxStepLength < trend.secondPrevious.maxStepLength || trend.wasImproving);
    if (isDecaying && current.maxStepLength < maxDecayedFraction * trend.initialMaxStepLength &&
        current.peakPosition < maxDecayingPeakPosition)
        return Termination{Unfinished, DampedOscillation};
    return std::nullopt;
}

// A growth rate that is sustained between windows persists; one that decays indicates a limit cycle.
Termination classifyFinalWindow(const TrendMeasurements &trend, const RunTraits &traits)
{
    constexpr double minSustainedRatio = 0.5;    // of consecutive changes; a power law gives 1
    constexpr double exponentialRatio = 2;       // since the window's length has doubled
    constexpr double exponentialTolerance = 0.1; // excludes growth that is slowing down
    constexpr double largeLogGrowth = 1;         // divergence even if f is still improving
    constexpr double extremeLogGrowth = 3;       // divergence even if the growth is not exponential
    const WindowSummary &current = trend.current;
    const WindowSummary &previous = trend.previous;
    const double logGrowth = std::log(computeGrowth(current, previous));
    const double ratio = logGrowth / std::log(computeGrowth(previous, trend.secondPrevious));
    const bool isSustained =
        std::abs(logGrowth) > stepLengthTolerance && ratio > minSustainedRatio && isConsistentTrend(trend);
    // Adam's amplitude grows for thousands of steps as its moment estimates decay, but not exponentially.
    const bool isExponential = traits.hasLinearUpdate ||
                               std::abs(ratio - exponentialRatio) < exponentialTolerance ||
                               logGrowth > extremeLogGrowth;
    const bool isWorsening =
        current.minValue >= previous.minValue && current.peakPosition >= latePeakPosition;
    if (isSustained && logGrowth > 0 && isExponential && (isWorsening || logGrowth > largeLogGrowth))
        return {Diverged, Divergence};
    if (isSustained && logGrowth < 0 && current.peakPosition < earlyPeakPosition)
        return {Unfinished, DampedOscillation};
    const double previousDecrease = computeDecrease(previous, trend.secondPrevious);
    if (trend.wasImproving && previousDecrease > 0 &&
        computeDecrease(current, previous) > minSustainedRatio * previousDecrease)
        return {Unfinished, Improving};
    return {Oscillating, AperiodicOscillation};
}

} // namespace

std::optional<Termination> classifyTrend(const TrendMeasurements &trend, const RunTraits &traits,
                                         TrendProbe &probe)
{
    // In a shorter window a slow oscillation resembles monotone progress, and a random walk resembles drift.
    constexpr double minLongFraction = 0.25; // of the step limit
    constexpr int minNoiseStepCount = 128;   // averages the noise to a tenth
    const WindowSummary &current = trend.current;
    const WindowSummary &previous = trend.previous;
    const bool isFinal = trend.isFinalWindow;
    const bool isLong = current.stepCount >= minLongFraction * traits.maxSteps;

    const bool isDiverging = hasDiverged(trend);
    const bool isDescending =
        current.minValue < previous.minValue && (isFinal || (isLong && !isOscillating(current)));
    if ((isDiverging || isDescending) && probe.isUnboundedAlongDrift())
        return Termination{Unbounded, UnboundedDescent};
    if (isDiverging)
        return Termination{Diverged, Divergence};
    const bool isNoiseAveraged = isFinal || (isLong && current.stepCount >= minNoiseStepCount);
    // At an unstable rate it is not the noise that prevents convergence.
    if (traits.isStochastic && !(traits.hasLinearUpdate && probe.isRateUnstable()))
        return isNoiseAveraged ? classifyStochastic(trend, probe) : std::nullopt;
    if (!isOscillating(current) && (isFinal || (isLong && !isOscillating(previous))))
        return Termination{Unfinished, current.minValue <= previous.minValue ? Improving : Undecided};
    const std::optional<Termination> termination = classifyOscillation(trend);
    return termination || !isFinal ? termination : classifyFinalWindow(trend, traits);
}

Termination classifyLateFailure(OutcomeKind failureKind, bool wasImproving)
{
    if (failureKind == Diverged || failureKind == Unbounded)
        return {failureKind, failureKind == Diverged ? Divergence : UnboundedDescent};
    return {Unfinished, wasImproving ? Improving : Undecided};
}

bool isTwoCycle(double squaredDrift, double squaredStepLength)
{
    constexpr double maxSquaredRelativeDrift = 1e-12; // the iterates agree to more digits than are displayed
    return squaredDrift < maxSquaredRelativeDrift * squaredStepLength;
}

bool hasLeftCycle(double stepLength, double cycleStepLength)
{
    constexpr double maxRelativeChange = 0.1; // far more than a stable cycle drifts in the extension
    return !(std::abs(stepLength / cycleStepLength - 1) < maxRelativeChange);
}

} // namespace downhill
