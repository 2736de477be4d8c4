#include "core/analysis/basins.h"

#include "core/analysis/attractors.h"
#include "core/numerics/grid.h"
#include "core/optimizer/batchrunner.h"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace downhill {
namespace {

// Tiles are compact, so that their starts share few attractors, and fixed, so that the result is independent
// of the thread count.
class Tiling
{
public:
    explicit Tiling(const BasinGrid &grid)
        : m_grid(grid), m_tileWidth(grid.rowCount == 1 ? maxBatchSize : 64),
          m_tilesPerRow((grid.columnCount + m_tileWidth - 1) / m_tileWidth)
    {
    }

    int tileCount() const { return m_tilesPerRow * ((m_grid.rowCount + tileHeight - 1) / tileHeight); }

    void forEachCell(int tileIndex, auto visit) const
    {
        const int left = tileIndex % m_tilesPerRow * m_tileWidth;
        const int bottom = tileIndex / m_tilesPerRow * tileHeight;
        const int right = std::min(left + m_tileWidth, m_grid.columnCount);
        for (int row = bottom; row < std::min(bottom + tileHeight, m_grid.rowCount); ++row) {
            for (int column = left; column < right; ++column)
                visit(column, row, size_t(row) * m_grid.columnCount + column);
        }
    }

private:
    static constexpr int tileHeight = 16;
    const BasinGrid &m_grid;
    int m_tileWidth;
    int m_tilesPerRow;
};

// Fills `map.cells` with tile-local attractor indices. Returns each tile's stationary points, or an empty
// vector if their total exceeds `maxPointCount`.
std::vector<std::vector<StationaryPoint>> runTiles(const Optimizer &optimizer, double learningRate,
                                                   const StoppingCriteria &criteria, BasinMap &map,
                                                   const TaskContext &task, int maxPointCount)
{
    const BasinGrid &grid = map.grid;
    const Tiling tiling(grid);
    const std::vector<double> xs = makeCellCenters(grid.bounds.x, grid.columnCount);
    const std::vector<double> ys = makeCellCenters(grid.bounds.y, grid.rowCount);
    std::vector<std::vector<StationaryPoint>> stationaryPoints(tiling.tileCount());
    std::atomic<int> pointCount = 0;
    parallelFor(tiling.tileCount(), task, [&](const NextChunk &nextChunk) {
        BatchRunner runner(optimizer.program(), criteria);
        std::vector<double> starts;
        while (const auto tileIndex = nextChunk()) {
            starts.clear();
            for (int d = 0; d < int(grid.slice.base.size()); ++d) {
                tiling.forEachCell(*tileIndex, [&](int column, int row, size_t) {
                    starts.push_back(d == grid.slice.xIndex   ? xs[column]
                                     : d == grid.slice.yIndex ? ys[row]
                                                              : grid.slice.base[d]);
                });
            }
            // With a single tile, progress comes from its iteration count.
            const auto terminations = runner.runBatch(
                starts, {&learningRate, 1}, tiling.tileCount() == 1 ? task : TaskContext{task.stopToken});
            if (terminations.empty() || pointCount > maxPointCount)
                return;
            std::vector<StationaryPoint> &tilePoints = stationaryPoints[*tileIndex];
            std::vector<int> indexMap; // from the runner's points to `tilePoints`
            for (const StationaryPoint &point : runner.stationaryPoints()) {
                indexMap.push_back(point.kind == OutcomeKind::Plateau ? -1 : int(tilePoints.size()));
                if (indexMap.back() >= 0)
                    tilePoints.push_back(point);
            }
            pointCount += int(tilePoints.size());
            const Termination *termination = terminations.data();
            tiling.forEachCell(*tileIndex, [&](int, int, size_t cellIndex) {
                map.cells[cellIndex] = {
                    termination->stationaryPointIndex >= 0 ? indexMap[termination->stationaryPointIndex] : -1,
                    std::uint32_t(termination->stepCount), std::uint32_t(termination->kind)};
                ++termination;
            });
        }
    });
    if (pointCount > maxPointCount)
        stationaryPoints.clear();
    return stationaryPoints;
}

} // namespace

std::optional<BasinMap> computeBasinMap(const Optimizer &optimizer, double learningRate,
                                        const StoppingCriteria &criteria, const BasinGrid &grid,
                                        const TaskContext &task, int maxPointCount)
{
    BasinMap map{grid, std::vector<BasinCell>(size_t(grid.columnCount) * grid.rowCount)};
    auto pointsByTile = runTiles(optimizer, learningRate, criteria, map, task, maxPointCount);
    if (task.isCanceled() || pointsByTile.empty())
        return std::nullopt;

    std::vector<StationaryPoint> stationaryPoints;
    std::vector<int> tileOffsets;
    for (std::vector<StationaryPoint> &tilePoints : pointsByTile) {
        tileOffsets.push_back(int(stationaryPoints.size()));
        std::ranges::move(std::exchange(tilePoints, {}), std::back_inserter(stationaryPoints));
    }
    const double spacing = std::hypot(grid.bounds.x.length() / grid.columnCount,
                                      grid.slice.isPlane() ? grid.bounds.y.length() / grid.rowCount : 0);
    AttractorClusters clustering = clusterAttractors(
        stationaryPoints, computeCaptureRadius(criteria.effectiveTolerance()), spacing, optimizer.program());
    map.attractors = std::move(clustering.attractors);

    const Tiling tiling(grid);
    std::vector<int> attractorCounts(map.attractors.size());
    std::array<int, outcomeKindCount> outcomeCounts{};
    for (int tileIndex = 0; tileIndex < tiling.tileCount(); ++tileIndex) {
        tiling.forEachCell(tileIndex, [&](int, int, size_t index) {
            BasinCell &cell = map.cells[index];
            ++outcomeCounts[cell.outcome];
            if (cell.attractorIndex >= 0) {
                cell.attractorIndex =
                    clustering.attractorIndices[tileOffsets[tileIndex] + cell.attractorIndex];
                ++attractorCounts[cell.attractorIndex];
            }
        });
    }
    const auto toFraction = [&](int cellCount) { return cellCount / double(map.cells.size()); };
    std::ranges::transform(outcomeCounts, map.outcomeFractions.begin(), toFraction);
    for (size_t i = 0; i < attractorCounts.size(); ++i)
        map.attractors[i].cellFraction = toFraction(attractorCounts[i]);
    return map;
}

} // namespace downhill
