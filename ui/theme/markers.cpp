// The twelve marker shapes, sized for equal visual weight.
#include "core/base/limits.h"
#include "ui/theme/theme.h"

#include <QPainter>

#include <array>
#include <numbers>

namespace downhill {
namespace {

// Vertices at equal angles from `rotationDegrees` (0 is up), whose distances from the origin cycle through
// `radii`.
QPolygonF makeRadialPolygon(int vertexCount, double rotationDegrees, std::initializer_list<double> radii)
{
    QPolygonF shape;
    for (int i = 0; i < vertexCount; ++i) {
        const double angle = (rotationDegrees / 180 + 2.0 * i / vertexCount) * std::numbers::pi;
        shape << QPointF(std::sin(angle), -std::cos(angle)) * radii.begin()[i % radii.size()];
    }
    return shape;
}

QPolygonF makeCrossPolygon(double rotationDegrees)
{
    QPolygonF shape;
    for (int arm = 0; arm < 4; ++arm)
        shape << QTransform()
                     .rotate(rotationDegrees + 90 * arm)
                     .map(QPolygonF({{-0.42, -1.15}, {0.42, -1.15}, {0.42, -0.42}}));
    return shape;
}

// Empty for the circle.
const QPolygonF &getMarkerShape(int styleIndex)
{
    static const std::array<QPolygonF, limit::maxRunCount> shapes{
        QPolygonF(),
        makeRadialPolygon(4, 45, {1.27}),
        makeRadialPolygon(4, 0, {1.3}),
        makeRadialPolygon(3, 0, {1.35}),
        makeRadialPolygon(3, 180, {1.35}),
        makeRadialPolygon(10, 0, {1.4, 0.65}),
        makeCrossPolygon(0),
        makeCrossPolygon(45),
        makeRadialPolygon(5, 0, {1.15}),
        makeRadialPolygon(3, 90, {1.35}),
        makeRadialPolygon(3, 270, {1.35}),
        makeRadialPolygon(8, 0, {1.45, 0.6}),
    };
    return shapes[styleIndex % limit::maxRunCount];
}

} // namespace

void Theme::paintMarker(QPainter &painter, int styleIndex, QPointF center, double radius, bool outlined) const
{
    QPolygonF shape = getMarkerShape(styleIndex);
    for (QPointF &vertex : shape)
        vertex = center + vertex * radius;
    const auto drawShape = [&] {
        if (shape.isEmpty())
            painter.drawEllipse(center, radius, radius);
        else
            painter.drawPolygon(shape);
    };

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(runColor(styleIndex));
    if (outlined) {
        painter.setPen(QPen(card, scaled(3.5), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        drawShape();
    }
    painter.setPen(Qt::NoPen);
    drawShape();
    painter.restore();
}

QIcon Theme::markerIcon(int styleIndex) const
{
    constexpr int side = 64;
    QPixmap pixmap(side, side);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paintMarker(painter, styleIndex, QPointF(side, side) / 2, side * 0.34);
    painter.end();
    return QIcon(pixmap);
}

} // namespace downhill
