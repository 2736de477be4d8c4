#include "ui/panels/outcomelabel.h"

#include "ui/model/session.h"
#include "ui/widgets/labels.h"

#include <QPainter>
#include <QResizeEvent>
#include <QTextBoundaryFinder>

#include <algorithm>
#include <climits>

namespace downhill {
namespace {

constexpr int minLineCount = 2;
constexpr int explanationFontSize = 13;

int estimateLineCount(const QFont &font, int width)
{
    constexpr int typicalCharCount = 170;
    constexpr int maxLineCount = 5;
    const int textWidth = typicalCharCount * QFontMetrics(font).horizontalAdvance('x');
    return std::clamp(textWidth / std::max(1, width) + 1, minLineCount, maxLineCount);
}

// Wraps as many whole sentences as fit, since a partial one can mislead. Only the first may be elided.
QStringList wrapWholeSentences(const QString &text, const QFont &font, int width, int maxLineCount)
{
    QTextBoundaryFinder sentences(QTextBoundaryFinder::Sentence, text);
    sentences.toEnd();
    for (qsizetype end = text.size(); end > 0; end = sentences.toPreviousBoundary()) {
        QStringList lines = wrapLines(text.left(end), font, width, INT_MAX);
        if (lines.size() <= maxLineCount)
            return lines;
    }
    return wrapLines(text, font, width, maxLineCount);
}

} // namespace

OutcomeLabel::OutcomeLabel(const Session &session, HeightPolicy heightPolicy, QWidget *parent)
    : QWidget(parent), m_session(session), m_hasFixedHeight(heightPolicy == HeightPolicy::Fixed)
{
}

void OutcomeLabel::setOutcome(const QString &headline, const QString &explanation, const QColor &color)
{
    if (headline == accessibleName() && explanation == accessibleDescription() && color == m_color)
        return;
    m_color = color;
    setAccessibleName(headline);
    setAccessibleDescription(explanation);
    if (m_hasFixedHeight)
        setToolTip(escapeToolTip(explanation));
    updateWrapping();
}

void OutcomeLabel::paintEvent(QPaintEvent *)
{
    const Theme &theme = m_session.theme();
    QPainter painter(this);
    int top = 0;
    const auto drawLines = [&](const QStringList &lines, const QFont &font, const QColor &color) {
        painter.setFont(font);
        painter.setPen(color);
        for (const QString &line : lines) {
            painter.drawText(0, top + painter.fontMetrics().ascent(), line);
            top += painter.fontMetrics().height() + 1;
        }
    };
    drawLines(m_headlineLines, theme.headingFont(), m_color);
    top += theme.px(3);
    drawLines(m_explanationLines, theme.unshapedFont(explanationFontSize), theme.muted);
}

void OutcomeLabel::resizeEvent(QResizeEvent *event)
{
    if (event->size().width() != event->oldSize().width())
        updateWrapping();
}

void OutcomeLabel::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::FontChange)
        updateWrapping();
}

void OutcomeLabel::updateWrapping()
{
    const Theme &theme = m_session.theme();
    const QFont headlineFont = theme.headingFont();
    const QFont explanationFont = theme.unshapedFont(explanationFontSize);
    const int maxLineCount = m_hasFixedHeight ? estimateLineCount(explanationFont, width()) : INT_MAX;
    m_headlineLines = wrapLines(headline(), headlineFont, width(), m_hasFixedHeight ? 1 : INT_MAX);
    m_explanationLines = wrapWholeSentences(explanation(), explanationFont, width(), maxLineCount);
    const int lineCount =
        m_hasFixedHeight ? maxLineCount : std::max(minLineCount, int(m_explanationLines.size()));
    setFixedHeight(m_headlineLines.size() * (QFontMetrics(headlineFont).height() + 1) + theme.px(3) +
                   lineCount * (QFontMetrics(explanationFont).height() + 1));
    update();
}

} // namespace downhill
