// Grid samples and contour lines of a function of two variables. No line crosses a pole, a discontinuity or a
// region where f is undefined.
#pragma once

#include "core/sampling/sliceevaluator.h"

namespace downhill {

// Values at uniformly spaced nodes, including the edges of `bounds`. Row 0 is at the bottom.
struct ValueGrid
{
    Bounds2D bounds;
    int columnCount = 0;
    int rowCount = 0;
    std::vector<double> values;

    double at(int column, int row) const { return values[size_t(row) * columnCount + column]; }
    PlotPoint mapToPoint(double column, double row) const
    {
        return {bounds.x.interpolate(column / (columnCount - 1)), bounds.y.interpolate(row / (rowCount - 1))};
    }
};

// `columnCount` and `rowCount` must be at least 2. The result is incomplete if canceled.
ValueGrid sampleGrid(const Objective &objective, const Slice &slice, const Bounds2D &bounds, int columnCount,
                     int rowCount, const TaskContext &task = {});

struct ContourLine
{
    int levelIndex = 0; // into Contours::levels
    std::vector<PlotPoint> points;
};

struct Contours
{
    static constexpr std::uint8_t undefinedBand = 255;

    ValueGrid grid;
    std::vector<double> levels;
    std::vector<std::uint8_t> bands;   // per node: count of levels ≤ f, or `undefinedBand`
    std::vector<bool> discontinuities; // per cell, indexed by its lower left node
    std::vector<ContourLine> lines;
    // Whether the grid resolves f. If Aliased, `levels` and `lines` are empty.
    enum class Resolution { Resolved, PartlyAliased, Aliased };
    Resolution resolution = Resolution::Resolved;

    int findBand(double value) const;
};

// `levels` must be ascending and have fewer than 255 elements.
Contours traceContours(const Objective &objective, const Slice &slice, ValueGrid grid,
                       std::vector<double> levels);

} // namespace downhill
