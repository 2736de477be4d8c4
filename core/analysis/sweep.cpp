#include "core/analysis/sweep.h"

#include "core/optimizer/batchrunner.h"

#include <algorithm>
#include <ranges>

namespace downhill {
namespace {

// Prefers `targetOutcome`: a rate that overshoots onto a plateau converges in one step, but is not the best.
void markSuccessfulRates(Sweep &sweep, OutcomeKind targetOutcome)
{
    const bool isTargetReached = std::ranges::contains(sweep.entries, targetOutcome, &Sweep::Entry::kind);
    std::vector<double> fastestRates;
    int minStepCount = std::numeric_limits<int>::max();
    for (Sweep::Entry &entry : sweep.entries) {
        entry.isSuccessful = isTargetReached ? entry.kind == targetOutcome : isConverged(entry.kind);
        if (!entry.isSuccessful)
            continue;
        sweep.maxConvergedRate = entry.rate;
        if (entry.stepCount < minStepCount)
            fastestRates.clear();
        minStepCount = std::min(minStepCount, entry.stepCount);
        if (entry.stepCount == minStepCount)
            fastestRates.push_back(entry.rate);
    }
    if (!fastestRates.empty())
        sweep.bestRate = fastestRates[(fastestRates.size() - 1) / 2];
}

} // namespace

std::optional<Sweep> sweepRates(const Optimizer &optimizer, PointView start, std::span<const double> rates,
                                const StoppingCriteria &criteria, const TaskContext &task)
{
    Sweep sweep{std::vector<Sweep::Entry>(rates.size())};
    const auto batches = rates | std::views::chunk(maxBatchSize);
    parallelFor(int(batches.size()), task, [&](const NextChunk &nextChunk) {
        BatchRunner runner(optimizer.program(), criteria);
        while (const auto index = nextChunk()) {
            const auto terminations = runner.runRateSweep(start, batches[*index], {task.stopToken});
            Sweep::Entry *entry = &sweep.entries[size_t(*index) * maxBatchSize];
            for (const auto [rate, termination] : std::views::zip(batches[*index], terminations))
                *entry++ = {rate, termination.kind, termination.stepCount};
        }
    });
    if (task.isCanceled())
        return std::nullopt;
    markSuccessfulRates(sweep, optimizer.program().targetOutcome());
    // With zero tolerance every run takes all its steps, so rank the rates in a second sweep.
    if (criteria.tolerance == 0) {
        const auto convergenceSweep = sweepRates(
            optimizer, start, rates, {criteria.maxSteps, criteria.effectiveTolerance()}, {task.stopToken});
        if (!convergenceSweep)
            return std::nullopt;
        sweep.bestRate = sweep.bestRate ? convergenceSweep->bestRate : std::nullopt;
    }
    return sweep;
}

} // namespace downhill
