#include "core/analysis/multistart.h"

#include "core/analysis/attractors.h"
#include "core/base/random.h"
#include "core/optimizer/batchrunner.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

std::vector<int> selectRecordedSteps(int lastStep, int maxCount)
{
    const int lastDenseStep = lastStep < maxCount ? lastStep : maxCount / 2;
    std::vector steps(std::from_range, std::views::iota(0, lastDenseStep + 1));
    const int sparseCount = maxCount - lastDenseStep - 1;
    for (int i = 1; steps.back() < lastStep; ++i) {
        const double geometricStep =
            lastDenseStep * std::pow(double(lastStep) / lastDenseStep, double(i) / sparseCount);
        steps.push_back(std::clamp(int(std::lround(geometricStep)), steps.back() + 1, lastStep));
    }
    return steps;
}

struct BatchResult
{
    std::vector<StationaryPoint> stationaryPoints;
    std::vector<Termination> terminations;
    std::vector<double> finalValues;
};

BatchResult recordBatch(BatchRunner &runner, std::span<const Point> starts, double learningRate,
                        const MultiStartQuery &query, std::span<const int> recordedSteps,
                        MultiStart::Batch &batch, const TaskContext &task)
{
    std::vector<double> coordinates;
    for (size_t d = 0; d < query.slice.base.size(); ++d) {
        for (const Point &start : starts)
            coordinates.push_back(start[d]);
    }
    const auto normalize = [](double value, Interval range) {
        constexpr double maxMagnitude = 1e30; // differences stay within the range of float
        return float(std::clamp((value - range.low) / range.length(), -maxMagnitude, maxMagnitude));
    };
    BatchResult result{.finalValues = std::vector<double>(starts.size())};
    std::vector<NormalizedPoint> current(starts.size());
    batch.startCount = int(starts.size());
    size_t recordedCount = 0;
    const auto terminations =
        runner.runBatch(coordinates, {&learningRate, 1}, task, [&](const LaneBlock &block, int n) {
            const double *xs = block.currentState(query.slice.xIndex);
            const double *ys = query.slice.isPlane() ? block.currentState(query.slice.yIndex) : block.value();
            for (int lane = 0; lane < block.laneCount; ++lane) {
                current[block.runIndices[lane]] = {normalize(xs[lane], query.bounds.x),
                                                   normalize(ys[lane], query.bounds.y)};
                result.finalValues[block.runIndices[lane]] = block.value()[lane];
            }
            if (n == recordedSteps[recordedCount]) {
                batch.positions.append_range(current);
                ++recordedCount;
            }
        });
    if (recordedCount < recordedSteps.size())
        batch.positions.append_range(current);
    batch.positions.shrink_to_fit();
    result.stationaryPoints = runner.stationaryPoints();
    result.terminations.assign_range(terminations);
    return result;
}

void summarizeOutcomes(MultiStart &multiStart, const std::vector<BatchResult> &results,
                       const StepProgram &program, double captureRadius, double spacing)
{
    std::vector<StationaryPoint> stationaryPoints;
    std::vector<int> runCounts;
    multiStart.bestFinalValue = NAN;
    for (const BatchResult &result : results) {
        std::vector<int> counts(result.stationaryPoints.size());
        for (const Termination &termination : result.terminations) {
            const int index = termination.stationaryPointIndex;
            const bool hasAttractor = index >= 0 && termination.kind != OutcomeKind::Plateau;
            ++(hasAttractor ? counts[index] : multiStart.unconvergedCount);
        }
        for (const auto [point, count] : std::views::zip(result.stationaryPoints, counts)) {
            if (count > 0) {
                stationaryPoints.push_back(point);
                runCounts.push_back(count);
            }
        }
        for (const double value : result.finalValues) {
            if (std::isfinite(value) && !(program.sign * value >= program.sign * multiStart.bestFinalValue))
                multiStart.bestFinalValue = value;
        }
    }
    const AttractorClusters clustering = clusterAttractors(stationaryPoints, captureRadius, spacing, program);
    if (clustering.attractors.empty() || clustering.attractors.front().kind != program.targetOutcome())
        return;
    multiStart.bestAttractor = clustering.attractors.front();
    for (size_t i = 0; i < stationaryPoints.size(); ++i)
        multiStart.bestRunCount += clustering.attractorIndices[i] == 0 ? runCounts[i] : 0;
    multiStart.bestAttractor->cellFraction = double(multiStart.bestRunCount) / multiStart.startCount;
    constexpr double absoluteTolerance = 1e-11, relativeTolerance = 1e-9; // minima equal by symmetry must tie
    for (const Attractor &other : std::span(clustering.attractors).subspan(1))
        multiStart.tiedAttractorCount += other.kind == program.targetOutcome() &&
                                         std::abs(other.value - multiStart.bestAttractor->value) <=
                                             absoluteTolerance + relativeTolerance * std::abs(other.value);
}

} // namespace

