#include "ui/plots/runtitles.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/optimizer/method.h"
#include "ui/plots/axes.h"

#include <QPainter>

#include <numeric>
#include <ranges>

namespace downhill {
namespace {

QString formatRate(const RunOptions &options)
{
    return "α = " + formatNumber(options.learningRate, 6);
}

QString formatValue(const RunSnapshot &snapshot, int runIndex, double playhead)
{
    const Run &run = *snapshot.runs[runIndex];
    const double value = run.value(int(clampPlayhead(run, playhead)));
    const QString &name = snapshot.compiledScene.formula->name;
    if (!std::isnan(value))
        return name + " = " + formatNumber(value, 3);
    return snapshot.isComplete[runIndex] ? Tr::tr("%1 is undefined").arg(name) : QString();
}

} // namespace

QString formatRunTitle(const Scene &scene, int runIndex)
{
    const RunOptions &options = scene.runs[runIndex];
    const bool omitsMethod = std::ranges::all_of(scene.runs, isPlainGradientDescent);
    return omitsMethod ? formatRate(options) : formatMethodName(options) + ", " + formatRate(options);
}

QString describeRuns(const RunSnapshot &snapshot, const std::vector<int> &runIndices, double playhead,
                     bool hideOutcomes)
{
    QStringList sentences;
    for (const int runIndex : runIndices) {
        const Run &run = *snapshot.runs[runIndex];
        const int n = int(clampPlayhead(run, playhead));
        sentences << Tr::tr("%1: step %2 is at %3, where %4.")
                         .arg(formatRunTitle(snapshot.scene(), runIndex), formatCount(n),
                              formatPoint(run.point(n)), formatValue(snapshot, runIndex, playhead));
        if (!hideOutcomes || n == run.lastStep())
            sentences << formatHeadline(run) + "." << formatExplanation(run);
    }
    return sentences.join(' ');
}

TitleRow::TitleRow(const RunSnapshot &snapshot, std::vector<int> runIndices, double width, const Theme &theme)
    : m_snapshot(snapshot), m_theme(theme), m_runIndices(std::move(runIndices))
{
    const double margin = theme.scaled(12);
    const double lineHeight = theme.scaled(22);
    const double top = theme.scaled(width < theme.scaled(smallCardWidth) ? 4 : 10);
    const double availableWidth = width - 2 * margin;
    if (m_runIndices.size() == 1) {
        m_entryRects.emplace_back(margin, top, availableWidth, lineHeight);
    } else {
        const QFontMetricsF metrics(titleFont());
        const QFontMetricsF smallMetrics(theme.smallFont());
        std::vector<double> widths;
        for (const int runIndex : m_runIndices) {
            const QString optionsText = describeActiveOptions(snapshot.scene().runs[runIndex]).join(", ");
            widths.push_back(
                theme.scaled(42) + metrics.horizontalAdvance(formatRunTitle(snapshot.scene(), runIndex)) +
                (optionsText.isEmpty() ? 0 : smallMetrics.horizontalAdvance(optionsText) + theme.scaled(8)));
        }
        // Values are included only if all entries fit on one line.
        const double valueWidth = theme.scaled(104);
        const bool showsValues = std::accumulate(widths.begin(), widths.end(),
                                                 valueWidth * double(widths.size())) <= availableWidth;
        QPointF next(0, top);
        for (const double titleWidth : widths) {
            const double entryWidth = std::min(availableWidth, titleWidth + (showsValues ? valueWidth : 0));
            if (next.x() + entryWidth > availableWidth)
                next = {0, next.y() + lineHeight};
            m_entryRects.emplace_back(margin + next.x(), next.y(), entryWidth - theme.scaled(14), lineHeight);
            next.rx() += entryWidth;
        }
    }
    m_height = std::round(m_entryRects.back().bottom() + top);
}

QFont TitleRow::titleFont() const
{
    const bool isLarge = m_runIndices.size() == 1 && m_entryRects.front().width() > m_theme.scaled(216);
    return m_theme.unshapedFont(isLarge ? 16 : 14, QFont::DemiBold);
}

// Elides the method name. If that is not enough, keeps the method or the rate, whichever identifies the run.
QString TitleRow::elideTitle(int runIndex, double width) const
{
    const std::vector<RunOptions> &runs = m_snapshot.scene().runs;
    const QFontMetricsF metrics(titleFont());
    if (QString fullTitle = formatRunTitle(m_snapshot.scene(), runIndex);
        metrics.horizontalAdvance(fullTitle) <= width)
        return fullTitle;
    const QString method = formatMethodName(runs[runIndex]);
    const QString rate = formatRate(runs[runIndex]);
    const double methodWidth = width - metrics.horizontalAdvance(", " + rate);
    if (methodWidth >= m_theme.scaled(64))
        return metrics.elidedText(method, Qt::ElideRight, methodWidth) + ", " + rate;
    return std::ranges::count(runs, method, formatMethodName) > 1 || runs.size() == 1 ? rate : method;
}

std::optional<int> TitleRow::hitTestRun(QPointF pixel) const
{
    for (const auto &[runIndex, rect] : std::views::zip(m_runIndices, m_entryRects)) {
        if (rect.contains(pixel))
            return runIndex;
    }
    return std::nullopt;
}

void TitleRow::paint(QPainter &painter, double playhead) const
{
    for (const auto &[runIndex, rect] : std::views::zip(m_runIndices, m_entryRects))
        paintEntry(painter, runIndex, rect, playhead);
}

void TitleRow::paintEntry(QPainter &painter, int runIndex, QRectF rect, double playhead) const
{
    const RunOptions &options = m_snapshot.scene().runs[runIndex];
    m_theme.paintMarker(painter, options.styleIndex, {rect.left() + m_theme.scaled(9), rect.center().y()},
                        m_theme.scaled(6.5));
    rect.setLeft(rect.left() + m_theme.scaled(24));
    const double baseline = rect.center().y() + m_theme.scaled(5);
    // Called in priority order; each text is elided to the remaining width.
    const auto appendText = [&](const QString &text, const QFont &font, const QColor &color) {
        const QFontMetricsF metrics(font);
        const QString elided = metrics.elidedText(text, Qt::ElideRight, rect.width() + 1);
        painter.setFont(font);
        painter.setPen(color);
        painter.drawText(QPointF(rect.left(), baseline), elided);
        rect.setLeft(rect.left() + metrics.horizontalAdvance(elided) + m_theme.scaled(8));
    };
    appendText(elideTitle(runIndex, rect.width() + 1), titleFont(), m_theme.text);
    if (const QString optionsText = describeActiveOptions(options).join(", "); !optionsText.isEmpty())
        appendText(optionsText, m_theme.smallFont(), m_theme.muted);

    const QString value = playhead >= 0 ? formatValue(m_snapshot, runIndex, playhead) : QString();
    const QFont font = m_theme.unshapedFont(rect.width() > m_theme.scaled(90) ? 14 : 12);
    const double width = QFontMetricsF(font).horizontalAdvance(value);
    if (width > rect.width())
        return;
    if (m_runIndices.size() == 1)
        rect.setLeft(rect.right() - width);
    appendText(value, font, m_theme.muted);
}

} // namespace downhill
