// Draws the next step at its true length, as the sum of its momentum and gradient terms, with any trial
// points.
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"

#include <ranges>

namespace downhill {
namespace {

class StepLayer : public OverlayLayer<Overlay::StepArrows>
{
public:
    using OverlayLayer::OverlayLayer;

    bool isVisible(const Scene &scene) const override
    {
        return OverlayLayer::isVisible(scene) && !layerContext().isPredicting;
    }

    void paintDynamic(QPainter &painter, const PaintContext &context) override
    {
        for (const int runIndex : context.runIndices) {
            const Run &run = context.run(runIndex);
            const int n = int(context.currentPosition(runIndex));
            const PlotPoint position = context.projectPoint(run.point(n), run.value(n));
            if (!context.snapshot.isComplete[runIndex] || n == run.lastStep() ||
                !context.transform().contains(position))
                continue;
            if (const auto trace = getStepTrace(context, runIndex, n)) {
                paintTrials(painter, context, *trace, runIndex == context.primaryRunIndex);
                paintArrows(painter, context, position, *trace, runIndex);
            }
        }
    }

private:
    // An expensive step is traced in the background, and only for the selected run.
    std::shared_ptr<const StepTrace> getStepTrace(const PaintContext &context, int runIndex, int n)
    {
        const RunPtr &run = context.snapshot.runs[runIndex];
        const OptimizerPtr &optimizer = context.snapshot.compiledScene.optimizers[runIndex];
        const bool isInline =
            layerContext().isExporting() || optimizer->estimateStepCost() < frameBudgetMs * singleRunOpsPerMs;
        auto &cache = m_traces.getCache(context, runIndex);
        if (!isInline && runIndex != context.state.selectedRunIndex()) {
            cache.clear();
        } else if (cache.updateKey({run, n})) {
            const auto traceStep = [optimizer, run, n](const TaskContext &) {
                return CacheLevel<StepTrace>{optimizer->traceStep(*run, n)};
            };
            cache.start(isInline ? traceStep({}) : CacheLevel<StepTrace>(), traceStep, Debounce::Never);
        }
        return cache.currentValue();
    }

    static void paintTrials(QPainter &painter, const PaintContext &context, const StepTrace &trace,
                            bool isLabeled)
    {
        const Theme &theme = context.theme;
        std::vector<QPointF> labeledPixels;
        for (const auto &[i, trial] : std::views::enumerate(trace.trials)) {
            const PlotPoint point = context.projectPoint(trial.point, trial.value);
            if (!context.transform().contains(point))
                continue;
            const QPointF position = context.transform().mapToPixel(point);
            paintCircle(painter, position, theme.scaled(3.5), QPen(theme.text, theme.scaled(1.25)),
                        theme.card);
            const auto isNear = [&](QPointF other) {
                return (other - position).manhattanLength() < theme.scaled(44);
            };
            if (isLabeled && std::ranges::none_of(labeledPixels, isNear)) {
                context.labels.addLabel({Tr::tr("try %1").arg(i + 1), theme.muted, 11}, position, {0.7, 0.7},
                                        theme.scaled(5));
                labeledPixels.push_back(position);
            }
        }
    }

    static void paintArrows(QPainter &painter, const PaintContext &context, PlotPoint position,
                            const StepTrace &trace, int runIndex)
    {
        const PlotTransform &transform = context.transform();
        const Theme &theme = context.theme;
        const bool isPlane = context.slice.isPlane();
        const bool isLabeled = runIndex == context.primaryRunIndex;
        const auto addDisplacement = [&](PlotPoint from, const Point &displacement) {
            const PlotPoint delta = context.projectPoint(displacement);
            return PlotPoint{from.x + delta.x, from.y + delta.y};
        };
        // For one variable the three arrows are collinear, so each gets its own `row`. In a plane, labels go
        // outside the triangle.
        const auto paintComponent = [&](PlotPoint from, PlotPoint to, PlotPoint oppositeVertex, int row,
                                        const TextLabel &label, Qt::PenStyle style = Qt::SolidLine) {
            const double yOffset = isPlane ? 0
                                           : row * theme.scaled(26) / transform.area.height() *
                                                 transform.region.y.length() *
                                                 (position.y > transform.region.y.interpolate(0.7) ? -1 : 1);
            const auto line = transform.clip({from.x, from.y + yOffset}, {to.x, to.y + yOffset});
            if (!line)
                return;
            paintArrow(painter, *line, label.color, theme.scaled(2), style);
            context.labels.addSoftObstacle(*line);
            if (!isLabeled || line->length() < theme.scaled(10))
                return;
            QPointF side = isPlane ? QPointF(line->dy(), -line->dx()) / line->length() : QPointF(0, -1);
            const QPointF inward = transform.mapToPixelClamped(oppositeVertex) - line->center();
            if (isPlane && QPointF::dotProduct(side, inward) > 0)
                side = -side;
            context.labels.addLabel(label, line->center(), side, theme.scaled(4));
        };

        const PlotPoint end = addDisplacement(position, trace.step);
        const bool hasMomentum = norm(trace.momentumTerm) > 0;
        const PlotPoint middle = hasMomentum ? addDisplacement(position, trace.momentumTerm) : position;
        if (hasMomentum) {
            paintComponent(position, middle, end, 2, {Tr::tr("carried"), theme.overlay, 11}, Qt::DotLine);
            paintComponent(middle, end, position, 1, {Tr::tr("from the gradient"), theme.text, 11});
        }
        const QColor runColor = theme.runTextColor(context.styleIndex(runIndex));
        paintComponent(position, end, middle, 0, {Tr::tr("step"), runColor, 11});

        // An adaptive or searched step need not be parallel to −∇f, so that direction is drawn too.
        if (isPlane && !hasMomentum && !trace.effectiveGradient.empty()) {
            const QPointF descentDirection =
                -transform.mapDirection(context.projectPoint(trace.effectiveGradient));
            const QPointF stepDirection = transform.mapDirection(context.projectPoint(trace.step));
            constexpr double minParallelCosine = 0.999;
            const QPointF tip = transform.mapToPixel(position) + descentDirection * theme.scaled(56);
            if (QPointF::dotProduct(descentDirection, stepDirection) < minParallelCosine)
                paintComponent(position, transform.mapFromPixel(tip), end, 0,
                               {Tr::tr("steepest way"), theme.text, 11});
        }
        if (isLabeled)
            addRateNote(context, trace);
    }

    static void addRateNote(const PaintContext &context, const StepTrace &trace)
    {
        QStringList rates;
        for (const int d : {context.slice.xIndex, context.slice.yIndex}) {
            if (d >= 0 && d < trace.effectiveRates.size())
                rates << Tr::tr("%1 along %2")
                             .arg(formatNumber(trace.effectiveRates[d], 3), context.variableName(d));
        }
        if (rates.isEmpty() && !trace.trials.empty())
            rates << formatNumber(trace.learningRate, 3);
        const QRectF &area = context.area();
        if (!rates.isEmpty())
            context.labels.addNote({Tr::tr("Rate: %1").arg(rates.join(", ")), context.theme.text, 11},
                                   {area.center().x(), area.bottom()}, -1);
    }

    PerRunCaches<std::pair<RunPtr, int>, StepTrace> m_traces{layerContext()}; // keyed by the run and the step
};

} // namespace

const LayerFactory createStepLayer = createLayer<StepLayer>;

} // namespace downhill
