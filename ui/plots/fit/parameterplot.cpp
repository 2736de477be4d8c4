#include "ui/plots/fit/parameterplot.h"

#include "core/sampling/autoscale.h"
#include "ui/plots/axes.h"
#include "ui/plots/decimation.h"
#include "ui/plots/primitives.h"
#include "ui/plots/runtitles.h"
#include "ui/typesetting/typesetter.h"

#include <cmath>

namespace downhill {

ParameterPlot::ParameterPlot(Session &session, QWidget *parent) : Plot(session, parent)
{
    setAccessibleName(tr("Each parameter by step. The left and right arrow keys step through the runs."));
    const Changes filter = Change::Runs | Change::RunList | Change::Playhead | Change::Selection;
    session.subscribe(this, filter, [this, &session](Changes changes) {
        if (changes & Change::Runs)
            m_decimatedSteps.clear();
        if (changes & (Change::Runs | Change::RunList) || session.hidesOutcomes() || m_hidesOutcomes)
            redraw();
        m_hidesOutcomes = session.hidesOutcomes();
        redrawDynamic();
        if (isVisible())
            setAccessibleDescription(describeRuns(*session.snapshot(), {session.selectedRunIndex()},
                                                  session.playback().position(), m_hidesOutcomes));
    });
}

void ParameterPlot::paintStatic(QPainter &painter)
{
    painter.fillRect(rect(), theme().card);
    const int parameterCount = objective().dimension();
    QRectF bounds = QRectF(rect()).adjusted(0, 0, -theme().px(12), 0);
    const int maxColumnCount = std::max(1, int(bounds.width() / theme().scaled(150)));
    const int maxRowCount = std::max(1, int(bounds.height() / theme().scaled(88)));
    m_chartsPerPage = std::min(parameterCount, maxColumnCount * maxRowCount);
    m_firstParameter = std::min(m_firstParameter, parameterCount - 1) / m_chartsPerPage * m_chartsPerPage;
    const int visibleCount = std::min(m_chartsPerPage, parameterCount - m_firstParameter);
    if (m_chartsPerPage < parameterCount) {
        painter.setPen(theme().muted);
        painter.setFont(theme().smallFont());
        painter.drawText(bounds, Qt::AlignBottom | Qt::AlignHCenter,
                         tr("%1 to %2 of %3; scroll for more")
                             .arg(m_firstParameter + 1)
                             .arg(m_firstParameter + visibleCount)
                             .arg(parameterCount));
        bounds.setHeight(bounds.height() - theme().scaled(16));
    }

    const int columnCount = (m_chartsPerPage + maxRowCount - 1) / maxRowCount;
    const int rowCount = (m_chartsPerPage + columnCount - 1) / columnCount;
    const QSizeF cellSize(bounds.width() / columnCount, bounds.height() / rowCount);
    m_transforms.clear();
    for (int i = 0; i < visibleCount; ++i) {
        const auto [row, column] = std::div(i, columnCount);
        m_transforms.push_back(
            paintChart(painter, {QPointF(column * cellSize.width(), row * cellSize.height()), cellSize},
                       m_firstParameter + i));
    }
}

std::vector<PlotPoint> ParameterPlot::buildSeries(int runIndex, int parameterIndex)
{
    const Run &run = *session().snapshot()->runs[runIndex];
    std::vector<int> &stepIndices = m_decimatedSteps[{runIndex, parameterIndex}];
    if (stepIndices.empty())
        stepIndices = decimateMinMax(run, parameterIndex);
    const int lastStep =
        session().isOutcomeHidden(runIndex) ? session().currentStep(runIndex) : run.lastStep();
    std::vector<PlotPoint> series;
    for (auto step = stepIndices.begin(); *step < lastStep; ++step)
        series.push_back({double(*step), run.point(*step)[parameterIndex]});
    series.push_back({double(lastStep), run.point(lastStep)[parameterIndex]});
    return series;
}

PlotTransform ParameterPlot::paintChart(QPainter &painter, const QRectF &bounds, int parameterIndex)
{
    const RunSnapshot &snapshot = *session().snapshot();
    std::vector<std::vector<PlotPoint>> allSeries;
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (int runIndex = 0; runIndex < snapshot.runCount(); ++runIndex) {
        // A divergent run would dominate the y range: count only its start, or its first steps if alone.
        const OutcomeKind kind = snapshot.runs[runIndex]->outcome.kind;
        const bool isDivergent = kind == OutcomeKind::Diverged || kind == OutcomeKind::Unbounded;
        for (const PlotPoint point : allSeries.emplace_back(buildSeries(runIndex, parameterIndex))) {
            if (std::isfinite(point.y) && (!isDivergent || point.x <= (snapshot.runCount() == 1 ? 5 : 0)))
                range = {std::min(range.low, point.y), std::max(range.high, point.y)};
        }
    }
    const double padding = range.length() > 0 ? 0.12 * range.length() : 1;
    const double lastStep = std::max(1, session().playback().lastStep());
    Axes axes = layOutAxes(bounds.adjusted(0, theme().px(20), 0, 0),
                           {{0, lastStep}, clampToDrawableRange({range.low - padding, range.high + padding})},
                           false, theme());
    axes.x = computeLinearTicks(axes.transform.region.x, axes.transform.area.width() * 0.75, Qt::Horizontal,
                                theme(), true);
    paintGridLines(painter, {axes.transform, {}, axes.y}, theme());
    paintAxes(painter, axes, theme());
    for (int runIndex = 0; runIndex < snapshot.runCount(); ++runIndex)
        strokeDecimatedLines(painter, axes.transform.clip(allSeries[runIndex]),
                             theme().runColor(snapshot.scene().runs[runIndex].styleIndex),
                             theme().curveWidth());
    return axes.transform;
}

void ParameterPlot::paintDynamic(QPainter &painter)
{
    const RunSnapshot &snapshot = *session().snapshot();
    for (int i = 0; i < m_transforms.size(); ++i) {
        const PlotTransform &chart = m_transforms[i];
        const auto getCurrentPoint = [&](int runIndex) {
            const int step = session().currentStep(runIndex);
            return PlotPoint{double(step), snapshot.runs[runIndex]->point(step)[m_firstParameter + i]};
        };
        const double x = chart.mapToPixelClamped({session().playback().position(), 0}).x();
        painter.setPen(QPen(theme().muted, theme().thinWidth()));
        painter.drawLine(QLineF(x, chart.area.top(), x, chart.area.bottom()));
        for (int runIndex = 0; runIndex < snapshot.runCount(); ++runIndex) {
            if (const PlotPoint point = getCurrentPoint(runIndex); chart.contains(point))
                theme().paintMarker(painter, snapshot.scene().runs[runIndex].styleIndex,
                                    chart.mapToPixel(point), theme().scaled(4.5), true);
        }
        const int selectedIndex = session().selectedRunIndex();
        const MathBox title = joinBoxes(makeNameBox(objective().variables()[m_firstParameter + i]),
                                        makeTextBox(MathBox::Kind::Relation, "="),
                                        makeNumberBox(getCurrentPoint(selectedIndex).y, 4));
        typesetMath(title, theme().mathFont(15))
            .paint(painter, chart.area.topLeft() - QPointF(0, theme().scaled(6)),
                   theme().runTextColor(snapshot.scene().runs[selectedIndex].styleIndex));
    }
}

DragHandler ParameterPlot::beginDrag(QPointF mousePos)
{
    const auto chart = std::ranges::find_if(
        m_transforms, [&](const PlotTransform &transform) { return transform.area.contains(mousePos); });
    if (chart == m_transforms.end())
        return {};
    return [this, transform = *chart](QPointF to) {
        session().playback().seek(
            std::round(std::clamp(transform.mapFromPixel(to).x, 0.0, transform.region.x.high)));
    };
}

void ParameterPlot::handleClick(QPointF mousePos)
{
    if (const DragHandler seek = beginDrag(mousePos))
        seek(mousePos);
}

bool ParameterPlot::scrollByPages(int pageCount)
{
    const int firstParameter = m_firstParameter + pageCount * m_chartsPerPage;
    if (pageCount == 0 || firstParameter < 0 || firstParameter >= objective().dimension())
        return false;
    m_firstParameter = firstParameter;
    redraw();
    return true;
}

bool ParameterPlot::handleZoom(QPointF /*anchor*/, double xFactor, double /*yFactor*/)
{
    // A touchpad delivers one wheel notch as many small deltas.
    m_accumulatedZoom *= xFactor;
    if (std::max(m_accumulatedZoom, 1 / m_accumulatedZoom) < 0.99 * zoomPerNotch)
        return true;
    return scrollByPages(std::exchange(m_accumulatedZoom, 1) < 1 ? 1 : -1);
}

void ParameterPlot::keyPressEvent(QKeyEvent *event)
{
    const QPointF direction = getArrowDirection(*event);
    if (direction.x() != 0)
        session().playback().stepBy(int(direction.x()));
    else
        event->setAccepted(scrollByPages(int(direction.y())));
}

} // namespace downhill
