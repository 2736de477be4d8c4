#include "ui/plots/charts/losspainter.h"

#include "core/base/tr.h"
#include "core/fit/minibatchsampler.h"
#include "ui/plots/decimation.h"
#include "ui/plots/primitives.h"

#include <cmath>
#include <ranges>

namespace downhill {

LossAxis LossPainter::axis() const
{
    const LossAxis requested = m_state.scene().view.lossAxis;
    const bool hasSamples = m_state.snapshot()->compiledScene.objective->sampleCount() > 0;
    return requested == LossAxis::Epochs && !hasSamples ? LossAxis::Steps : requested;
}

QString LossPainter::title(LossAxis axis)
{
    return std::array{Tr::tr("Loss by step"), Tr::tr("Loss by gradients used"), Tr::tr("Loss by values used"),
                      Tr::tr("Loss by epoch")}[size_t(axis)];
}

double LossPainter::computeX(int runIndex, double position) const
{
    const LossAxis xAxis = axis();
    if (xAxis == LossAxis::Steps)
        return position;
    if (xAxis == LossAxis::Epochs)
        return position / computeStepsPerEpoch(m_state.snapshot()->compiledScene.objective->sampleCount(),
                                               m_state.scene().runs[runIndex].batchSize);
    const auto countEvaluations = [&](double step) {
        const Run::EvaluationCounts counts = getRun(runIndex).evaluations(int(step));
        return double(xAxis == LossAxis::GradientEvaluations ? counts.gradientCount : counts.valueCount);
    };
    return std::lerp(countEvaluations(std::floor(position)), countEvaluations(std::ceil(position)),
                     position - std::floor(position));
}

PlotPoint LossPainter::interpolatePoint(int runIndex, double position) const
{
    const Run &run = getRun(runIndex);
    const double fraction = position - std::floor(position);
    const double before = m_scale.mapValue(run.value(int(position)));
    const double after = fraction > 0 ? m_scale.mapValue(run.value(int(position) + 1)) : before;
    return {computeX(runIndex, position),
            std::isfinite(after - before) ? std::lerp(before, after, fraction) : before};
}

std::vector<int> LossPainter::selectVisibleSteps(int runIndex, double playhead)
{
    const RunPtr &run = m_state.snapshot()->runs[runIndex];
    m_decimatedRuns.resize(m_state.snapshot()->runCount());
    const int valueColumn = run->recordWidth - run->dimension - 1;
    if (m_decimatedRuns[runIndex].run != run)
        m_decimatedRuns[runIndex] = {run, decimateMinMax(*run, valueColumn)};
    std::vector<int> steps = m_decimatedRuns[runIndex].steps;
    if (m_state.hidesOutcomes() && playhead < run->lastStep()) {
        std::erase_if(steps, [&](int step) { return step >= int(playhead); });
        steps.push_back(int(playhead));
    }
    return steps;
}

void LossPainter::chooseScale(const std::vector<std::vector<int>> &steps)
{
    // Divergent runs extend the range by a limited amount, or they would flatten the other runs.
    Interval boundedRange{HUGE_VAL, -HUGE_VAL};
    Interval fullRange = boundedRange;
    double minMagnitude = HUGE_VAL;
    bool hasBoundedRun = false;
    for (const auto &[run, runSteps] : std::views::zip(m_state.snapshot()->runs, steps)) {
        const OutcomeKind kind = run->outcome.kind;
        const bool isBounded = kind != OutcomeKind::Diverged && kind != OutcomeKind::Unbounded;
        hasBoundedRun |= isBounded;
        for (const int step : runSteps) {
            const double value = run->value(step);
            if (!std::isfinite(value))
                continue;
            fullRange = {std::min(fullRange.low, value), std::max(fullRange.high, value)};
            if (isBounded || step <= 1)
                boundedRange = {std::min(boundedRange.low, value), std::max(boundedRange.high, value)};
            // Unless the run ends at 0, ignore intermediate values: a zero crossing would add decades.
            if (value != 0 && (step == 0 || step == runSteps.back() || run->value(runSteps.back()) == 0))
                minMagnitude = std::min(minMagnitude, std::abs(value));
        }
    }
    const bool isLog = m_state.scene().view.logLoss;
    if (fullRange.length() < 0) {
        fullRange = {0, 1};
    } else if (hasBoundedRun && boundedRange.length() > 0) {
        // Four decades on a logarithmic axis, or two in each direction on a symlog axis.
        const double maxExtension = boundedRange.length() * (isLog ? (fullRange.low >= 0 ? 1e4 : 1e2) : 0.5);
        fullRange = {std::max(fullRange.low, boundedRange.low - maxExtension),
                     std::min(fullRange.high, boundedRange.high + maxExtension)};
    }
    m_scale = LossScale(isLog, fullRange, std::isfinite(minMagnitude) ? minMagnitude : fullRange.length());
}

void LossPainter::paintStatic(QPainter &painter, const QRectF &bounds, double playhead)
{
    const int runCount = m_state.snapshot()->runCount();
    const Theme &theme = m_state.theme();
    std::vector<std::vector<int>> steps;
    double maxX = 0;
    for (int runIndex = 0; runIndex < runCount; ++runIndex) {
        steps.push_back(selectVisibleSteps(runIndex, playhead));
        maxX = std::max(maxX, computeX(runIndex, getRun(runIndex).lastStep()));
    }
    chooseScale(steps);

    m_axes.y = m_scale.computeTicks(bounds.height() - theme.scaled(22), theme);
    PlotTransform &transform = m_axes.transform;
    transform = {computePlotArea(bounds, m_axes.y, theme), {{0, maxX > 0 ? maxX : 1}, m_scale.range()}};
    m_axes.x = computeLinearTicks(transform.region.x, transform.area.width() * 0.75, Qt::Horizontal, theme,
                                  axis() != LossAxis::Epochs);
    paintGridLines(painter, {transform, {}, m_axes.y}, theme);
    paintAxes(painter, m_axes, theme);

    for (int offset = 1; offset <= runCount; ++offset) {
        const int runIndex = (m_state.selectedRunIndex() + offset) % runCount; // the selected run last
        std::vector<PlotPoint> points;
        for (const int step : steps[runIndex])
            points.push_back(interpolatePoint(runIndex, step));
        if (m_state.hidesOutcomes() && playhead < getRun(runIndex).lastStep())
            points.push_back(interpolatePoint(runIndex, playhead));
        const QColor color = theme.runColor(m_state.scene().runs[runIndex].styleIndex);
        const std::vector<QPolygonF> lines = transform.clip(points);
        strokeDecimatedLines(painter, lines, color, theme.pathWidth() * 0.9);
        // An arrowhead marks where a run leaves the chart.
        if (!lines.empty() && !transform.contains(points.back()) && !std::isnan(points.back().y)) {
            const QLineF unit = QLineF(*(lines.back().end() - 2), lines.back().last()).unitVector();
            paintArrowHead(painter, lines.back().last(), unit.p2() - unit.p1(), color, theme.scaled(10));
        }
    }
    if (maxX == 0 && axis() != LossAxis::Steps)
        TextLabel{Tr::tr("These runs use none"), theme.muted}.paint(painter, transform.area.center(), {}, 0,
                                                                    transform.area, theme);
}

void LossPainter::paintDynamic(QPainter &painter, double playhead) const
{
    const Theme &theme = m_state.theme();
    const PlotTransform &transform = m_axes.transform;
    if (axis() == LossAxis::Steps) {
        const double x = transform.mapToPixelClamped({playhead, 0}).x();
        painter.setPen(QPen(theme.muted, theme.thinWidth()));
        painter.drawLine(QLineF(x, transform.area.top(), x, transform.area.bottom()));
    }
    for (int runIndex = 0; runIndex < m_state.snapshot()->runCount(); ++runIndex) {
        const Run &run = getRun(runIndex);
        const PlotPoint point = interpolatePoint(runIndex, clampPlayhead(run, playhead));
        const int styleIndex = m_state.scene().runs[runIndex].styleIndex;
        if (transform.contains(point)) {
            theme.paintMarker(painter, styleIndex, transform.mapToPixel(point), theme.scaled(4.75), true);
        } else if (std::isnan(point.y) && run.outcome.kind == OutcomeKind::Undefined) {
            // As on a curve plot, use the previous step's y.
            const double y = run.lastStep() > 0 ? interpolatePoint(runIndex, run.lastStep() - 1).y
                                                : transform.region.y.interpolate(0.5);
            paintUndefinedCross(painter, transform.mapToPixelClamped({point.x, y}),
                                theme.runColor(styleIndex), 0.65, theme);
        }
    }
}

double LossPainter::mapToPlayhead(QPointF pixel) const
{
    const double targetX = std::clamp(transform().mapFromPixel(pixel).x, 0.0, transform().region.x.high);
    if (axis() == LossAxis::Steps)
        return std::round(targetX);
    const int runIndex = m_state.selectedRunIndex();
    const auto steps = std::views::iota(0, getRun(runIndex).lastStep());
    const auto isLeftOfTarget = [&](int step) { return computeX(runIndex, step + 0.5) < targetX; };
    return double(std::ranges::partition_point(steps, isLeftOfTarget) - steps.begin());
}

void LossPainter::paint(QPainter &painter, const QRectF &bounds, double playhead)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    paintStatic(painter, paintTitledCard(painter, bounds, title(axis()), m_state.theme()), playhead);
    paintDynamic(painter, playhead);
    painter.restore();
}

} // namespace downhill
