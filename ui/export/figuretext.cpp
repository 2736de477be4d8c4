#include "ui/export/figuretext.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/printer/layout.h"
#include "core/scene/captions.h"
#include "core/scene/viewport.h"
#include "ui/plots/plottransform.h"
#include "ui/plots/primitives.h"
#include "ui/widgets/labels.h"

#include <QRegularExpression>

namespace downhill {
namespace {

constexpr double captionLineHeight = 18;
constexpr double legendPadding = 14;
constexpr double legendIndent = 22; // width reserved for the marker
constexpr double legendGap = 9;
constexpr double minColumnWidth = 210;

QFont captionFont(const Theme &theme)
{
    return theme.font(13);
}

QFont optionsFont(const Theme &theme)
{
    return makeUnshapedFont(theme.font(13, QFont::Medium));
}

QFont headlineFont(const Theme &theme)
{
    return theme.font(13, QFont::DemiBold);
}

// Advances `topLeft` past the painted lines.
void paintCaptionLines(QPainter &painter, QPointF &topLeft, const QStringList &lines, const QFont &font,
                       const QColor &color)
{
    painter.setFont(font);
    painter.setPen(color);
    for (const QString &line : lines) {
        painter.drawText(topLeft + QPointF(0, 13.5), line);
        topLeft.ry() += captionLineHeight;
    }
}

MathBox buildHeadingEquation(const CompiledScene &compiledScene)
{
    const Formula &formula = *compiledScene.formula;
    const auto &fit = compiledScene.scene.fit;
    using enum MathBox::Kind;
    const bool isLogistic = fit && fit->data && fit->loss == Loss::Logistic;
    const MathBox leftSide = !fit         ? makeSignatureBox(formula.name, formula.variables)
                             : isLogistic ? makeTextBox(Upright, "logit")
                                          : makeTextBox(Italic, "ŷ");
    return joinBoxes(leftSide, makeTextBox(Relation, "="), layOutSyntax(formula.syntax));
}

} // namespace

QString FigureHeading::formatStep(int step) const
{
    const int lastStep = m_state.snapshot()->lastStep();
    return m_state.isQuizActive() || (m_state.hidesOutcomes() && step < lastStep)
               ? Tr::tr("Step %1").arg(formatCount(step))
               : Tr::tr("Step %1 of %2").arg(formatCount(step), formatCount(lastStep));
}

double FigureHeading::layOut(const QRectF &availableRect)
{
    const Theme &theme = m_state.theme();
    const CompiledScene &compiledScene = m_state.snapshot()->compiledScene;
    m_rect = availableRect.adjusted(4, 0, -4, 0);
    const QString lastStepText = formatStep(m_state.snapshot()->lastStep());
    const double width =
        m_rect.width() - 24 - QFontMetricsF(theme.headingFont()).horizontalAdvance(lastStepText);
    const MathBox equation = buildHeadingEquation(compiledScene);
    const auto isWithinBounds = [&] {
        return m_formula.width <= width && m_formula.height() <= 0.16 * availableRect.height();
    };
    for (const int fontSize : {24, 20, 16, 13}) {
        m_formula = typesetWrappedMath(equation, theme.mathFont(fontSize), width, false);
        if (isWithinBounds())
            break;
    }
    m_captionLines.clear();
    if (!isWithinBounds()) {
        m_formula = {};
        m_captionLines = wrapLines(sanitizeLine(toPlainText(equation)), captionFont(theme), int(width), 3);
    }
    const Point &start = compiledScene.scene.start;
    // The start is printed to 1% of the width of the viewport.
    const double resolution = computeViewport(compiledScene).x.length() / 100;
    const QString startText = formatPoint(start, computeSignificantDigits(norm(start), resolution, 6));
    QStringList parts{formatObjectiveCaption(compiledScene), Tr::tr("Start: %1").arg(startText)};
    parts.removeAll(QString());
    m_captionLines += wrapLines(parts.join(". "), captionFont(theme), int(m_rect.width()), 2);
    return m_formula.height() + 4 + captionLineHeight * double(m_captionLines.size());
}

void FigureHeading::paint(QPainter &painter, int step) const
{
    const Theme &theme = m_state.theme();
    m_formula.paint(painter, m_rect.topLeft() + QPointF(0, m_formula.ascent), theme.text);
    QPointF topLeft = m_rect.topLeft() + QPointF(0, m_formula.height() + 4);
    paintCaptionLines(painter, topLeft, m_captionLines, captionFont(theme), theme.muted);

    const QString text = formatStep(step);
    painter.setFont(theme.headingFont());
    painter.setPen(theme.text);
    painter.drawText(
        m_rect.topRight() + QPointF(-QFontMetricsF(theme.headingFont()).horizontalAdvance(text), 17), text);
}

double RunLegend::layOut(QSizeF maxSize, double preferredHeight)
{
    const RunSnapshot &results = *m_state.snapshot();
    BetterOptimumFinder optimumFinder;
    m_explanations.clear();
    for (int i = 0; m_showsOutcomes && i < results.runCount(); ++i)
        m_explanations << sanitizeLine(
            formatExplanation(*results.runs[i]) + ' ' +
            optimumFinder.describeBetterOptimum(results.compiledScene, i, *results.runs[i]));

    const auto minimizeHeight = [&](int maxLineCount) {
        const double width = maxSize.width() / m_scale;
        const int maxColumnCount = std::min(results.runCount(), int(width / minColumnWidth));
        std::pair best{layOutEntries(width, 1, maxLineCount), 1}; // the height and the column count
        for (int columnCount = 2; columnCount <= maxColumnCount && best.first > preferredHeight;
             ++columnCount)
            best = std::min(best, {layOutEntries(width, columnCount, maxLineCount), columnCount});
        return layOutEntries(width, best.second, maxLineCount) * m_scale;
    };
    for (const auto &[scale, maxLineCount] : {std::pair(1.0, 99), {0.87, 99}, {0.87, 3}, {1.0, 0}}) {
        m_scale = scale;
        if (const double height = minimizeHeight(maxLineCount); height <= maxSize.height())
            return height;
    }
    while (minimizeHeight(0) > maxSize.height())
        m_scale *= 0.93;
    return minimizeHeight(0);
}

double RunLegend::layOutEntries(double width, int columnCount, int maxLineCount)
{
    const Theme &theme = m_state.theme();
    const RunSnapshot &results = *m_state.snapshot();
    static const QRegularExpression spaceBeforeValue(R"((?<![,=]) (?=\d))");
    const double columnPitch = (width - legendPadding) / columnCount;
    const int textWidth = int(columnPitch - legendPadding - legendIndent);
    m_entries.clear();
    double top = 0;
    double bottom = legendPadding - 2 - legendGap;
    for (int i = 0; i < results.runCount(); ++i) {
        if (i % columnCount == 0)
            top = bottom + legendGap;
        const QString options = formatRunCaption(results.scene().runs[i]).replace(spaceBeforeValue, "\u00a0");
        Entry &entry = m_entries.emplace_back(QPointF(legendPadding + i % columnCount * columnPitch, top),
                                              wrapLines(options, optionsFont(theme), textWidth, 4));
        if (m_showsOutcomes)
            entry.headlineLines =
                wrapLines(sanitizeLine(formatHeadline(*results.runs[i])), headlineFont(theme), textWidth, 2);
        if (m_showsOutcomes && maxLineCount > 0)
            entry.explanationLines =
                wrapLines(m_explanations[i], captionFont(theme), textWidth, maxLineCount);
        const qsizetype lineCount =
            entry.optionLines.size() + entry.headlineLines.size() + entry.explanationLines.size();
        bottom = std::max(bottom, top + captionLineHeight * double(lineCount));
    }
    return bottom + legendPadding - 2;
}

void RunLegend::paint(QPainter &painter, const QRectF &cardRect) const
{
    const Theme &theme = m_state.theme();
    paintCard(painter, cardRect, theme);
    painter.save();
    painter.translate(cardRect.topLeft());
    painter.scale(m_scale, m_scale);
    for (int i = 0; i < m_entries.size(); ++i) {
        const Entry &entry = m_entries[i];
        const int style = m_state.scene().runs[i].styleIndex;
        theme.paintMarker(painter, style, entry.topLeft + QPointF(7, captionLineHeight / 2), 6);
        QPointF topLeft = entry.topLeft + QPointF(legendIndent, 0);
        paintCaptionLines(painter, topLeft, entry.optionLines, optionsFont(theme), theme.text);
        if (m_state.isOutcomeHidden(i))
            continue;
        paintCaptionLines(painter, topLeft, entry.headlineLines, headlineFont(theme),
                          theme.runTextColor(style));
        paintCaptionLines(painter, topLeft, entry.explanationLines, captionFont(theme), theme.muted);
    }
    painter.restore();
}

} // namespace downhill
