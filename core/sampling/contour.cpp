#include "core/sampling/contour.h"

#include "core/base/random.h"
#include "core/numerics/bisection.h"
#include "core/sampling/contourlines.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// A subinterval of a grid edge that holds a large fraction of the change in f along that edge.
struct EdgeBracket : Bracket<PlotPoint>
{
    size_t nodeIndex; // at the edge's left or lower end
    bool isVertical;
    double change; // over the whole edge
};

// Returns the edges that cross a level, or over which f changes much more than over the preceding edge.
std::vector<EdgeBracket> findCandidateEdges(const Contours &contours)
{
    constexpr double abruptChangeRatio = 3; // a resolved f has similar changes over adjacent edges
    const ValueGrid &grid = contours.grid;
    std::vector<EdgeBracket> edges;
    const auto checkEdge = [&](int column, int row, bool isVertical) {
        const size_t a = size_t(row) * grid.columnCount + column;
        const size_t stride = isVertical ? grid.columnCount : 1, b = a + stride;
        const double change = std::abs(grid.values[a] - grid.values[b]);
        const bool isAbrupt = (isVertical ? row : column) > 0 &&
                              change > abruptChangeRatio * std::abs(grid.values[a] - grid.values[a - stride]);
        if ((contours.bands[a] == contours.bands[b] && !isAbrupt) || std::isnan(change))
            return;
        const PlotPoint from = grid.mapToPoint(column, row);
        const PlotPoint to = grid.mapToPoint(column + !isVertical, row + isVertical);
        edges.push_back({{from, to, grid.values[a], grid.values[b]}, a, isVertical, change});
    };
    for (int row = 0; row < grid.rowCount; ++row) {
        for (int column = 0; column < grid.columnCount; ++column) {
            if (column + 1 < grid.columnCount)
                checkEdge(column, row, false);
            if (row + 1 < grid.rowCount)
                checkEdge(column, row, true);
        }
    }
    return edges;
}

// Bisects each candidate edge, keeping the half with the larger change in f. The change decays where f is
// continuous, persists at a jump and grows at a pole.
void markDiscontinuities(SliceEvaluator &evaluator, Contours &contours)
{
    constexpr int bisectionCount = 14;      // a transition narrower than 2⁻¹⁴ cells is drawn as a jump
    constexpr double minJumpFraction = 0.3; // of the edge's change; two bisections leave a linear f with 1/4
    constexpr double relativeRoundoff = 1e-13;
    constexpr double maxRoundoff = 1e295; // finite, so that an edge with an infinite end is kept
    std::vector<EdgeBracket> edges = findCandidateEdges(contours);
    const auto evaluate = [&](const std::vector<PlotPoint> &points) {
        std::vector<double> coordinates(2 * points.size()), values(points.size());
        std::ranges::transform(points, coordinates.begin(), &PlotPoint::x);
        std::ranges::transform(points, coordinates.begin() + std::ssize(points), &PlotPoint::y);
        evaluator.evaluateValues(viewBatch(coordinates, 2), values.data());
        return values;
    };
    const auto hasLargerChangeInFirstHalf = [](const EdgeBracket &edge, double midpointValue) {
        return std::abs(midpointValue - edge.fromValue) > std::abs(midpointValue - edge.toValue);
    };
    for (int iteration = 0; iteration < bisectionCount && !edges.empty(); ++iteration) {
        bisectBrackets(edges, 1, computePlotMidpoint, evaluate, hasLargerChangeInFirstHalf);
        std::erase_if(edges, [&](const EdgeBracket &edge) {
            const double roundoff = std::min(relativeRoundoff * std::abs(edge.toValue), maxRoundoff);
            return std::abs(edge.toValue - edge.fromValue) < minJumpFraction * edge.change + roundoff;
        });
    }
    for (const EdgeBracket &edge : edges) {
        const size_t neighborOffset = edge.isVertical ? 1 : contours.grid.columnCount;
        contours.discontinuities[edge.nodeIndex] = true;
        if (edge.nodeIndex >= neighborOffset)
            contours.discontinuities[edge.nodeIndex - neighborOffset] = true;
    }
}

