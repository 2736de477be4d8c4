// Basins of attraction, with one run per grid cell. The result is independent of the thread count, and each
// cell has the same outcome as a single run from its center.
#pragma once

#include "core/optimizer/optimizer.h"

#include <array>

namespace downhill {

struct BasinGrid
{
    Slice slice;
    Bounds2D bounds;
    int columnCount = 1;
    int rowCount = 1; // 1 for a 1-D slice; row 0 is at bounds.y.low

    Point computeStart(int column, int row) const
    {
        return slice.makePoint(bounds.x.cellCenter(column, columnCount), bounds.y.cellCenter(row, rowCount));
    }
    bool operator==(const BasinGrid &) const = default;
};

// A minimum, maximum or saddle that runs converge to. A connected set of them counts as one.
struct Attractor
{
    OutcomeKind kind = OutcomeKind::Minimum;
    Point point; // near the centroid, if non-isolated
    double value = 0;
    double cellFraction = 0;
    bool isNonIsolated = false;
};

struct BasinCell
{
    std::int32_t attractorIndex = -1;
    std::uint32_t stepCount : 24 = 0;
    std::uint32_t outcome : 8 = 0;

    OutcomeKind kind() const { return OutcomeKind(outcome); }
};

struct BasinMap
{
    BasinGrid grid;
    std::vector<BasinCell> cells;
    std::vector<Attractor> attractors; // the target outcome first, then by best value
    std::array<double, outcomeKindCount> outcomeFractions{};

    const BasinCell &cell(int column, int row) const
    {
        return cells[size_t(row) * grid.columnCount + column];
    }
};

// Bounds memory: a stationary point takes about 600 bytes, and a high-frequency f can have one per cell.
constexpr int maxStationaryPointCount = 2'000'000;

// Returns nullopt if canceled, or if the runs converge to more than `maxPointCount` stationary points.
std::optional<BasinMap> computeBasinMap(const Optimizer &optimizer, double learningRate,
                                        const StoppingCriteria &criteria, const BasinGrid &grid,
                                        const TaskContext &task = {},
                                        int maxPointCount = maxStationaryPointCount);

} // namespace downhill
