#include "ui/plots/fit/modelpainter.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/fit/fitmodel.h"
#include "core/objective/formulaobjective.h"
#include "core/scene/fittedmodel.h"
#include "ui/plots/fit/datapainting.h"
#include "ui/plots/primitives.h"
#include "ui/typesetting/typesetter.h"

#include <cmath>

namespace downhill {
namespace {

constexpr int maxSampleMarkerCount = 300; // more residual lines or mini-batch markers would hide the points

} // namespace

void ModelPainter::paint(QPainter &painter, const QRectF &bounds, double playhead)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    paintCard(painter, bounds, theme());
    paintStatic(painter, bounds.adjusted(theme().px(6), theme().px(8), -theme().px(16), -theme().px(4)));
    paintDynamic(painter, playhead);
    painter.restore();
}

void ModelPainter::paintStatic(QPainter &painter, const QRectF &bounds)
{
    m_equationRect = bounds.adjusted(theme().px(10), 0, 0, 0);
    m_equationRect.setHeight(computeEquationHeight());

    const DataSet *data = samples().data();
    m_target = data ? nullptr : createFormulaObjective(*samples().target);
    const Bounds2D region = m_viewport ? *m_viewport : computeFitBounds(samples(), m_target.get());
    m_axes =
        layOutAxes(bounds.adjusted(0, m_equationRect.height() + theme().px(4), 0, 0), region, false, theme());
    const QRectF &area = transform().area;
    if (!data) { // shade what lies outside the fit's interval
        QRectF leftRect = area;
        QRectF rightRect = area;
        leftRect.setRight(transform().mapToPixelClamped({samples().xRange.low, 0}).x());
        rightRect.setLeft(transform().mapToPixelClamped({samples().xRange.high, 0}).x());
        for (const QRectF &rect : {leftRect, rightRect})
            painter.fillRect(rect, blendColors(theme().card, theme().track, 0.6));
    }
    paintGridLines(painter, m_axes, theme());
    paintAxes(painter, m_axes, theme());
    if (data)
        paintDataPoints(painter, transform(), *data, theme());
    else
        paintTarget(painter, transform(), *m_target, theme());

    const QRectF labelRect =
        area.adjusted(theme().scaled(7), theme().scaled(3), theme().scaled(-7), theme().scaled(-3));
    const auto paintAxisName = [&](const QString &name, Qt::Alignment alignment) {
        painter.setFont(name.size() == 1 ? theme().mathFont(16, true) : theme().font(13));
        painter.drawText(labelRect, int(alignment) | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(name, Qt::ElideRight, int(labelRect.width() / 2)));
    };
    painter.setPen(theme().muted);
    paintAxisName(data ? data->xName : "x", Qt::AlignRight | Qt::AlignBottom);
    paintAxisName(data ? data->yName : toPlainText(samples().target->syntax), Qt::AlignLeft | Qt::AlignTop);
}

// Independent of the parameter values, so that the layout is stable during playback.
double ModelPainter::computeEquationHeight() const
{
    const bool showsStandardization = fit().model()->isStandardized && !fit().model()->isLinear;
    const double estimatedWidth = theme().scaled(50 + 95 * fit().dimension());
    const bool needsTwoLines = showsStandardization || estimatedWidth > m_equationRect.width();
    return theme().px(needsTwoLines ? 52 : 30);
}

void ModelPainter::paintDynamic(QPainter &painter, double playhead)
{
    const int selectedIndex = m_state.selectedRunIndex();
    const QColor color = theme().runColor(styleIndex(selectedIndex));
    const auto createCurve = [&](int runIndex) {
        return createModelCurve(fit(), interpolateParameters(runIndex, playhead));
    };
    const ObjectivePtr selectedCurve = createCurve(selectedIndex);
    if (m_target)
        paintResidualArea(painter, *selectedCurve, color);
    else
        paintResiduals(painter, *selectedCurve, color);
    for (int runIndex = 0; runIndex < m_state.snapshot()->runCount(); ++runIndex) {
        if (runIndex != selectedIndex)
            paintModel(painter, *createCurve(runIndex), runIndex);
    }
    paintModel(painter, *selectedCurve, selectedIndex);
    paintBatch(painter, playhead);
    paintEquation(painter, playhead);
}

