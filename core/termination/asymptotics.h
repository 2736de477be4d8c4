// Classifies the long-run behavior of a run from windows of unrecorded steps past its step limit. A short run
// cannot distinguish slow divergence from growth toward a limit cycle. These are pure functions of
// measurements, which TerminationMonitor takes.
#pragma once

#include "core/termination/termination.h"

namespace downhill {

// Windows double in length, so the ratio between consecutive windows is constant for a power law and squares
// for an exponential.
constexpr int firstWindowLength = 16;
// The same for every objective, so that an outcome does not depend on the size of the data.
constexpr int finalWindowLength = 2048;

struct WindowSummary
{
    int stepCount = 0;
    double maxStepLength = 0;
    double peakPosition = 0; // of the longest step, as a fraction of the window
    double pathLength = 0;
    double displacement = 0;                                   // from the first iterate to the last
    double diameter = 0;                                       // diagonal of the iterates' bounding box
    double minValue = std::numeric_limits<double>::infinity(); // of sign·f
    double squaredGradientSum = 0;
};

// A constant-size summary of a run's extension.
struct TrendMeasurements
{
    WindowSummary current;
    WindowSummary previous;
    WindowSummary secondPrevious;
    bool isFinalWindow = false;
    double initialMaxStepLength = 0; // in the first window
    double finalIterateNorm = 0;     // the final iterate is the one at the step limit
    bool wasImproving = false;       // f improved at every checkpoint before the step limit
};

// Of a stochastic run's current window. The distances are from the center of its bounding box.
struct NoiseMeasurements
{
    double squaredMeanGradientNorm = 0;
    double distanceToMinimum = 0; // the length of a Newton step
    double distanceToFinalIterate = 0;
};

// The measurements of the current window that evaluate the objective, and so are taken only on demand.
class TrendProbe
{
public:
    virtual ~TrendProbe() = default;
    virtual bool isUnboundedAlongDrift() = 0;
    virtual bool isRateUnstable() = 0; // at the window's center; requires a linear update
    virtual NoiseMeasurements measureNoise() = 0;
};

// Requires two windows. Returns nullopt if another is needed, which it never is after the final one.
std::optional<Termination> classifyTrend(const TrendMeasurements &trend, const RunTraits &traits,
                                         TrendProbe &probe);

// Classifies a run that fails as `failureKind` only in its extension, after its recorded steps.
Termination classifyLateFailure(OutcomeKind failureKind, bool wasImproving);

// `squaredDrift` is the squared distance between iterates n − 1 and n + 1.
bool isTwoCycle(double squaredDrift, double squaredStepLength);
bool hasLeftCycle(double stepLength, double cycleStepLength);

} // namespace downhill
