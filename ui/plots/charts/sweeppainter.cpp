#include "ui/plots/charts/sweeppainter.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/optimizer/method.h"
#include "ui/plots/charts/sweeppainting.h"
#include "ui/plots/primitives.h"

namespace downhill {
namespace {

bool isConvergedAtStart(const RateAnalysis &analysis)
{
    const auto takesNoStep = [](const auto &entry) { return entry.isSuccessful && entry.stepCount == 0; };
    return std::ranges::all_of(analysis.sweep.entries, takesNoStep);
}

} // namespace

RateChart SweepPainter::chart() const
{
    const std::vector<RateChart> charts = listRateCharts(m_state.scene(), m_state.selectedRunIndex());
    return std::ranges::contains(charts, m_requestedChart) ? m_requestedChart : RateChart::Steps;
}

void SweepPainter::clear()
{
    m_cache.clear();
    m_analysis = m_detail = nullptr;
    m_momentumMap = nullptr;
}

void SweepPainter::paint(QPainter &painter, const QRectF &bounds)
{
    const QString method = formatMethodName(m_state.scene().runs[m_state.selectedRunIndex()]);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    paintStatic(painter, paintTitledCard(painter, bounds, rateChartTitle(chart()) + ": " + method, theme()));
    paintDynamic(painter);
    painter.restore();
}

void SweepPainter::paintStatic(QPainter &painter, const QRectF &bounds, std::optional<Interval> zoomRange)
{
    const QRectF chartRect = bounds.adjusted(0, theme().px(19), 0, 0);
    m_analysis = m_detail = m_cache.requestAnalysis();
    m_momentumMap = nullptr;
    if (m_analysis && chart() == RateChart::Steps)
        paintStepsChart(painter, chartRect, zoomRange);
    else if (m_analysis && chart() == RateChart::Bifurcation)
        paintBifurcationChart(painter, chartRect, zoomRange.value_or(selectBifurcationRange(*m_analysis)));
    else if (m_analysis)
        paintMomentumChart(painter, chartRect, zoomRange.value_or(m_analysis->range));
    if (m_cache.isStale())
        TextLabel{m_cache.isCanceled() ? Tr::tr("Stopped") : Tr::tr("Trying the rates…"), theme().muted}
            .paint(painter, chartRect.center(), {}, 0, chartRect, theme());
}

void SweepPainter::paintStepsChart(QPainter &painter, const QRectF &bounds, std::optional<Interval> zoomRange)
{
    const Interval rates = zoomRange.value_or(m_analysis->range);
    if (const auto detail = zoomRange ? m_cache.requestDetail(rates) : nullptr)
        m_detail = detail;
    const int stepLimit = m_state.scene().criteria.maxSteps;
    m_axes = layOutRateAxes(bounds, rates, computeLogStepsRange(*m_analysis, stepLimit), true, theme());
    const QRectF &area = transform().area;
    if (isConvergedAtStart(*m_analysis)) {
        paintAxes(painter, m_axes, theme());
        const TextLabel label{Tr::tr("The start is already level: every rate stays there"), theme().muted};
        return label.paint(painter, area.center(), {}, 0, area, theme());
    }
    paintRateBands(painter, transform(), *m_detail, theme());
    const double stepLimitY = std::floor(transform().mapToPixel({0, computeLogSteps(stepLimit)}).y()) + 0.5;
    painter.setPen(QPen(theme().muted, theme().thinWidth(), Qt::DotLine));
    painter.drawLine(QLineF(area.left(), stepLimitY, area.right(), stepLimitY));
    paintStepsCurve(painter, transform(), *m_detail, theme());
    paintAnnotatedAxes(painter, m_axes, *m_analysis, theme());
    paintAxisNames(painter, transform(), "α", {}, theme());
}

void SweepPainter::paintBifurcationChart(QPainter &painter, const QRectF &bounds, Interval rateRange)
{
    const int rateCount = std::clamp(int(bounds.width() * getImagePixelRatio(painter)), 100, 2000);
    const auto diagram = m_cache.requestBifurcationDiagram(rateRange, rateCount);
    const Interval yRange = diagram ? diagram->iterateRange : Interval{-1, 1};
    m_axes = layOutRateAxes(bounds, rateRange, yRange, false, theme());
    paintGridLines(painter, m_axes, theme());
    if (diagram && Interval{diagram->rates.front(), diagram->rates.back()} == rateRange)
        paintBifurcationDiagram(painter, transform(), *diagram, theme());
    paintAnnotatedAxes(painter, m_axes, *m_analysis, theme());
    const QString variableName = m_state.snapshot()->compiledScene.objective->variables().front();
    paintAxisNames(painter, transform(), "α", variableName, theme());

    painter.setFont(theme().smallFont());
    painter.setPen(theme().muted);
    painter.drawText(transform().area.topLeft() - QPointF(0, theme().scaled(5)),
                     Tr::tr("Where the run is at steps %1 to %2")
                         .arg(BifurcationDiagram::firstRecordedStep)
                         .arg(BifurcationDiagram::lastStep));
}

void SweepPainter::paintMomentumChart(QPainter &painter, const QRectF &bounds, Interval rateRange)
{
    m_axes = layOutRateAxes(bounds, rateRange, {0, 1}, false, theme());
    const QSize gridSize = transform().area.size().toSize().boundedTo({1000, 200});
    const auto map = m_cache.requestMomentumMap(rateRange, gridSize);
    // While the request is pending, the map can be that of another rate range.
    if (map && std::abs(std::log10(map->rates[0]) -
                        transform().region.x.cellCenter(0, int(map->rates.size()))) < 1e-12) {
        m_momentumMap = map;
        paintMomentumMap(painter, transform(), *map, theme());
    }
    paintAxes(painter, m_axes, theme());
    paintAxisNames(painter, transform(), "α", "β", theme());
}

bool SweepPainter::isOnChart(int runIndex) const
{
    const auto makeChartKey = [this](int index) {
        RunOptions options = m_state.snapshot()->compiledScene.optimizers[index]->options();
        if (const auto momentum = chart() == RateChart::Momentum ? findMomentum(options) : std::nullopt)
            options.hyperparameters.erase(momentum->name);
        return std::pair(options, m_state.scene().effectiveStart(index));
    };
    return makeChartKey(runIndex) == makeChartKey(m_state.selectedRunIndex());
}

QPointF SweepPainter::handlePosition(int runIndex) const
{
    const Scene &scene = m_state.scene();
    const Run &run = *m_state.snapshot()->runs[runIndex];
    // A run that has no y coordinate on this chart is placed just above the x axis.
    double y = transform().region.y.interpolate(theme().scaled(7) / transform().area.height());
    if (chart() == RateChart::Steps && isOnChart(runIndex))
        y = computeLogSteps(isConverged(run.outcome.kind) ? run.lastStep() : scene.criteria.maxSteps);
    else if (chart() == RateChart::Momentum && isOnChart(runIndex))
        y = findMomentum(scene.runs[runIndex])->value;
    return transform().mapToPixelClamped({std::log10(scene.runs[runIndex].learningRate), y});
}

void SweepPainter::paintDynamic(QPainter &painter) const
{
    if (!m_analysis)
        return;
    const Scene &scene = m_state.scene();
    const auto &[area, region] = transform();
    const Interval paddedRange{region.x.interpolate(-1e-9), region.x.interpolate(1 + 1e-9)};
    for (int offset = 1; offset <= scene.runs.size(); ++offset) {
        const int runIndex = (m_state.selectedRunIndex() + offset) % int(scene.runs.size());
        const bool isSelected = runIndex == m_state.selectedRunIndex(); // painted last
        const RunOptions &run = scene.runs[runIndex];
        const QPointF position = handlePosition(runIndex);
        const QPen pen(theme().runColor(run.styleIndex), theme().scaled(1.5));
        const bool isPlotted = isOnChart(runIndex) && paddedRange.contains(std::log10(run.learningRate));
        if (isPlotted && chart() != RateChart::Momentum) {
            const double top = chart() == RateChart::Steps ? position.y() : area.top();
            painter.setPen(pen);
            painter.drawLine(QLineF(position.x(), top, position.x(), area.bottom()));
        }
        if (isSelected) {
            painter.setPen(pen);
            painter.setBrush(theme().card);
            painter.drawEllipse(position, theme().scaled(10), theme().scaled(10));
        }
        const double radius = theme().scaled(isSelected || !isPlotted ? 5 : 6);
        painter.setOpacity(isPlotted ? 1 : 0.5);
        theme().paintMarker(painter, run.styleIndex, position, radius, !isSelected);
        painter.setOpacity(1);
    }
    if (chart() == RateChart::Steps && !m_analysis->sweep.bestRate) {
        const QString note = Tr::tr("No rate settles within %1 step(s)", nullptr, scene.criteria.maxSteps)
                                 .arg(formatCount(scene.criteria.maxSteps));
        TextLabel{note, theme().muted}.paint(painter, area.bottomLeft(), {}, 0, area, theme());
    }
}

QString SweepPainter::formatCursorReadout(QPointF pixel, double rate) const
{
    const auto formatOutcome = [](OutcomeKind kind, int stepCount) {
        return isConverged(kind) ? Tr::tr("%1 at step %2").arg(outcomeName(kind), formatCount(stepCount))
                                 : outcomeName(kind);
    };
    if (m_momentumMap) {
        const QRectF &area = transform().area;
        const MomentumMap &map = *m_momentumMap;
        const int column = computeCellIndex((pixel.x() - area.left()) / area.width(), int(map.rates.size()));
        const int row = computeCellIndex((area.bottom() - pixel.y()) / area.height(), int(map.betas.size()));
        const BasinCell &cell = map.cells[row * map.rates.size() + column];
        return QString("α = %1, β = %2: %3")
            .arg(formatNumber(map.rates[column], 3), formatNumber(map.betas[row], 3),
                 formatOutcome(cell.kind(), cell.stepCount));
    }
    if (chart() != RateChart::Steps)
        return "α = " + formatNumber(rate, 9);
    const Sweep::Entry &entry = m_detail->findNearestEntry(rate);
    return QString("α = %1: %2").arg(formatNumber(entry.rate, 9), formatOutcome(entry.kind, entry.stepCount));
}

QString SweepPainter::description() const
{
    if (!m_analysis)
        return {};
    if (isConvergedAtStart(*m_analysis))
        return Tr::tr("The start is already level, so the rate makes no difference.");
    QStringList sentences{m_analysis->sweep.bestRate
                              ? Tr::tr("The best rate is %1.").arg(formatNumber(*m_analysis->bestRate))
                              : Tr::tr("No rate settles within the step limit.")};
    if (m_analysis->stabilityLimit)
        sentences << Tr::tr("The stability limit is %1.").arg(formatNumber(*m_analysis->stabilityLimit, 3));
    return sentences.join(' ');
}

} // namespace downhill
