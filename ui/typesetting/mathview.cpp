#include "ui/typesetting/mathview.h"

#include "ui/typesetting/mathlabel.h"

#include <QPainter>
#include <QStyleOptionFocusRect>
#include <QtMath>

#include <ranges>

namespace downhill {

constexpr int mathViewMargin = 3;

MathView::MathView(QWidget *parent) : QAbstractScrollArea(parent)
{
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::TabFocus);
    viewport()->setAutoFillBackground(false);
    addCopyAction(*this, [this] { return text(); });
}

void MathView::setLines(std::vector<MathLine> lines, const QFont &mathFont)
{
    if (lines == m_lines && mathFont == m_mathFont)
        return;
    m_lines = std::move(lines);
    m_mathFont = mathFont;
    setAccessibleDescription(text());
    updateLayout();
}

void MathView::setCornerOverlay(QWidget *widget)
{
    m_cornerOverlay = widget;
    widget->setParent(this);
}

QString MathView::text() const
{
    QStringList lines;
    for (const MathLine &line : m_lines)
        lines << (line.note.isEmpty() ? toPlainText(line.math) : line.note);
    return lines.join('\n');
}

void MathView::updateLayout()
{
    if (m_lines.empty())
        return;
    if (m_cornerOverlay) {
        m_cornerOverlay->adjustSize();
        m_cornerOverlay->move(computeContentWidth() - m_cornerOverlay->width(), 0);
    }
    QSizeF size = layOutLines(m_mathFont, true);
    if (size.height() > height() || size.width() > width()) {
        QFont smallerFont = m_mathFont;
        smallerFont.setPixelSize(m_mathFont.pixelSize() * 3 / 4);
        size = layOutLines(smallerFont, false);
    }
    verticalScrollBar()->setRange(0, qCeil(size.height()) - viewport()->height());
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(m_mathFont.pixelSize());
    horizontalScrollBar()->setRange(0, qCeil(size.width()) - viewport()->width());
    horizontalScrollBar()->setPageStep(viewport()->width());
    viewport()->update();
}

QSizeF MathView::layOutLines(const QFont &mathFont, bool isFullSize)
{
    const double availableWidth = computeContentWidth() - 2 * mathViewMargin;
    const double gap = 0.4 * mathFont.pixelSize();
    QSizeF size(0, mathViewMargin);
    m_lineLayouts.clear();
    for (const MathLine &line : m_lines) {
        const bool isBesideCorner =
            m_cornerOverlay && !m_cornerOverlay->isHidden() && size.height() < m_cornerOverlay->height();
        LineLayout lineLayout{QRectF(mathViewMargin, size.height(),
                                     availableWidth - (isBesideCorner ? m_cornerOverlay->width() : 0), 0)};
        const bool isStacked = line.stacked && isFullSize; // a stacked equation's first line is short
        if (line.note.isEmpty()) {
            lineLayout.math = typesetWrappedMath(
                line.math, mathFont, isStacked ? availableWidth : lineLayout.rect.width(), isStacked);
            lineLayout.rect.setSize({lineLayout.math.width, lineLayout.math.height()});
        } else {
            lineLayout.rect.setHeight(
                QFontMetricsF(font()).boundingRect(lineLayout.rect, Qt::TextWordWrap, line.note).height());
        }
        size = {std::max(size.width(), lineLayout.rect.right()), lineLayout.rect.bottom() + gap};
        m_lineLayouts.push_back(std::move(lineLayout));
        if (isFullSize && size.height() - gap > height())
            break; // the caller retries with a smaller font
    }
    return size - QSizeF(0, gap);
}

void MathView::paintEvent(QPaintEvent *)
{
    QPainter painter(viewport());
    if (hasFocus()) {
        QStyleOptionFocusRect option;
        option.initFrom(this);
        option.rect = viewport()->rect();
        style()->drawPrimitive(QStyle::PE_FrameFocusRect, &option, &painter, this);
    }
    const int top = verticalScrollBar()->value();
    painter.setClipRect(viewport()->rect());
    painter.translate(-horizontalScrollBar()->value(), -top);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (const auto &[line, lineLayout] : std::views::zip(m_lines, m_lineLayouts)) {
        const auto &[rect, math] = lineLayout;
        if (rect.bottom() < top || rect.top() > top + viewport()->height())
            continue;
        if (line.note.isEmpty())
            math.paint(painter, QPoint(mathViewMargin, qRound(rect.top() + math.ascent)),
                       palette().color(QPalette::Text));
        else
            painter.drawText(rect, Qt::TextWordWrap, line.note);
    }
}

} // namespace downhill
