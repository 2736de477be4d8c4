#include "ui/jobs/costmodel.h"

#include "core/optimizer/optimizer.h"
#include "core/sampling/sliceevaluator.h"

#include <algorithm>

namespace downhill {

double Workload::estimateCount(double durationMs) const
{
    return std::min(targetCount, std::max(minCount, durationMs * itemsPerMs));
}

bool Workload::fitsInline() const
{
    // Runs usually stop before their step limit, and have a timeout if they do not.
    const double allowedOverrun = isCostPredictable ? 1 : 2;
    return std::min(minCount, targetCount) <= allowedOverrun * inlineBudgetMs * itemsPerMs;
}

Workload makeSamplingWorkload(const Objective &objective, double targetEvaluationCount, double inlineBudgetMs)
{
    constexpr double minCount = 100;
    constexpr double maxDurationMs = 4000;
    const double maxCount = std::max(minCount, estimateEvaluationBudget(maxDurationMs, objective));
    // A fit also changes while a data point is dragged, and refining it would delay the next frame.
    const bool isFit = !objective.symbolicForm() || objective.sampleCount() > 0;
    return {.minCount = minCount,
            .targetCount = std::min(targetEvaluationCount, maxCount),
            .itemsPerMs = estimateEvaluationBudget(1, objective),
            .inlineBudgetMs = inlineBudgetMs,
            .debounce = isFit ? Debounce::Always : Debounce::Never};
}

Workload makeRunWorkload(const Optimizer &optimizer, int stepCount, double minRunCount, double targetRunCount)
{
    // A run may stop early, or cost far more than its steps when classification continues past the limit.
    return {.minCount = minRunCount,
            .targetCount = targetRunCount,
            .itemsPerMs = runBatchOpsPerMs / estimateRunCost(optimizer, stepCount),
            .isCostPredictable = false,
            .inlineBudgetMs = frameBudgetMs / 4};
}

double estimateRunCost(const Optimizer &optimizer, int stepCount)
{
    return optimizer.estimateStepCost() * (stepCount + 1);
}

double computeInlineRunBudget(const Objective &objective)
{
    constexpr double budgetMs = 3;
    // A sum over samples is vectorized, so its operations are cheaper.
    const double speedup = objective.sampleCount() > 0 && !objective.symbolicForm() ? 8 : 1;
    return budgetMs * singleRunOpsPerMs * speedup;
}

} // namespace downhill
