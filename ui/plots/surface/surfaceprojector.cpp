#include "ui/plots/surface/surfaceprojector.h"

#include "ui/plots/primitives.h"

#include <cmath>
#include <ranges>

namespace downhill {
namespace {

constexpr double topDownSize = 600; // in pixels; sets the resolution at which trajectories are decimated

// Maps `point` from SurfaceProjector::topDownTransform() pixels to the screen, unless it is hidden.
std::optional<QPointF> projectIfVisible(const SurfaceProjector &projector, QPointF point)
{
    const auto projected = projector.projectPoint(std::clamp(point.x() / topDownSize, 0.0, 1.0),
                                                  std::clamp(1 - point.y() / topDownSize, 0.0, 1.0));
    return projected && !projected->isOccluded ? std::optional(projected->pixel) : std::nullopt;
}

std::vector<QLineF> collectTrajectorySegments(const TrajectoryGeometry &trajectory, double position,
                                              const PlotTransform &transform)
{
    auto lines = std::ranges::to<std::vector>(trajectory.segmentsUpTo(int(position)));
    const auto partialSegment = transform.clip(trajectory.interpolatePoint(std::floor(position)),
                                               trajectory.interpolatePoint(position));
    if (partialSegment && partialSegment->length() > 0.5)
        lines.push_back(*partialSegment);
    return lines;
}

} // namespace

PlotTransform SurfaceProjector::topDownTransform() const
{
    return {{0, 0, topDownSize, topDownSize}, heightField.bounds};
}

std::optional<SurfaceProjector::ProjectedPoint> SurfaceProjector::projectPoint(double u, double v) const
{
    const double height = heightField.interpolateHeight(u, v);
    const QVector3D projected = projection.project(QVector3D(float(u), float(v), float(height)));
    if (std::isnan(height) || !bounds.contains(projected.toPointF()))
        return std::nullopt;
    return ProjectedPoint{projected.toPointF(), !framebuffer.isVisible(projected)};
}

std::optional<SurfaceProjector::ProjectedPoint> SurfaceProjector::projectPoint(PlotPoint point) const
{
    const Bounds2D &region = heightField.bounds;
    return projectPoint((point.x - region.x.low) / region.x.length(),
                        (point.y - region.y.low) / region.y.length());
}

std::optional<PlotPoint> SurfaceProjector::pickPoint(QPointF pixel) const
{
    const std::optional<QVector3D> hit = framebuffer.pickSurfacePoint(pixel);
    if (!hit)
        return std::nullopt;
    const QVector3D boxPoint = projection.unproject(*hit);
    const double floorSize = projection.floorSize();
    return PlotTransform{{0, 0, floorSize, floorSize}, heightField.bounds}.mapFromPixelRounded(
        {boxPoint.x() * floorSize, (1 - boxPoint.y()) * floorSize});
}

std::vector<QPolygonF> SurfaceProjector::projectLines(std::span<const QLineF> lines) const
{
    // Segments are shorter than a cell, so that none spans a hole, unless there would be too many.
    constexpr double maxSegmentCount = 25'000;
    double totalLength = 0;
    for (const QLineF &line : lines)
        totalLength += line.length();
    const double segmentLength =
        std::max(std::min(0.9 * topDownSize / heightField.cellsPerSide, 4.0), totalLength / maxSegmentCount);

    const PlotTransform screenTransform = makePixelTransform(bounds);
    std::vector<QPolygonF> polylines;
    std::vector<PlotPoint> polyline;
    const auto flushPolyline = [&] {
        std::ranges::move(screenTransform.clip(polyline), std::back_inserter(polylines));
        polyline.clear();
    };
    for (const QLineF &line : lines) {
        const int segmentCount = int(line.length() / segmentLength) + 1;
        for (int i = 0; i <= segmentCount; ++i) {
            if (const auto pixel = projectIfVisible(*this, line.pointAt(double(i) / segmentCount)))
                polyline.push_back({pixel->x(), -pixel->y()});
            else
                flushPolyline();
        }
        flushPolyline();
    }
    return polylines;
}

std::vector<QPolygonF> SurfaceProjector::paintTrajectory(QPainter &painter,
                                                         const TrajectoryGeometry &trajectory,
                                                         double position, int styleIndex,
                                                         const Theme &theme) const
{
    // Beyond this count, use hairlines, which cost a tenth as much as wide strokes.
    constexpr qsizetype maxWideVertexCount = 3000;
    std::vector<QPolygonF> lines =
        projectLines(collectTrajectorySegments(trajectory, position, topDownTransform()));
    size_t wideLineCount = 0;
    for (qsizetype vertexCount = 0; wideLineCount < lines.size() && vertexCount < maxWideVertexCount;)
        vertexCount += lines[wideLineCount++].size();
    painter.setPen(QPen(theme.runColor(styleIndex), isRaster(painter) ? 0 : theme.thinWidth()));
    for (const QPolygonF &line : std::span(lines).subspan(wideLineCount))
        painter.drawPolyline(line);
    painter.setBrush(Qt::NoBrush);
    strokeLines(painter, std::span(lines).first(wideLineCount), theme.runColor(styleIndex),
                theme.pathWidth());

    std::vector<QPointF> dots;
    for (const QPointF dot : trajectory.dotsUpTo(int(position))) {
        if (const auto pixel = projectIfVisible(*this, dot))
            dots.push_back(*pixel);
    }
    paintDots(painter, dots, styleIndex, theme.dotRadius(), theme);
    return lines;
}

void SurfaceProjector::paintMarker(QPainter &painter, const TrajectoryGeometry &trajectory, double position,
                                   int styleIndex, const Theme &theme) const
{
    if (const auto projected = projectPoint(trajectory.interpolatePoint(position))) {
        painter.setOpacity(projected->isOccluded ? 0.35 : 1);
        theme.paintMarker(painter, styleIndex, projected->pixel, theme.markerRadius(), true);
        painter.setOpacity(1);
        return;
    }
    const std::vector<QLineF> lines = collectTrajectorySegments(trajectory, position, topDownTransform());
    const std::vector<QPolygonF> lastPolylines =
        projectLines(std::span(lines).last(std::min<size_t>(lines.size(), 1)));
    if (lastPolylines.empty() || lastPolylines.back().size() < 2)
        return;
    const QLineF edge(lastPolylines.back().end()[-2], lastPolylines.back().last());
    if (edge.length() > 1e-3)
        paintArrowHead(painter, edge.p2(), (edge.p2() - edge.p1()) / edge.length(),
                       theme.runColor(styleIndex), theme.scaled(15));
}

} // namespace downhill
