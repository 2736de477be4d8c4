#include "core/sampling/initialguess.h"

#include "core/fit/fitobjective.h"
#include "core/numerics/roundnumbers.h"
#include "core/sampling/sliceevaluator.h"

#include <cmath>

namespace downhill {
namespace {

// ±1, ±0.3, ±3, ±0.1, …: magnitudes nearest to 1 first.
std::vector<double> makeTrialValues()
{
    constexpr int halfDecadeCount = 24;
    std::vector<double> trialValues{1, -1};
    for (int i = 1; i <= halfDecadeCount; ++i) {
        for (const int direction : {-1, 1}) {
            trialValues.push_back(RoundNumberSeries{{1, 3}}.at(direction * i));
            trialValues.push_back(-trialValues.back());
        }
    }
    return trialValues;
}

} // namespace

Point estimateInitialParameters(const Objective &fit, Point start, const TaskContext &task)
{
    constexpr int subsampleCount = 64; // enough to compare orders of magnitude
    constexpr double maxDurationMs = 500;
    constexpr double requiredLossRatio = 0.9; // prefers magnitudes near 1, which are tried first
    const ObjectivePtr subsampledFit = createSubsampledFit(fit, subsampleCount);
    const std::vector<double> trialValues = makeTrialValues();
    const size_t trialCount = trialValues.size();
    const int parameterCount = fit.dimension();
    double minLoss = subsampledFit->createEvaluator()->evaluateValue(start);

    // Search pairs of parameters, since they are often correlated, as in a x/(b + x).
    // One pass evaluates every combination of trial values for one pair.
    const double maxPassCount =
        estimateEvaluationBudget(maxDurationMs, *subsampledFit) / double(trialCount * trialCount);
    for (int pass = 0; pass < std::min<double>(maxPassCount, parameterCount * parameterCount); ++pass) {
        const int firstIndex = pass % parameterCount;
        const int offset = 1 + pass / parameterCount % std::max(parameterCount - 1, 1);
        const Slice slice{start, firstIndex,
                          parameterCount > 1 ? (firstIndex + offset) % parameterCount : -1};
        const std::vector<double> losses =
            SliceEvaluator(*subsampledFit, slice, task).sampleValues(trialValues, trialValues);
        for (size_t i = 0; i < losses.size(); ++i) {
            if (std::isfinite(losses[i]) && !(losses[i] >= requiredLossRatio * minLoss)) {
                minLoss = losses[i];
                start = slice.makePoint(trialValues[i % trialCount], trialValues[i / trialCount]);
            }
        }
    }
    return start;
}

} // namespace downhill
