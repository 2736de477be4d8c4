#include "ui/plots/fit/datapainting.h"

#include "core/fit/fitmodel.h"
#include "core/objective/formulaobjective.h"
#include "core/sampling/autoscale.h"
#include "ui/plots/curvepainting.h"
#include "ui/plots/primitives.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

Interval padRange(Interval extent, double margin)
{
    const auto [low, high] = extent;
    const double padding = high > low ? margin * (high - low) : std::max(1.0, 0.1 * std::abs(low));
    return clampToDrawableRange({low - padding, high + padding});
}

// Bins the points into a grid, so that dense regions are solid, and paints each horizontal run of occupied
// cells as one rectangle.
void paintDenseScatter(QPainter &painter, const PlotTransform &transform, const DataSet &data,
                       const Theme &theme)
{
    const double cellSize = theme.scaled(2);
    const QSizeF gridSize = transform.area.size() / cellSize;
    const Bounds2D region = transform.region;
    const QPointF scale(gridSize.width() / region.x.length(), gridSize.height() / region.y.length());
    const int columnCount = int(gridSize.width()) + 2;       // the last column is an empty sentinel
    enum class CellState : std::uint8_t { Empty, Occupied }; // one byte, for cache locality
    std::vector<CellState> cells(size_t(columnCount) * (int(gridSize.height()) + 1));
    for (size_t row = 0; row < data.x.size(); ++row) {
        const double gridX = (data.x[row] - region.x.low) * scale.x();
        const double gridY = (region.y.high - data.y[row]) * scale.y();
        if (gridX >= 0 && gridX <= gridSize.width() && gridY >= 0 && gridY <= gridSize.height())
            cells[int(gridY) * columnCount + int(gridX)] = CellState::Occupied;
    }

    std::vector<QRectF> strips;
    for (auto first = std::ranges::find(cells, CellState::Occupied); first != cells.end();) {
        const auto end = std::find(first, cells.end(), CellState::Empty);
        const auto [gridRow, column] = std::div(int(first - cells.begin()), columnCount);
        strips.emplace_back(transform.area.topLeft() + QPointF(column, gridRow) * cellSize,
                            QSizeF(double(end - first), 1) * cellSize);
        first = std::find(end, cells.end(), CellState::Occupied);
    }
    painter.save();
    painter.setPen(Qt::NoPen);
    painter.setBrush(blendColors(theme.card, theme.text, 0.35));
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.drawRects(strips.data(), int(strips.size()));
    painter.restore();
}

} // namespace

Bounds2D computeFitBounds(const FitSamples &samples, const Objective *target)
{
    const Interval xRange = samples.xRange;
    if (!target) {
        const double margin = samples.count() < 5 ? 0.75 : 0.08; // leaves room to add points to a small set
        return {padRange(xRange, margin), padRange(samples.yRange, 2.5 * margin)};
    }
    const Interval valueRange = computeValueRange(*target, {{0}}, clampToDrawableRange(xRange), {});
    return {clampToDrawableRange({xRange.interpolate(-0.05), xRange.interpolate(1.05)}),
            clampToDrawableRange({valueRange.interpolate(-0.25), valueRange.interpolate(1.25)})};
}

void paintDataPoints(QPainter &painter, const PlotTransform &transform, const DataSet &data,
                     const Theme &theme)
{
    constexpr int maxMarkerCount = 1000; // more antialiased circles would take longer than a frame
    if (data.x.size() > maxMarkerCount)
        return paintDenseScatter(painter, transform, data, theme);
    const double radius = theme.scaled(data.x.size() <= 60 ? 4 : 2.75);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.text);
    for (size_t row = 0; row < data.x.size(); ++row) {
        if (const PlotPoint point{data.x[row], data.y[row]}; transform.contains(point))
            painter.drawEllipse(transform.mapToPixel(point), radius, radius);
    }
}

void paintTarget(QPainter &painter, const PlotTransform &transform, const Objective &target,
                 const Theme &theme)
{
    strokeLines(painter, buildCurvePolylines(target, transform), blendColors(theme.card, theme.curve, 0.45),
                theme.scaled(6));
}

std::vector<QPolygonF> buildCurvePolylines(const Objective &curve, const PlotTransform &transform)
{
    // Half the horizontal resolution suffices for a wide stroke.
    const CurveQuery query{
        {{0}}, transform.region, int(transform.area.width() / 2), int(transform.area.height())};
    return computeCurvePolylines(transform, sampleCurve(curve, query, 3 * transform.area.width()));
}

void paintFitThumbnail(QPainter &painter, const QRectF &area, const CompiledScene &compiledScene,
                       const Theme &theme)
{
    const Objective &fit = *compiledScene.objective;
    const FitSamples &samples = *fit.samples();
    const ObjectivePtr target = samples.target ? createFormulaObjective(*samples.target) : nullptr;
    const PlotTransform transform{area, computeFitBounds(samples, target.get())};
    if (target)
        paintTarget(painter, transform, *target, theme);
    const RunPtr run = computeRuns(compiledScene).front();
    constexpr int lastCurveIndex = 5; // the steps are spaced geometrically, since early ones change the most
    for (int curveIndex = 0; curveIndex <= lastCurveIndex; ++curveIndex) {
        const int step = int(run->lastStep() / std::pow(2.5, lastCurveIndex - curveIndex));
        const QColor color = blendColors(theme.card, theme.runColor(compiledScene.scene.runs[0].styleIndex),
                                         curveIndex == lastCurveIndex ? 1 : 0.15 + 0.06 * curveIndex);
        strokeLines(painter, buildCurvePolylines(*createModelCurve(fit, run->point(step)), transform), color,
                    theme.pathWidth());
    }
    if (!target)
        paintDataPoints(painter, transform, *samples.points, theme);
}

} // namespace downhill