std::vector<Point> generateStarts(const MultiStartQuery &query)
{
    const auto &[slice, bounds, startCount, isRandom, seed] = query;
    std::vector<Point> starts;
    if (isRandom) {
        for (int i = 0; i < startCount; ++i)
            starts.push_back(slice.makePoint(bounds.x.interpolate(randomUniform(seed, i, 0)),
                                             bounds.y.interpolate(randomUniform(seed, i, 1))));
        return starts;
    }
    constexpr double maxAspect = 5; // cells are square, unless the axes differ in scale by more
    const double ratio = bounds.x.length() / bounds.y.length();
    const double aspect = ratio > 1 / maxAspect && ratio < maxAspect ? ratio : 1;
    const int idealRowCount = slice.isPlane() ? int(std::lround(std::sqrt(startCount / aspect))) : 1;
    const int rowCount = std::clamp(idealRowCount, 1, std::max(startCount, 1));
    const BasinGrid grid{slice, bounds, startCount / rowCount, rowCount};
    for (int cell = 0; cell < grid.columnCount * rowCount; ++cell)
        starts.push_back(grid.computeStart(cell % grid.columnCount, cell / grid.columnCount));
    return starts;
}

double MultiStart::findDisplayedStep(double playhead) const
{
    const auto upper = std::ranges::upper_bound(recordedSteps, int(playhead));
    return upper != recordedSteps.end() && *upper == upper[-1] + 1 ? playhead : upper[-1];
}

std::vector<NormalizedPoint> MultiStart::interpolatePositions(double playhead) const
{
    const double step = findDisplayedStep(playhead);
    const size_t frameIndex = std::ranges::lower_bound(recordedSteps, int(step)) - recordedSteps.begin();
    const auto weight = float(step - std::floor(step));
    std::vector<NormalizedPoint> positions;
    positions.reserve(startCount);
    for (const Batch &batch : batches) {
        const size_t lastFrameIndex = batch.positions.size() / batch.startCount - 1;
        const auto *from = &batch.positions[std::min(frameIndex, lastFrameIndex) * batch.startCount];
        const auto *to = weight > 0 && frameIndex < lastFrameIndex ? from + batch.startCount : from;
        for (int i = 0; i < batch.startCount; ++i, ++from, ++to)
            positions.push_back({from->x + weight * (to->x - from->x), from->y + weight * (to->y - from->y)});
    }
    return positions;
}

std::optional<MultiStart> runMultiStart(const Optimizer &optimizer, double learningRate,
                                        const StoppingCriteria &criteria, const MultiStartQuery &query,
                                        std::size_t maxBytes, const TaskContext &task)
{
    const std::vector<Point> starts = generateStarts(query);
    const int count = int(starts.size());
    constexpr size_t minFrameCount = 8, maxFrameCount = 1 << 20; // the latter covers the longest run
    const size_t frameBytes = sizeof(NormalizedPoint) * std::max(count, 1);
    const int frameCount = int(std::clamp(maxBytes / frameBytes, minFrameCount, maxFrameCount));
    MultiStart multiStart{query.bounds, count, selectRecordedSteps(criteria.maxSteps, frameCount)};

    // A batch is one lane block, so the observer sees all of its runs at each step.
    const auto batches = std::span(starts) | std::views::chunk(maxBatchSize);
    multiStart.batches.resize(batches.size());
    std::vector<BatchResult> results(batches.size());
    parallelFor(int(batches.size()), task, [&](const NextChunk &nextChunk) {
        BatchRunner runner(optimizer.program(), criteria);
        while (const auto index = nextChunk())
            results[*index] =
                recordBatch(runner, batches[*index], learningRate, query, multiStart.recordedSteps,
                            multiStart.batches[*index], {task.stopToken});
    });
    if (task.isCanceled())
        return std::nullopt;

    const Bounds2D &bounds = query.bounds;
    const double spacing = query.slice.isPlane()
                               ? std::hypot(bounds.x.length(), bounds.y.length()) / std::sqrt(count)
                               : bounds.x.length() / count;
    summarizeOutcomes(multiStart, results, optimizer.program(),
                      computeCaptureRadius(criteria.effectiveTolerance()), spacing);
    return multiStart;
}

} // namespace downhill
