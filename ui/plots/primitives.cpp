#include "ui/plots/primitives.h"

#include "core/base/tr.h"

#include <QPaintEngine>

#include <algorithm>
#include <cmath>

namespace downhill {

bool isRaster(const QPainter &painter)
{
    return painter.paintEngine()->type() == QPaintEngine::Raster;
}

double getImagePixelRatio(const QPainter &painter)
{
    return isRaster(painter) ? painter.deviceTransform().m11() : 2;
}

void mapAreaToImage(QPainter &painter, const QRectF &area)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(painter.device()->width() / area.width(), painter.device()->height() / area.height());
    painter.translate(-area.topLeft());
}

void strokeSegments(QPainter &painter, std::span<const QLineF> segments, const QColor &color, double width)
{
    // Round caps would bypass Qt's fast path for wide lines.
    painter.setPen(QPen(color, width, Qt::SolidLine, isRaster(painter) ? Qt::FlatCap : Qt::RoundCap));
    painter.drawLines(segments.data(), int(segments.size()));
}

void strokeLines(QPainter &painter, std::span<const QPolygonF> lines, const QColor &color, double width)
{
    if (!isRaster(painter)) {
        painter.setPen(QPen(color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const QPolygonF &line : lines)
            painter.drawPolyline(line);
        return;
    }
    // Extending each segment slightly fills the gap at a join.
    std::vector<QLineF> segments;
    for (const QPolygonF &line : lines) {
        for (qsizetype i = 1; i < line.size(); ++i) {
            const QPointF delta = line[i] - line[i - 1];
            const double length = std::hypot(delta.x(), delta.y());
            if (length > 1e-6)
                segments.emplace_back(line[i - 1] - delta * (0.4 / length), line[i] + delta * (0.4 / length));
        }
    }
    strokeSegments(painter, segments, color, width);
}

void paintArrowHead(QPainter &painter, QPointF tip, QPointF direction, const QColor &color, double size)
{
    const QPointF baseCenter = tip - direction * size;
    const QPointF halfBase = QPointF(-direction.y(), direction.x()) * size * 0.45;
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawConvexPolygon(QPolygonF{tip, baseCenter + halfBase, baseCenter - halfBase});
}

void paintArrow(QPainter &painter, const QLineF &line, const QColor &color, double width, Qt::PenStyle style)
{
    if (!(line.length() > 1))
        return;
    const QPointF direction = (line.p2() - line.p1()) / line.length();
    const double headSize = std::min(width * 4.8, line.length() * 0.7);
    painter.setPen(QPen(color, width, style, Qt::FlatCap));
    painter.drawLine(QLineF(line.p1(), line.p2() - direction * headSize * 0.8));
    paintArrowHead(painter, line.p2(), direction, color, headSize);
}

void paintCircle(QPainter &painter, QPointF center, double radius, const QPen &pen, const QBrush &fill)
{
    painter.setPen(pen);
    painter.setBrush(fill);
    painter.drawEllipse(center, radius, radius);
}

void paintCross(QPainter &painter, QPointF center, double radius, const QPen &pen, bool isDiagonal)
{
    const QPointF arm = isDiagonal ? QPointF(radius, radius) * 0.75 : QPointF(radius, 0);
    const QPointF perpendicularArm(-arm.y(), arm.x());
    painter.setPen(pen);
    painter.drawLine(QLineF(center - arm, center + arm));
    painter.drawLine(QLineF(center - perpendicularArm, center + perpendicularArm));
}

void paintUndefinedCross(QPainter &painter, QPointF center, const QColor &color, double scale,
                         const Theme &theme)
{
    for (const auto &[strokeColor, width] : {std::pair(theme.card, 7.0), std::pair(color, 3.5)})
        paintCross(painter, center, theme.scaled(9 * scale),
                   QPen(strokeColor, theme.scaled(width * scale), Qt::SolidLine, Qt::RoundCap), true);
}

void paintDots(QPainter &painter, std::span<const QPointF> centers, int styleIndex, double radius,
               const Theme &theme)
{
    constexpr size_t minSpriteDotCount = 24; // fewer dots do not amortize rendering the sprites
    if (!isRaster(painter) || centers.size() < minSpriteDotCount) {
        for (const QPointF center : centers)
            theme.paintMarker(painter, styleIndex, center, radius);
        return;
    }
    // Blitting a sprite is ten times as fast as filling a path. Four sprites at half-pixel offsets keep
    // collinear dots aligned.
    const QTransform toDevice = painter.deviceTransform();
    const double pixelRatio = toDevice.m11();
    const int spriteRadius = int(std::ceil(radius * 1.5 * pixelRatio)) + 1;
    std::array<QImage, 4> sprites;
    painter.save();
    painter.setWorldTransform(toDevice.inverted() * painter.worldTransform());
    for (const QPointF center : centers) {
        const QPoint halfPixels = (toDevice.map(center) * 2).toPoint();
        const QPoint phase(halfPixels.x() & 1, halfPixels.y() & 1);
        QImage &sprite = sprites[phase.x() + 2 * phase.y()];
        if (sprite.isNull()) {
            sprite = QImage(2 * spriteRadius, 2 * spriteRadius, QImage::Format_ARGB32_Premultiplied);
            sprite.fill(Qt::transparent);
            QPainter spritePainter(&sprite);
            const QPointF spriteCenter(spriteRadius + 0.5 * phase.x(), spriteRadius + 0.5 * phase.y());
            theme.paintMarker(spritePainter, styleIndex, spriteCenter, radius * pixelRatio);
        }
        painter.drawImage(QPoint((halfPixels.x() >> 1) - spriteRadius, (halfPixels.y() >> 1) - spriteRadius),
                          sprite);
    }
    painter.restore();
}

void paintHatching(QPainter &painter, std::span<const QRectF> rectangles, const Theme &theme)
{
    // The lines x + y = constant, clipped to each rectangle.
    const double spacing = theme.scaled(10);
    std::vector<QLineF> lines;
    for (const QRectF &rect : rectangles) {
        for (int i = int(std::ceil((rect.left() + rect.top()) / spacing));
             i * spacing < rect.right() + rect.bottom(); ++i) {
            const double sum = i * spacing;
            const double from = std::max(rect.left(), sum - rect.bottom());
            const double to = std::min(rect.right(), sum - rect.top());
            lines.emplace_back(from, sum - from, to, sum - to);
        }
    }
    strokeSegments(painter, lines, theme.hatch, theme.scaled(1.01));
}

QSizeF TextLabel::measureSize(const Theme &theme) const
{
    const QFontMetricsF metrics(theme.unshapedFont(fontSize));
    const QStringList lines = text.split('\n');
    double width = 0;
    for (const QString &line : lines)
        width = std::max(width, metrics.horizontalAdvance(line));
    return {width + theme.scaled(9), theme.scaled((fontSize + 3) * double(lines.size()) + 3)};
}

QRectF TextLabel::computeRect(QSizeF size, QPointF anchor, QPointF direction, double gap,
                              const QRectF &bounds)
{
    QRectF labelRect(0, 0, std::min(size.width(), bounds.width() - 4), size.height());
    const auto moveToSide = [&](QPointF side) {
        const double maxComponent = std::max(std::abs(side.x()), std::abs(side.y()));
        const QPointF corner = maxComponent > 0 ? side / maxComponent : side;
        labelRect.moveCenter(anchor + side * gap +
                             QPointF(corner.x() * labelRect.width(), corner.y() * labelRect.height()) / 2);
    };
    // Flip to the opposite side if clamping would push the label over its anchor.
    moveToSide(direction);
    if (gap > 0 && std::abs(direction.x()) > 0.5 &&
        (labelRect.left() < bounds.left() || labelRect.right() > bounds.right()))
        direction.rx() *= -1;
    if (gap > 0 && std::abs(direction.y()) > 0.5 &&
        (labelRect.top() < bounds.top() || labelRect.bottom() > bounds.bottom()))
        direction.ry() *= -1;
    moveToSide(direction);
    labelRect.moveLeft(
        std::max(bounds.left() + 2, std::min(labelRect.left(), bounds.right() - 2 - labelRect.width())));
    labelRect.moveTop(
        std::max(bounds.top() + 2, std::min(labelRect.top(), bounds.bottom() - 2 - labelRect.height())));
    return labelRect;
}

void TextLabel::paintInRect(QPainter &painter, const QRectF &labelRect, const Theme &theme) const
{
    QColor background = theme.card;
    background.setAlphaF(0.78F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(background);
    painter.drawRoundedRect(labelRect, theme.scaled(4), theme.scaled(4));
    painter.setPen(color);
    painter.setFont(theme.unshapedFont(fontSize));
    const QFontMetricsF metrics(painter.font());
    const double leading = theme.scaled(fontSize + 3);
    double baseline =
        labelRect.center().y() + theme.scaled(fontSize * 0.36) - leading * double(text.count('\n')) / 2;
    for (const QString &line : text.split('\n')) {
        painter.drawText(QPointF(labelRect.left() + theme.scaled(4.5), baseline),
                         metrics.elidedText(line, Qt::ElideRight, labelRect.width() - theme.scaled(6)));
        baseline += leading;
    }
}

void TextLabel::paint(QPainter &painter, QPointF anchor, QPointF direction, double gap, const QRectF &bounds,
                      const Theme &theme) const
{
    paintInRect(painter, computeRect(measureSize(theme), anchor, direction, gap, bounds), theme);
}

void paintCard(QPainter &painter, const QRectF &cardRect, const Theme &theme)
{
    painter.setPen(QPen(theme.border, 1));
    painter.setBrush(theme.card);
    painter.drawRoundedRect(cardRect.adjusted(0.5, 0.5, -0.5, -0.5), theme.scaled(7), theme.scaled(7));
}

QRectF paintTitledCard(QPainter &painter, const QRectF &cardRect, const QString &title, const Theme &theme)
{
    paintCard(painter, cardRect, theme);
    painter.setPen(theme.text);
    painter.setFont(theme.headingFont());
    painter.drawText(
        cardRect.topLeft() + QPointF(theme.scaled(15), theme.scaled(25)),
        QFontMetricsF(painter.font()).elidedText(title, Qt::ElideRight, cardRect.width() - theme.scaled(22)));
    return cardRect.adjusted(theme.px(6), theme.px(38), -theme.px(16), -theme.px(4));
}

void paintOutOfDate(QPainter &painter, const QRectF &area, const Theme &theme)
{
    QColor overlayColor = theme.card;
    overlayColor.setAlphaF(0.6F);
    painter.fillRect(area, overlayColor);
    TextLabel{Tr::tr("Out of date"), theme.error, 13}.paint(
        painter, {area.center().x(), area.top() + theme.scaled(6)}, {0, 1}, 0, area, theme);
}

} // namespace downhill
