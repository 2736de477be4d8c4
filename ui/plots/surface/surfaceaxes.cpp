#include "ui/plots/surface/surfaceaxes.h"

#include "ui/plots/primitives.h"

#include <cmath>

namespace downhill {
namespace {

struct BoxPainter
{
    QPainter &painter;
    const Projection &projection;
    PlotTransform clipTransform;
    const Theme &theme;
    std::vector<QRectF> labelRects;

    void drawPixelLine(QPointF from, QPointF to, const QColor &color)
    {
        painter.setPen(QPen(color, theme.thinWidth()));
        if (const auto clipped = clipTransform.clip({from.x(), -from.y()}, {to.x(), -to.y()}))
            painter.drawLine(*clipped);
    }

    void drawBoxLine(QVector3D from, QVector3D to, const QColor &color)
    {
        drawPixelLine(projection.mapToPixel(from), projection.mapToPixel(to), color);
    }

    // Draws a box edge, with ticks and `name` offset along `outward`. Returns the tick positions in [0, 1].
    std::vector<float> drawAxis(QVector3D from, QVector3D to, QPointF outward, Interval range,
                                const QString &name)
    {
        const QLineF edge(projection.mapToPixel(from), projection.mapToPixel(to));
        const bool isVertical = from.z() != to.z();
        if (edge.length() < theme.scaled(24))
            return {};
        outward /= std::hypot(outward.x(), outward.y());
        drawPixelLine(edge.p1(), edge.p2(), theme.muted);
        painter.setFont(theme.smallFont());
        std::vector<float> tickFractions;
        double labelExtent = 0;
        for (const Tick &tick : computeLinearTicks(range, edge.length() * (isVertical ? 1.15 : 0.95),
                                                   isVertical ? Qt::Vertical : Qt::Horizontal, theme)) {
            const QPointF tickPosition =
                edge.pointAt(tickFractions.emplace_back(float((tick.position - range.low) / range.length())));
            drawPixelLine(tickPosition, tickPosition + outward * theme.scaled(4), theme.muted);
            labelExtent = std::max(labelExtent,
                                   drawLabel(tick.label, tickPosition + outward * theme.scaled(6), outward));
        }
        painter.setFont(theme.mathFont(17, true));
        if (isVertical)
            drawLabel(name, edge.p2() - QPointF(0, theme.scaled(8)), {0, -1});
        else
            drawLabel(name, edge.center() + outward * (labelExtent + theme.scaled(9)), outward);
        return tickFractions;
    }

    // Skips a label that would overlap another or be clipped. Returns its extent along `outward`.
    double drawLabel(const QString &text, QPointF anchor, QPointF outward)
    {
        const QFontMetricsF metrics(painter.font());
        QRectF labelRect(0, 0, metrics.horizontalAdvance(text) + theme.scaled(2), metrics.ascent());
        const QPointF corner = outward / std::max(std::abs(outward.x()), std::abs(outward.y()));
        labelRect.moveCenter(anchor +
                             QPointF(corner.x() * labelRect.width(), corner.y() * labelRect.height()) / 2);
        const auto overlapsLabel = [&](const QRectF &other) { return other.intersects(labelRect); };
        if (clipTransform.area.contains(labelRect) && std::ranges::none_of(labelRects, overlapsLabel)) {
            painter.setPen(theme.muted);
            painter.drawText(labelRects.emplace_back(labelRect), Qt::AlignCenter | Qt::TextDontClip, text);
        }
        return std::abs(outward.x()) * labelRect.width() + std::abs(outward.y()) * labelRect.height();
    }
};

} // namespace

void paintSurfaceAxes(QPainter &painter, const PaintContext &context, const HeightField &heightField,
                      const Projection &projection, const QRectF &bounds)
{
    BoxPainter box{painter, projection, makePixelTransform(bounds), context.theme};
    // The floor corner with the greatest screen y is nearest to the camera.
    const float nearX = projection.mapToPixel({1, 0, 0}).y() > projection.mapToPixel({0, 0, 0}).y() ? 1 : 0;
    const float nearY = projection.mapToPixel({0, 1, 0}).y() > projection.mapToPixel({0, 0, 0}).y() ? 1 : 0;
    const float farX = 1 - nearX;
    const float farY = 1 - nearY;
    const QPointF nearCorner = projection.mapToPixel({nearX, nearY, 0});
    const QVector3D endOfX(farX, nearY, 0);
    const QVector3D endOfY(nearX, farY, 0);
    const QVector3D zAxisBase =
        projection.mapToPixel(endOfX).x() < projection.mapToPixel(endOfY).x() ? endOfX : endOfY;

    const auto zTicks = box.drawAxis(zAxisBase, zAxisBase + QVector3D(0, 0, 1), {-1, 0},
                                     heightField.valueRange, context.functionName());
    const auto xTicks = box.drawAxis({0, nearY, 0}, {1, nearY, 0}, nearCorner - projection.mapToPixel(endOfY),
                                     heightField.bounds.x, context.variableName(context.slice.xIndex));
    const auto yTicks = box.drawAxis({nearX, 0, 0}, {nearX, 1, 0}, nearCorner - projection.mapToPixel(endOfX),
                                     heightField.bounds.y, context.variableName(context.slice.yIndex));

    const QColor gridColor = blendColors(context.theme.track, context.theme.card, 0.1);
    for (const float x : xTicks) {
        box.drawBoxLine({x, 0, 0}, {x, 1, 0}, gridColor);
        box.drawBoxLine({x, farY, 0}, {x, farY, 1}, gridColor);
    }
    for (const float y : yTicks) {
        box.drawBoxLine({0, y, 0}, {1, y, 0}, gridColor);
        box.drawBoxLine({farX, y, 0}, {farX, y, 1}, gridColor);
    }
    const auto drawWallLines = [&](float height, const QColor &color) {
        box.drawBoxLine({0, farY, height}, {1, farY, height}, color);
        box.drawBoxLine({farX, 0, height}, {farX, 1, height}, color);
    };
    for (const float height : zTicks)
        drawWallLines(height, gridColor);
    drawWallLines(0, context.theme.border);
    box.drawBoxLine({farX, farY, 0}, {farX, farY, 1}, context.theme.border);
}

} // namespace downhill
