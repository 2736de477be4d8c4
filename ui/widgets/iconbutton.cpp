#include "ui/widgets/iconbutton.h"

#include <QPainter>

namespace downhill {
namespace {

constexpr int defaultFontSize = 14; // pixels

// Draws centered on the origin, in pixels at the default font size.
void drawButtonIcon(QPainter &painter, IconButton::IconKind iconKind, const QColor &color)
{
    using enum IconButton::IconKind;
    painter.setPen(QPen(color, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(color);
    painter.scale(iconKind == StepBack ? -1 : 1, iconKind == Up ? -1 : 1);
    switch (iconKind) {
    case Play:
        return painter.drawPolygon(QPolygonF({{-4, -6.5}, {7, 0}, {-4, 6.5}}));
    case Pause:
        return painter.drawRects(QList<QRectF>{{-4.5, -6, 2.2, 12}, {2.3, -6, 2.2, 12}});
    case StepBack:
    case StepForward:
        painter.drawPolygon(QPolygonF({{-5.5, -5}, {2.5, 0}, {-5.5, 5}}));
        return painter.drawLine(QLineF(5.5, -5.5, 5.5, 5.5));
    case Rewind:
        painter.drawArc(QRectF(-6, -6, 12, 12), 200 * 16, 300 * 16);
        return painter.drawPolygon(QPolygonF({{-6.2, -6}, {-6.2, -2}, {-2.2, -2}}));
    case Close:
        return painter.drawLines(QList<QLineF>{{-3.5, -3.5, 3.5, 3.5}, {-3.5, 3.5, 3.5, -3.5}});
    case Settings:
        painter.drawLines(QList<QLineF>{{-6, -3.5, 6, -3.5}, {-6, 3.5, 6, 3.5}});
        painter.drawEllipse(QPointF(-2, -3.5), 1.6, 1.6);
        return painter.drawEllipse(QPointF(2, 3.5), 1.6, 1.6);
    case Up:
    case Down:
        return painter.drawPolyline(QPolygonF({{-5, -2.5}, {0, 2.5}, {5, -2.5}}));
    }
}

} // namespace

IconButton::IconButton(IconKind iconKind, const QString &name, QWidget *parent) : QToolButton(parent)
{
    setAutoRaise(true);
    setIconKind(iconKind, name);
}

void IconButton::setIconKind(IconKind iconKind, const QString &name)
{
    m_iconKind = iconKind;
    setAccessibleName(name);
    setToolTip(name);
    update();
}

QSize IconButton::sizeHint() const
{
    const int side = fontInfo().pixelSize() * (hasRoundBackground() ? 40 : 26) / defaultFontSize;
    return {side, side};
}

void IconButton::paintEvent(QPaintEvent *event)
{
    QToolButton::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(QRectF(rect()).center());
    const double scale = double(fontInfo().pixelSize()) / defaultFontSize;
    painter.scale(scale, scale);
    if (hasRoundBackground()) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().text());
        painter.drawEllipse(QPointF(), 17, 17);
    }
    const bool isPlaybackControl = m_iconKind == IconKind::Rewind || m_iconKind == IconKind::StepBack ||
                                   m_iconKind == IconKind::StepForward;
    const auto role =
        isPlaybackControl || underMouse() || isChecked() ? QPalette::Text : QPalette::PlaceholderText;
    drawButtonIcon(painter, m_iconKind, palette().color(hasRoundBackground() ? QPalette::Base : role));
}

} // namespace downhill
