#include "ui/widgets/card.h"

#include "ui/theme/theme.h"
#include "ui/widgets/layouts.h"

#include <QPaintEvent>
#include <QPainter>

namespace downhill {

Card *Card::wrapWidget(QWidget *content)
{
    auto *card = new Card;
    card->setLayout(createColumn({content}, noMargins));
    return card;
}

void Card::setHighlight(const QColor &color)
{
    if (std::exchange(m_highlight, color) != color)
        update();
}

void Card::paintEvent(QPaintEvent *event)
{
    constexpr int radius = 7;
    QPainter painter(this);
    // Fast path: most repaints are of a child that does not touch the border.
    if (rect().adjusted(3, 3, -3, -3).contains(event->rect()))
        return painter.fillRect(event->rect(), palette().base());
    const QPen pen = m_highlight.isValid() ? QPen(m_highlight, 2) : QPen(palette().color(QPalette::Mid), 1);
    drawRoundedFrame(painter, rect(), pen, palette().base(), radius);
}

} // namespace downhill