// Detects aliasing by comparing f at random points with its bilinear interpolant.
Contours::Resolution estimateResolution(SliceEvaluator &evaluator, const Contours &contours)
{
    constexpr int maxProbeCount = 64, nodesPerProbe = 200; // a small fraction of the cost of the grid
    constexpr int maxOutlierCount = 2;                     // a few probes may fall near a pole
    constexpr double maxMismatchFraction = 0.4;            // beyond this, most contours are artifacts
    const ValueGrid &grid = contours.grid;
    const int probeCount = std::min(maxProbeCount, grid.columnCount * grid.rowCount / nodesPerProbe);
    int outOfRangeCount = 0; // more than one band outside the corners' range
    int mismatchCount = 0;   // more than one band from the interpolant
    for (int i = 0; i < probeCount; ++i) {
        const double column = randomUniform(0, i, 0) * (grid.columnCount - 1);
        const double row = randomUniform(0, i, 1) * (grid.rowCount - 1);
        const PlotPoint point = grid.mapToPoint(column, row);
        const int band = contours.findBand(evaluator.evaluateValue(Point{point.x, point.y}));
        const size_t nodeIndex = size_t(row) * grid.columnCount + size_t(column);
        const std::uint8_t *lower = &contours.bands[nodeIndex];
        const auto [low, high] =
            std::minmax({lower[0], lower[1], lower[grid.columnCount], lower[grid.columnCount + 1]});
        const double interpolated = interpolateBilinear(&grid.values[nodeIndex], grid.columnCount,
                                                        column - int(column), row - int(row));
        outOfRangeCount += band < low - 1 || band > high + 1;
        mismatchCount += std::isfinite(interpolated) && std::abs(band - contours.findBand(interpolated)) > 1;
    }
    if (mismatchCount > std::max<double>(maxOutlierCount, maxMismatchFraction * probeCount))
        return Contours::Resolution::Aliased;
    return outOfRangeCount > maxOutlierCount ? Contours::Resolution::PartlyAliased
                                             : Contours::Resolution::Resolved;
}

} // namespace

ValueGrid sampleGrid(const Objective &objective, const Slice &slice, const Bounds2D &bounds, int columnCount,
                     int rowCount, const TaskContext &task)
{
    ValueGrid grid{bounds, columnCount, rowCount, std::vector<double>(size_t(columnCount) * rowCount)};
    const std::vector<double> xs = makeLinspace(bounds.x, columnCount);
    const std::vector<double> ys = makeLinspace(bounds.y, rowCount);
    constexpr double chunkDurationMs = 4; // bounds cancellation latency
    const int rowsPerChunk = int(
        std::clamp<double>(estimateEvaluationBudget(chunkDurationMs, objective) / columnCount, 1, rowCount));
    const auto chunks = std::span(ys) | std::views::chunk(rowsPerChunk);
    parallelFor(int(chunks.size()), task, [&](const NextChunk &nextChunk) {
        const auto evaluator = objective.createEvaluator();
        while (const auto index = nextChunk())
            evaluator->evaluateGrid(slice, xs, chunks[*index],
                                    &grid.values[xs.size() * *index * rowsPerChunk]);
    });
    return grid;
}

int Contours::findBand(double value) const
{
    return std::isnan(value) ? undefinedBand : int(std::ranges::upper_bound(levels, value) - levels.begin());
}

Contours traceContours(const Objective &objective, const Slice &slice, ValueGrid grid,
                       std::vector<double> levels)
{
    Contours contours{std::move(grid), std::move(levels)};
    const std::vector<double> &values = contours.grid.values;
    contours.bands.resize(values.size());
    contours.discontinuities.resize(values.size());
    // Skip the binary search while consecutive nodes are in the same band.
    Interval bandRange{1, 0};
    int band = 0;
    for (size_t i = 0; i < values.size(); ++i) {
        if (!(values[i] >= bandRange.low && values[i] < bandRange.high)) {
            band = contours.findBand(values[i]);
            bandRange = band == Contours::undefinedBand
                            ? Interval{1, 0}
                            : Interval{band > 0 ? contours.levels[band - 1] : -HUGE_VAL,
                                       band < contours.levels.size() ? contours.levels[band] : HUGE_VAL};
        }
        contours.bands[i] = band;
    }

    const SymbolicObjective *expression = objective.symbolicForm();
    SliceEvaluator evaluator(objective, slice);
    if (expression &&
        !(expression->singularities.discontinuities.empty() && expression->singularities.poles.empty()))
        markDiscontinuities(evaluator, contours);
    contours.resolution = estimateResolution(evaluator, contours);
    if (contours.resolution == Contours::Resolution::Aliased) {
        // Aliasing would draw plausible but false low-frequency contours.
        contours.levels.clear();
        contours.discontinuities.assign(values.size(), false);
        std::ranges::replace_if(
            contours.bands, [](int nodeBand) { return nodeBand != Contours::undefinedBand; }, 0);
    }
    contours.lines = traceContourLines(contours);
    return contours;
}

} // namespace downhill
