#include "ui/plots/basins/basinpainting.h"

#include "ui/plots/basins/basinlegend.h"
#include "ui/plots/basins/outcomepainting.h"

namespace downhill {
namespace {

constexpr double stripHeight = 20;

// Extends the strip's colors, as a tint, over the plot area behind the curve.
void paintBasinColumns(QPainter &painter, const PlotTransform &transform, const BasinImage &basins,
                       const Theme &theme)
{
    const BasinMap &map = *basins.map;
    const auto computeColumnX = [&](int column) {
        const double x = map.grid.bounds.x.interpolate(double(column) / map.grid.columnCount);
        return std::round(transform.mapToPixelClamped({x, 0}).x());
    };
    for (int first = 0, end = 0; first < map.grid.columnCount; first = end) {
        const int attractorIndex = map.cells[first].attractorIndex;
        while (end < map.grid.columnCount && map.cells[end].attractorIndex == attractorIndex)
            ++end;
        if (attractorIndex < 0)
            continue;
        const double left = computeColumnX(first);
        const QRectF rect(left, transform.area.top(), computeColumnX(end) - left, transform.area.height());
        const QColor color = computeBasinColor(basins.hues[attractorIndex], 0.6, theme);
        painter.fillRect(rect, blendColors(theme.card, color, 0.3));
    }
}

} // namespace

QMarginsF computeBasinMargins(const PaintContext &context)
{
    const bool isPlane = context.slice.isPlane();
    return BasinLegend::computeMargins(context.bodyRect.size(), isPlane, context.theme) +
           QMarginsF(0, 0, 0, isPlane ? 0 : context.theme.scaled(stripHeight + 4));
}

QRectF computeBasinRect(const PaintContext &context)
{
    const QRectF &area = context.transform().area;
    const QRectF stripRect(area.left(), area.bottom() + context.theme.px(23), area.width(),
                           context.theme.px(stripHeight));
    return context.slice.isPlane() ? area : stripRect;
}

void paintBasinMap(QPainter &painter, const PaintContext &context, const BasinImage &basins)
{
    const PlotTransform &transform = context.transform();
    const QRectF area = computeBasinRect(context);
    const bool isPlane = context.slice.isPlane();
    // A stale map of another region is drawn at its own data coordinates until it is replaced.
    const auto &[x, y] = basins.map->grid.bounds;
    QRectF targetRect(transform.mapToPixel({x.low, y.high}), transform.mapToPixel({x.high, y.low}));
    if (!isPlane)
        targetRect = {targetRect.left(), area.top(), targetRect.width(), area.height()};
    const double offset = QLineF(targetRect.topLeft(), area.topLeft()).length();
    if (offset + std::abs(targetRect.width() - area.width()) < 0.01) { // equal up to rounding
        painter.drawImage(area, basins.image);
    } else if (targetRect.width() < 8 * area.width() && targetRect.height() < 8 * area.height()) {
        painter.save();
        painter.setClipRect(area);
        painter.drawImage(targetRect, basins.image);
        painter.restore();
    }
    if (!isPlane) {
        paintBasinColumns(painter, transform, basins, context.theme);
        painter.setPen(QPen(context.theme.border, 1));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5));
    }
}

void paintBasinLegend(QPainter &painter, const PaintContext &context, const BasinImage &basins)
{
    const Theme &theme = context.theme;
    const PlotTransform &transform = context.transform();
    const BasinMap &map = *basins.map;
    const BasinLegend legend{map, basins.hues, context.functionName(), theme};
    const bool isPlane = context.slice.isPlane();
    const QMarginsF margins = BasinLegend::computeMargins(context.bodyRect.size(), isPlane, theme);
    const QRectF area = computeBasinRect(context);
    const QRectF content = context.bodyRect.adjusted(theme.px(10), 0, -theme.px(12), -theme.px(5));
    const double legendY = area.bottom() + theme.px(isPlane ? 21 : 2);
    const QRectF columnRect(area.topRight() + QPointF(theme.px(16), 0), QPointF(content.right(), legendY));
    const QRectF rowsRect(content.left(), legendY, content.width(), margins.bottom());
    const int listedCount =
        margins.right() > 0 ? legend.paintColumn(painter, columnRect) : legend.paintRows(painter, rowsRect);

    // Badges are offset from their attractors, so that the marker of a converged run does not hide them.
    const double radius = theme.scaled(9);
    std::vector<QPointF> badgeCenters;
    for (int i = 0; i < listedCount; ++i) {
        const QPointF pixel = transform.mapToPixel(
            projectToPlot(context.slice, map.attractors[i].point, transform.region.y.low));
        const QPointF badgeCenter =
            isPlane ? pixel + QPointF(1.3, -1.3) * radius : QPointF(pixel.x(), area.center().y());
        const auto isNear = [&](QPointF other) { return QLineF(badgeCenter, other).length() < 1.8 * radius; };
        if (!area.adjusted(radius, radius, -radius, -radius).contains(badgeCenter) ||
            std::ranges::any_of(badgeCenters, isNear))
            continue;
        legend.paintBadge(painter, badgeCenters.emplace_back(badgeCenter), i);
        context.labels.addHardObstacle(badgeCenter, radius);
        if (isPlane) {
            painter.setBrush(theme.text);
            painter.drawEllipse(pixel, theme.scaled(1.5), theme.scaled(1.5));
        }
    }
}

} // namespace downhill
