#include "core/sampling/heightfield.h"

#include "core/sampling/autoscale.h"
#include "core/sampling/contourlevels.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// Uses the full range of f unless a pole would flatten the rest of the surface.
void selectValueRange(HeightField &field, const Contours &contours, bool mayHavePoles)
{
    constexpr double bulkQuantile = 0.04, spikeQuantile = 0.015; // fractions of the nodes, at each end
    constexpr double maxExcess = 2;        // of the bulk's range, which then has a third of the height
    constexpr double clipMargin = 0.5;     // of the bulk's range: the part of a pole that is shown
    constexpr double zeroTolerance = 0.02; // of the maximum; a minimum this small may be a 0 between nodes
    std::vector<double> finite = contours.grid.values;
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    if (finite.empty()) {
        field.valueRange = {0, 1};
        return;
    }
    const auto [minValue, maxValue] = std::ranges::minmax(finite);
    field.valueRange = {minValue, maxValue};
    if (mayHavePoles) {
        std::ranges::sort(finite);
        const auto getQuantile = [&](double fraction) {
            return finite[size_t(fraction * double(finite.size() - 1))];
        };
        const Interval bulk{getQuantile(bulkQuantile), getQuantile(1 - bulkQuantile)};
        // Unlike a pole, a narrow smooth peak has many nodes near its extreme value.
        const bool hasDiscontinuity = std::ranges::contains(contours.discontinuities, true);
        const auto isSpike = [&](double extremum, double fraction) {
            return hasDiscontinuity || std::abs(extremum - getQuantile(fraction)) >
                                           std::abs(getQuantile(fraction) - getQuantile(0.5));
        };
        field.isClippedBelow =
            bulk.length() > 0 && minValue < bulk.interpolate(-maxExcess) && isSpike(minValue, spikeQuantile);
        field.isClippedAbove = bulk.length() > 0 && maxValue > bulk.interpolate(1 + maxExcess) &&
                               isSpike(maxValue, 1 - spikeQuantile);
        field.valueRange = {field.isClippedBelow ? bulk.interpolate(-clipMargin) : minValue,
                            field.isClippedAbove ? bulk.interpolate(1 + clipMargin) : maxValue};
    }
    if (field.valueRange.low > 0 && field.valueRange.low < zeroTolerance * field.valueRange.high)
        field.valueRange.low = 0;
    if (field.valueRange.length() == 0)
        field.valueRange = {minValue - 1, maxValue + 1};
    field.valueRange = clampToDrawableRange(field.valueRange);
}

} // namespace

double HeightField::interpolateHeight(double u, double v) const
{
    if (!(u >= 0 && u <= 1 && v >= 0 && v <= 1))
        return NAN;
    const int column = std::min(int(u * cellsPerSide), cellsPerSide - 1);
    const int row = std::min(int(v * cellsPerSide), cellsPerSide - 1);
    const size_t low = nodeIndex(column, row);
    const double height = interpolateBilinear(&heights[low], cellsPerSide + 1, u * cellsPerSide - column,
                                              v * cellsPerSide - row);
    constexpr double roundoff = 1e-6; // of a float
    return validCells[low] && height > -roundoff && height < 1 + roundoff ? height : NAN;
}

HeightField sampleHeightField(const Objective &objective, const Slice &slice, const Bounds2D &bounds,
                              double evaluationBudget, const TaskContext &task)
{
    HeightField field{bounds, std::max(4, int(std::sqrt(evaluationBudget) / 2) * 2)};
    constexpr int levelCount = 16;
    const int nodesPerSide = field.cellsPerSide + 1;
    ValueGrid grid = sampleGrid(objective, slice, bounds, nodesPerSide, nodesPerSide, task);
    std::vector<double> levels = selectContourLevels(grid, levelCount);
    const Contours contours = traceContours(objective, slice, std::move(grid), std::move(levels));
    const SymbolicObjective *expression = objective.symbolicForm();
    selectValueRange(field, contours, expression && !expression->singularities.poles.empty());

    const auto normalizeHeight = [&](double value) {
        constexpr double maxHeight = 50; // far outside the visible [0, 1], but within the range of float
        const double height = (value - field.valueRange.low) / field.valueRange.length();
        return std::isfinite(value) ? float(std::clamp(height, -maxHeight, maxHeight)) : NAN;
    };
    std::ranges::transform(contours.grid.values, std::back_inserter(field.heights), normalizeHeight);
    std::ranges::transform(contours.levels, std::back_inserter(field.levels), normalizeHeight);
    field.validCells.resize(field.heights.size());
    field.resolution = contours.resolution;
    if (field.resolution == Contours::Resolution::Aliased)
        return field;
    for (int row = 0; row < field.cellsPerSide; ++row) {
        for (int column = 0; column < field.cellsPerSide; ++column) {
            const size_t index = field.nodeIndex(column, row);
            const float *lower = &field.heights[index], *upper = lower + nodesPerSide;
            field.validCells[index] =
                !contours.discontinuities[index] && !std::isnan(lower[0] + lower[1] + upper[0] + upper[1]);
        }
    }
    return field;
}

} // namespace downhill
