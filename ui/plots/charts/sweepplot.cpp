#include "ui/plots/charts/sweepplot.h"

#include "core/base/numberformat.h"
#include "ui/plots/primitives.h"
#include "ui/widgets/sessionbinding.h"

namespace downhill {
namespace {

// Replaces all runs with three copies of the selected run, one for each of `rates`.
void replaceRunsWithRates(Session &session, const std::array<double, 3> &rates)
{
    const RunOptions prototype = session.scene().runs[session.selectedRunIndex()];
    const auto replaceRuns = [&](Scene &scene) {
        scene.start = prototype.start.value_or(scene.start);
        scene.runs.assign(rates.size(), prototype);
        for (int i = 0; i < rates.size(); ++i) {
            scene.runs[i].learningRate = rates[i];
            scene.runs[i].styleIndex = i;
            scene.runs[i].start.reset();
        }
        scene.view.layout = PlotLayout::SideBySide;
    };
    const Expected<> result = session.document().edit(SweepPlot::tr("set up three rates"), replaceRuns);
    if (!result)
        return session.reportError(result);
    session.selectRun(1); // the best rate
    session.playback().restart();
}

} // namespace

SweepPlot::SweepPlot(Session &session)
    : Plot(session), m_painter(session, {&session.jobManager(), [this] { onResultUpdated(); }})
{
    setAccessibleName(
        tr("Chart against rate. The left and right arrow keys change the selected run's rate."));
    setMinimumHeight(120);
    bindToSession(session, *this, Change::Scene | Change::Runs | Change::Selection, [this, &session] {
        const ObjectivePtr &objective = session.snapshot()->compiledScene.objective;
        if (std::exchange(m_objective, objective) != objective) {
            m_zoomRange.reset();
            m_hasExampleRatesRequest = false;
        }
        redraw();
    });
}

void SweepPlot::showChart(RateChart chart)
{
    m_painter.setChart(chart);
    m_zoomRange.reset();
    redraw();
}

void SweepPlot::hideEvent(QHideEvent *)
{
    m_painter.clear();
    m_hasExampleRatesRequest = false;
    redraw();
}

void SweepPlot::requestExampleRates()
{
    if (session().isQuizActive())
        return;
    m_hasExampleRatesRequest = true;
    if (m_painter.cache().isCanceled())
        m_painter.cache().clear();
    onResultUpdated(); // the analysis may have finished already
}

void SweepPlot::onResultUpdated()
{
    redraw();
    if (!m_hasExampleRatesRequest)
        return;
    RateAnalysisCache &cache = m_painter.cache();
    const auto result = cache.requestAnalysis();
    m_hasExampleRatesRequest = !cache.isFinished() && !cache.isCanceled();
    if (!cache.isFinished())
        return;
    if (const auto rates = selectExampleRates(*result))
        replaceRunsWithRates(session(), *rates);
    else
        emit session().statusMessageRequested(tr("No rate leads to a minimum from this start."));
}

void SweepPlot::paintStatic(QPainter &painter)
{
    painter.fillRect(rect(), theme().card);
    if (session().isQuizActive()) {
        m_painter.clear();
        const TextLabel label{tr("Predict first, then reveal."), theme().muted, 14};
        label.paint(painter, rect().center(), {}, 0, rect(), theme());
    } else {
        m_painter.paintStatic(painter, rect().adjusted(0, 0, -theme().px(10), 0), m_zoomRange);
    }
    setAccessibleDescription(m_painter.description());
}

void SweepPlot::paintDynamic(QPainter &painter)
{
    m_painter.paintDynamic(painter);
    if (analysis() && session().isOutOfDate())
        paintOutOfDate(painter, transform().area, theme());
}

void SweepPlot::paintHover(QPainter &painter, QPointF mousePos)
{
    if (analysis() && transform().area.contains(mousePos))
        TextLabel{m_painter.formatCursorReadout(mousePos, mapXToRate(mousePos.x())), theme().text}.paint(
            painter, mousePos, {0.7, -0.7}, theme().scaled(10), rect(), theme());
}

bool SweepPlot::handleZoom(QPointF anchor, double xFactor, double)
{
    if (!analysis())
        return false;
    const Interval logRange = transform().zoomViewport(transform().region, anchor, xFactor, 1).x;
    const Interval rates{std::max(std::pow(10, logRange.low), analysis()->range.low),
                         std::min(std::pow(10, logRange.high), analysis()->range.high)};
    if (rates.high > rates.low * (1 + 1e-6))
        m_zoomRange = rates;
    // Zooming out fully restores the automatic range, which is narrower for the bifurcation diagram.
    if (chart() != RateChart::Bifurcation &&
        rates.high / rates.low > 0.999 * analysis()->range.high / analysis()->range.low)
        m_zoomRange.reset();
    redraw();
    return true;
}

std::optional<int> SweepPlot::hitTestHandle(QPointF mousePos) const
{
    std::optional<int> hitIndex;
    double minDistance = theme().scaled(13);
    for (int runIndex = 0; analysis() && runIndex < session().snapshot()->runCount(); ++runIndex) {
        const double pixelDistance = QLineF(mousePos, handlePosition(runIndex)).length() -
                                     (runIndex == session().selectedRunIndex() ? 1 : 0);
        if (pixelDistance < minDistance) {
            minDistance = pixelDistance;
            hitIndex = runIndex;
        }
    }
    return hitIndex;
}

Qt::CursorShape SweepPlot::getCursorShape(QPointF mousePos)
{
    if (hitTestHandle(mousePos))
        return Qt::OpenHandCursor;
    return transform().area.contains(mousePos) ? Qt::CrossCursor : Qt::ArrowCursor;
}

// Rounds to one pixel's precision. Except on the momentum chart, snaps to a nearby best rate or stability
// limit.
double SweepPlot::mapXToRate(double x) const
{
    const QRectF &area = transform().area;
    const double exactRate =
        std::pow(10, transform().mapFromPixel({std::clamp(x, area.left() + 1, area.right() - 1), 0}).x);
    const double decadesPerPixel = transform().region.x.length() / area.width();
    const int digits = std::clamp(int(1.2 - std::log10(decadesPerPixel * 2.3)), 2, 15); // 2.3 ≈ ln 10
    double rate = roundToSignificantDigits(exactRate, digits);
    double minDistance = chart() == RateChart::Momentum ? 0 : theme().scaled(6);
    for (const std::optional<double> &snapRate : {analysis()->bestRate, analysis()->stabilityLimit}) {
        const double pixelDistance =
            snapRate ? std::abs(std::log10(*snapRate / exactRate)) / decadesPerPixel : INFINITY;
        if (pixelDistance < minDistance) {
            minDistance = pixelDistance;
            rate = *snapRate;
        }
    }
    return rate;
}

void SweepPlot::setRate(int runIndex, double rate, std::optional<double> beta)
{
    constexpr double maxBeta = 0.999;
    const auto momentum = findMomentum(session().scene().runs[runIndex]);
    const auto applyRate = [&](Scene &scene) {
        scene.runs[runIndex].learningRate = rate;
        if (beta && momentum)
            scene.runs[runIndex].hyperparameters[momentum->name] =
                std::clamp(std::round(*beta * 1000) / 1000, 0.0, maxBeta);
    };
    session().edit(tr("change rate"), applyRate, "rate handle");
}

void SweepPlot::moveHandle(int runIndex, QPointF to)
{
    if (!analysis() || runIndex >= session().snapshot()->runCount())
        return;
    const double beta = std::round(transform().mapFromPixel(to).y * 100) / 100;
    setRate(runIndex, mapXToRate(to.x()),
            chart() == RateChart::Momentum ? std::optional(beta) : std::nullopt);
}

DragHandler SweepPlot::beginDrag(QPointF mousePos)
{
    const std::optional<int> handleIndex = hitTestHandle(mousePos);
    if (!handleIndex && !transform().area.contains(mousePos))
        return {};
    const QPointF offset = handleIndex ? handlePosition(*handleIndex) - mousePos : QPointF();
    const int runIndex = handleIndex.value_or(session().selectedRunIndex());
    session().selectRun(runIndex);
    return [this, runIndex, offset](QPointF to) { moveHandle(runIndex, to + offset); };
}

void SweepPlot::handleClick(QPointF mousePos)
{
    if (!hitTestHandle(mousePos) && transform().area.contains(mousePos))
        moveHandle(session().selectedRunIndex(), mousePos);
}

// Moves by a fixed fraction of the axis, stopping at the best rate or the stability limit.
void SweepPlot::stepRate(int direction, bool isFineStep)
{
    const double from = session().scene().runs[session().selectedRunIndex()].learningRate;
    const double decades = transform().region.x.length() / (isFineStep ? 400 : 50);
    double to = roundToSignificantDigits(from * std::pow(10, direction * decades),
                                         std::clamp(int(1.7 - std::log10(decades)), 2, 15));
    for (const std::optional<double> &snapRate : {analysis()->bestRate, analysis()->stabilityLimit}) {
        if (snapRate && direction * (*snapRate - from) > 0 && direction * (to - *snapRate) > 0)
            to = *snapRate;
    }
    setRate(session().selectedRunIndex(), to);
}

void SweepPlot::keyPressEvent(QKeyEvent *event)
{
    const QPointF direction = getArrowDirection(*event);
    const int runIndex = session().selectedRunIndex();
    const RunOptions options = session().scene().runs[runIndex];
    const bool isFineStep = event->modifiers() & Qt::AltModifier;
    if (!analysis())
        return event->ignore();
    if (direction.x() != 0)
        stepRate(int(direction.x()), isFineStep);
    else if (direction.y() != 0 && chart() == RateChart::Momentum)
        setRate(runIndex, options.learningRate,
                findMomentum(options)->value - direction.y() * (isFineStep ? 0.002 : 0.02));
    else if (direction.y() != 0)
        session().selectRun(runIndex + int(direction.y()));
    else if (const auto factor = getZoomFactor(*event))
        handleZoom(handlePosition(runIndex), *factor, 1);
    else if (event->key() == Qt::Key_0)
        showChart(chart());
    else
        event->ignore();
}

} // namespace downhill
