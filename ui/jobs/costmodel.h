// The cost model that decides what is computed within a frame and what in the background. Costs are operation
// counts, from Objective::estimatedOpCount() and Optimizer::estimateStepCost(). "Inline" means
// synchronously on the GUI thread. See ProgressiveCache for refinement levels.
#pragma once

#include "core/base/geometry.h"

#include <cmath>
#include <optional>

namespace downhill {

class Objective;
class Optimizer;

// The GUI thread's time per frame for a plot's main content, and for an overlay or a preview.
constexpr double frameBudgetMs = 8;
constexpr double previewBudgetMs = 1.5;

// Throughput of one run, and of many runs on all SIMD lanes and cores. See estimateEvaluationBudget() for
// that of sampling.
constexpr double singleRunOpsPerMs = 5e5;
constexpr double runBatchOpsPerMs = 5e6;

// A costlier step is traced in the background for the step panel.
constexpr double maxInlineStepCost = frameBudgetMs / 4 * singleRunOpsPerMs;

// The limit on a run that cannot be canceled: a trial of a learning rate suggestion, or a hover preview.
constexpr double maxTrialRunCost = 4 * singleRunOpsPerMs;

// Each refinement level repaints the window, so runs whose total cost is below this form a single level.
constexpr double maxSingleLevelRunCost = 60 * singleRunOpsPerMs;

// The limit on the estimated duration of one refinement level.
constexpr double maxLevelDurationMs = 20'000;

// Which background levels start after a short delay, since the next mouse move of a drag would cancel them:
// none, those that refine the coarsest level, or also the coarsest.
enum class Debounce { Never, Refinement, Always };

// A computation whose quality grows with its number of items: objective evaluations, or runs.
struct Workload
{
    double minCount = 1;    // of the coarsest level
    double targetCount = 1; // of the final level
    double itemsPerMs = 1;  // the estimated throughput

    // If false, levels are timed to correct `itemsPerMs`, and the inline level has a timeout.
    bool isCostPredictable = true;

    // Limits on the level that the GUI thread computes.
    double inlineBudgetMs = 0;
    double maxInlineCount = INFINITY;

    Debounce debounce = Debounce::Refinement;
    std::optional<Interval> exportProgressRange; // its part of an export's progress, if significant

    double estimateCount(double durationMs) const; // clamped to [minCount, targetCount]
    bool fitsInline() const;                       // whether the coarsest level fits `inlineBudgetMs`
};

Workload makeSamplingWorkload(const Objective &objective, double targetEvaluationCount,
                              double inlineBudgetMs);
Workload makeRunWorkload(const Optimizer &optimizer, int stepCount, double minRunCount,
                         double targetRunCount);

// The operation count of a run that takes all `stepCount` steps.
double estimateRunCost(const Optimizer &optimizer, int stepCount);

// The operation count that the runs of a scene may spend on the GUI thread, per edit.
double computeInlineRunBudget(const Objective &objective);

} // namespace downhill
