#include "core/analysis/bifurcation.h"

#include "core/optimizer/batchrunner.h"
#include "core/sampling/autoscale.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

bool isBoundedOutcome(OutcomeKind kind)
{
    return kind != OutcomeKind::Diverged && kind != OutcomeKind::Unbounded && kind != OutcomeKind::Undefined;
}

Interval computeIterateRange(const std::vector<std::vector<double>> &iterates, double start)
{
    constexpr double maxExcess = 0.7;         // of the bulk's range; orbits beyond this are about to diverge
    constexpr double minRelativeRange = 1e-3; // converged runs differ by less; that must not set the scale
    constexpr double marginFraction = 0.08, startMargin = 1.1;
    std::vector<double> minima, maxima;
    for (const std::vector<double> &orbit : iterates) {
        if (!orbit.empty()) {
            minima.push_back(std::ranges::min(orbit));
            maxima.push_back(std::ranges::max(orbit));
        }
    }
    if (minima.empty())
        return clampToDrawableRange({start - 1, start + 1});
    std::ranges::sort(minima);
    std::ranges::sort(maxima, std::greater());
    const Interval bulk{minima[minima.size() / 8], maxima[maxima.size() / 8]};
    const Interval included{std::max(minima.front(), bulk.interpolate(-maxExcess)),
                            std::min(maxima.front(), bulk.interpolate(1 + maxExcess))};
    const double startDistance = std::abs(start - included.interpolate(0.5));
    double margin = startDistance > 0 ? startMargin * startDistance : 1;
    if (included.length() > minRelativeRange * startDistance)
        margin = marginFraction * included.length();
    return clampToDrawableRange({included.low - margin, included.high + margin});
}

} // namespace

Interval selectBifurcationRange(const RateAnalysis &analysis)
{
    // In multiples of the stability limit, the range shows some converging rates and the period doublings.
    constexpr double lowFactor = 0.7, minHighFactor = 1.3, maxHighFactor = 4;
    constexpr double divergenceMargin = 1.05;
    if (!analysis.stabilityLimit)
        return analysis.range;
    const double limit = *analysis.stabilityLimit;
    double maxBoundedRate = limit;
    for (const RateBand &band : analysis.bands) {
        if (isBoundedOutcome(band.outcome))
            maxBoundedRate = std::max(maxBoundedRate, band.rates.high);
    }
    return {limit * lowFactor,
            std::clamp(maxBoundedRate * divergenceMargin, limit * minHighFactor, limit * maxHighFactor)};
}

std::optional<BifurcationDiagram> computeBifurcationDiagram(const Optimizer &optimizer, double start,
                                                            Interval rateRange, int rateCount,
                                                            const TaskContext &task)
{
    BifurcationDiagram diagram{makeLogspace(rateRange, rateCount),
                               std::vector<std::vector<double>>(rateCount)};
    const auto batches = std::span(diagram.rates) | std::views::chunk(maxBatchSize);
    parallelFor(int(batches.size()), task, [&](const NextChunk &nextChunk) {
        BatchRunner runner(optimizer.program(), {BifurcationDiagram::lastStep, 0});
        while (const auto index = nextChunk()) {
            const auto orbits = std::span(diagram.iterates).subspan(*index * maxBatchSize);
            std::vector<double> finalIterates(batches[*index].size());
            const auto recordIterates = [&](const LaneBlock &block, int n) {
                for (int lane = 0; lane < block.laneCount; ++lane) {
                    finalIterates[block.runIndices[lane]] = block.currentState()[lane];
                    if (n >= BifurcationDiagram::firstRecordedStep)
                        orbits[block.runIndices[lane]].push_back(block.currentState()[lane]);
                }
            };
            const auto terminations =
                runner.runRateSweep({&start, 1}, batches[*index], {task.stopToken}, recordIterates);
            for (auto [termination, last, orbit] : std::views::zip(terminations, finalIterates, orbits)) {
                if (!isBoundedOutcome(termination.kind) || !std::isfinite(last))
                    orbit.clear();
                else if (orbit.empty()) // terminated before `firstRecordedStep`
                    orbit = {last};
            }
        }
    });
    if (task.isCanceled())
        return std::nullopt;
    diagram.iterateRange = computeIterateRange(diagram.iterates, start);
    return diagram;
}

} // namespace downhill