// Interpolates linearly between steps, like the marker on the objective plot.
Point ModelPainter::interpolateParameters(int runIndex, double playhead) const
{
    const Run &run = *m_state.snapshot()->runs[runIndex];
    const double position = clampPlayhead(run, playhead);
    const PointView from = run.point(int(position));
    const PointView to = run.point(int(std::ceil(position)));
    return position > int(position) && isFinite(to)
               ? addScaled(from, position - int(position), addScaled(to, -1, from))
               : Point(from.begin(), from.end());
}

void ModelPainter::paintResiduals(QPainter &painter, const Objective &curve, const QColor &color) const
{
    const DataSet &data = *samples().points;
    const size_t stride = (data.x.size() + maxSampleMarkerCount - 1) / maxSampleMarkerCount;
    std::vector<double> xs;
    for (size_t row = 0; row < data.x.size(); row += stride)
        xs.push_back(data.x[row]);
    const std::vector<double> ys = evaluateCurve(curve, xs);
    std::vector<QLineF> lines;
    for (size_t i = 0; i < xs.size(); ++i) {
        // Start at the edge of the data point, which is painted in the static layer.
        const auto line = transform().clip({xs[i], data.y[i * stride]}, {xs[i], ys[i]});
        if (const double dotRadius = theme().scaled(3.5); line && line->length() > dotRadius)
            lines.emplace_back(line->pointAt(dotRadius / line->length()), line->p2());
    }
    strokeSegments(painter, lines, blendColors(theme().card, color, 0.6), theme().thinWidth());
    if (stride > 1)
        TextLabel{Tr::tr("Residuals of 1 point in %1").arg(formatCount(qint64(stride))), theme().muted}.paint(
            painter, transform().area.bottomLeft(), {}, 0, transform().area, theme());
}

void ModelPainter::paintResidualArea(QPainter &painter, const Objective &curve, QColor color) const
{
    const Interval visibleRange{std::max(samples().xRange.low, transform().region.x.low),
                                std::min(samples().xRange.high, transform().region.x.high)};
    if (!(visibleRange.length() > 0))
        return;
    const std::vector<double> xs = makeLinspace(visibleRange, 2 + int(transform().area.width() / 3));
    const std::vector<double> modelYs = evaluateCurve(curve, xs);
    const std::vector<double> targetYs = evaluateCurve(*m_target, xs);
    color.setAlphaF(0.16F);
    painter.save();
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.setRenderHint(QPainter::Antialiasing, false); // the curves cover its edges
    QPolygonF modelEdge;
    QPolygonF targetEdge;
    for (size_t i = 0; i <= xs.size(); ++i) {
        if (i < xs.size() && !std::isnan(modelYs[i]) && !std::isnan(targetYs[i])) {
            modelEdge << transform().mapToPixelClamped({xs[i], modelYs[i]});
            targetEdge.prepend(transform().mapToPixelClamped({xs[i], targetYs[i]}));
        } else {
            painter.drawPolygon(std::exchange(modelEdge, {}) << std::exchange(targetEdge, {}));
        }
    }
    painter.restore();
}

