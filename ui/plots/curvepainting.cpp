#include "ui/plots/curvepainting.h"

#include "ui/plots/primitives.h"

#include <algorithm>

namespace downhill {
namespace {

// M4 decimation (Jugel et al., 2014): keeps the first, minimum, maximum and last point of each pixel column.
// Unlike decimateMinMax(), whose buckets are steps, it depends on the view.
std::vector<PlotPoint> decimatePerPixel(const PlotTransform &transform, const std::vector<PlotPoint> &segment)
{
    const double pixelWidth = transform.region.x.length() / transform.area.width();
    std::vector<PlotPoint> kept;
    for (auto first = segment.begin(); first != segment.end();) {
        const auto end = std::find_if(first + 1, segment.end(),
                                      [&](PlotPoint point) { return point.x - first->x > pixelWidth; });
        const auto [low, high] = std::ranges::minmax_element(first, end, {}, &PlotPoint::y);
        for (const auto point : {first, std::min(low, high), std::max(low, high), end - 1}) {
            if (kept.empty() || kept.back() != *point)
                kept.push_back(*point);
        }
        first = end;
    }
    return kept;
}

void fillUnderCurve(QPainter &painter, const PlotTransform &transform, const std::vector<PlotPoint> &segment,
                    const Theme &theme)
{
    // At most one vertex per pixel: filling a dense zigzag is as slow as stroking it.
    QPolygonF polygon;
    for (const PlotPoint &point : segment) {
        const QPointF pixel = transform.mapToPixelClamped(point);
        if (polygon.isEmpty() || pixel.x() >= polygon.last().x() + 0.9 || &point == &segment.back())
            polygon << pixel;
    }
    polygon << QPointF(polygon.last().x(), transform.area.bottom())
            << QPointF(polygon.first().x(), transform.area.bottom());
    QColor color = theme.isDark() ? theme.colormapHigh : theme.colormapLow;
    color.setAlphaF(0.35F);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false); // the curve covers its edge
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(polygon);
    painter.restore();
}

} // namespace

std::vector<QPolygonF> computeCurvePolylines(const PlotTransform &transform, const Curve &curve)
{
    std::vector<QPolygonF> lines;
    for (const std::vector<PlotPoint> &segment : curve.segments)
        lines.append_range(transform.clip(decimatePerPixel(transform, segment)));
    return lines;
}

void paintCurve(QPainter &painter, const PlotTransform &transform, const Curve &curve, const Theme &theme)
{
    const QRectF &area = transform.area;
    const auto mapX = [&](double x) { return transform.mapToPixelClamped({x, 0}).x(); };
    std::vector<QRectF> gaps;
    gaps.reserve(curve.gaps.size());
    for (const Interval gap : curve.gaps)
        gaps.emplace_back(QPointF(mapX(gap.low), area.top()), QPointF(mapX(gap.high), area.bottom()));
    paintHatching(painter, gaps, theme);
    for (const std::vector<PlotPoint> &segment : curve.segments)
        fillUnderCurve(painter, transform, segment, theme);

    // Dense pole and jump markers would hide the curve.
    const double maxMarkerCount = area.width() / theme.scaled(14);
    if (double(curve.poles.size()) < maxMarkerCount) {
        painter.setPen(QPen(theme.contour, theme.thinWidth(), Qt::DashLine));
        for (const double x : curve.poles)
            painter.drawLine(QLineF(mapX(x), area.top(), mapX(x), area.bottom()));
    }
    strokeLines(painter, computeCurvePolylines(transform, curve), theme.curve, theme.curveWidth());
    if (double(curve.jumps.size()) < maxMarkerCount) {
        painter.setPen(QPen(theme.contour, theme.thinWidth(), Qt::DotLine));
        for (const Curve::Jump &jump : curve.jumps) {
            if (const auto jumpLine = transform.clip({jump.x, jump.leftValue}, {jump.x, jump.rightValue}))
                painter.drawLine(*jumpLine);
        }
    }
}

} // namespace downhill