void ModelPainter::paintBatch(QPainter &painter, double playhead)
{
    const int runIndex = m_state.selectedRunIndex();
    const RunOptions &options = m_state.scene().runs[runIndex];
    const int batchCount = computeStepsPerEpoch(fit().sampleCount(), options.batchSize);
    const int step = int(clampPlayhead(*m_state.snapshot()->runs[runIndex], playhead));
    if (batchCount == 1)
        return;
    const DataSet &data = *samples().points;
    const std::span<const int> rows =
        m_batchSampler.sampleIndices(fit().sampleCount(), {options.batchSize, options.seed, step});
    painter.setPen(QPen(theme().runColor(options.styleIndex), theme().scaled(2)));
    painter.setBrush(Qt::NoBrush);
    for (const int row : rows.first(std::min<size_t>(rows.size(), maxSampleMarkerCount))) {
        if (const PlotPoint point{data.x[row], data.y[row]}; transform().contains(point))
            painter.drawEllipse(transform().mapToPixel(point), theme().scaled(7.5), theme().scaled(7.5));
    }
    const QString textTemplate = rows.size() > maxSampleMarkerCount
                                     ? Tr::tr("Epoch %1, batch %2 of %3 (%4 of it ringed)")
                                           .replace("%4", formatCount(maxSampleMarkerCount))
                                     : Tr::tr("Epoch %1, batch %2 of %3");
    const QString text = textTemplate.arg(formatCount(step / batchCount + 1),
                                          formatCount(step % batchCount + 1), formatCount(batchCount));
    TextLabel{text, theme().runTextColor(options.styleIndex)}.paint(painter, transform().area.topRight(), {},
                                                                    0, transform().area, theme());
}

void ModelPainter::paintModel(QPainter &painter, const Objective &curve, int runIndex) const
{
    const QColor color = theme().runColor(styleIndex(runIndex));
    strokeLines(painter, buildCurvePolylines(curve, transform()), color, theme().pathWidth());

    // Each run's marker has a distinct x. An arrow points toward a curve that is outside the viewport there.
    const double x =
        transform().region.x.interpolate(0.2 + 0.6 * (runIndex + 0.5) / m_state.snapshot()->runCount());
    const PlotPoint point{x, curve.createEvaluator()->evaluateValue(Point{x})};
    if (std::isnan(point.y))
        return;
    QPointF markerPosition = transform().mapToPixelClamped(point);
    if (!transform().contains(point)) {
        const QPointF outward(0, point.y > transform().region.y.high ? -1 : 1);
        paintArrowHead(painter, markerPosition, outward, color, theme().scaled(11));
        markerPosition -= outward * theme().scaled(18);
    }
    theme().paintMarker(painter, styleIndex(runIndex), markerPosition, theme().scaled(5.5), true);
}

MathBox ModelPainter::buildEquation(double playhead) const
{
    using enum MathBox::Kind;
    const Point parameters = interpolateParameters(m_state.selectedRunIndex(), std::floor(playhead));
    const QString &name = fit().model()->formula.name;
    return joinBoxes(fit().sampleLoss()->kind == Loss::Logistic ? makeTextBox(Upright, Tr::tr("logit"))
                                                                : makeNameBox(name == "f" ? "yhat" : name),
                     makeTextBox(Relation, "="),
                     isFinite(parameters) ? layOutSyntax(buildFittedModel(fit(), parameters))
                                          : makeTextBox(Upright, formatNumber(NAN)));
}

void ModelPainter::paintEquation(QPainter &painter, double playhead) const
{
    const MathBox equation = buildEquation(playhead);
    const QRectF availableRect = m_equationRect.adjusted(theme().scaled(20), 0, 0, 0);
    for (const double fontSize : {17, 15, 13, 11}) {
        const MathLayout layout =
            typesetWrappedMath(equation, theme().mathFont(fontSize), availableRect.width(), false);
        if (layout.height() > availableRect.height() || layout.width > availableRect.width() + 1)
            continue;
        const double baseline =
            availableRect.top() +
            std::max(layout.ascent, std::min(theme().scaled(20), availableRect.height() - layout.descent));
        theme().paintMarker(painter, styleIndex(m_state.selectedRunIndex()),
                            {m_equationRect.left() + theme().scaled(6), baseline - theme().scaled(5)},
                            theme().scaled(5.5));
        layout.paint(painter, {availableRect.left(), baseline}, theme().text);
        return;
    }
    painter.setPen(theme().muted);
    painter.setFont(theme().smallFont());
    painter.drawText(m_equationRect, Qt::AlignVCenter, Tr::tr("The model is too long to write here."));
}

} // namespace downhill
