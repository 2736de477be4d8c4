// The trajectories up to the playhead, each with its tangent or gradient.
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/optimizer/method.h"
#include "ui/plots/layers/layers.h"
#include "ui/plots/runtitles.h"
#include "ui/plots/trajectorycache.h"

namespace downhill {
namespace {

class TrajectoryLayer : public Layer
{
public:
    using Layer::Layer;

    bool isVisible(const Scene &scene) const override
    {
        return Layer::isVisible(scene) && !layerContext().isPredicting;
    }

    void paintDynamic(QPainter &painter, const PaintContext &context) override
    {
        const Theme &theme = context.theme;
        const std::vector<int> paintOrder = context.computePaintOrder();
        for (const int runIndex : paintOrder) {
            const auto &trajectory = m_trajectories.getGeometry(context, runIndex, context.transform());
            trajectory.paint(painter, context.currentPosition(runIndex), context.styleIndex(runIndex), theme);
            // Future steps are obstacles too, so that labels do not move during playback.
            context.labels.addSoftObstacle(trajectory.segmentsUpTo(maxLabelObstacleSteps));
        }
        if (!context.hasOverlay(Overlay::StepArrows)) {
            for (const int runIndex : paintOrder)
                paintDerivative(painter, context, runIndex);
        }
        for (const int runIndex : paintOrder) {
            const auto &trajectory = m_trajectories.getGeometry(context, runIndex, context.transform());
            trajectory.paintMarker(painter, context.currentPosition(runIndex), context.styleIndex(runIndex),
                                   theme);
            context.labels.addHardObstacle(
                trajectory.computeMarkerRect(context.currentPosition(runIndex), theme));
        }
        addOutcomeNotes(context);
    }

private:
    // Drawn at the last iterate reached, where it was evaluated, even while the marker is between steps.
    static void paintDerivative(QPainter &painter, const PaintContext &context, int runIndex)
    {
        if (isDerivativeFree(context.scene().runs[runIndex]))
            return;
        const Run &run = context.run(runIndex);
        const int n = int(context.currentPosition(runIndex));
        const PlotPoint position = context.projectPoint(run.point(n), run.value(n));
        if (!context.transform().contains(position) || !std::isfinite(run.value(n)) ||
            !isFinite(run.gradient(n)))
            return;
        if (!context.slice.isPlane())
            paintTangent(painter, context, position, run.gradient(n)[0], runIndex == context.primaryRunIndex);
        else if (n < run.lastStep() || !isConverged(run.outcome.kind))
            paintGradient(painter, context, position, run, n, runIndex == context.primaryRunIndex);
    }

    static void paintTangent(QPainter &painter, const PaintContext &context, PlotPoint position, double slope,
                             bool isLabeled)
    {
        const PlotTransform &transform = context.transform();
        const Theme &theme = context.theme;
        const QPointF center = transform.mapToPixel(position);
        const QPointF direction = transform.mapDirection({1, slope});
        const QPointF halfTangent = direction * std::min(theme.scaled(70), transform.area.width() / 5);
        painter.setPen(QPen(theme.text, theme.scaled(1.4), Qt::DashLine, Qt::FlatCap));
        if (const auto line = transform.clip(transform.mapFromPixel(center - halfTangent),
                                             transform.mapFromPixel(center + halfTangent))) {
            painter.drawLine(*line);
            context.labels.addSoftObstacle(*line);
        }
        if (isLabeled)
            context.labels.addLabel(
                {Tr::tr("slope %1").arg((slope > 0 ? "+" : "") + formatNumber(slope, 3)), theme.text}, center,
                {-direction.y(), direction.x()}, theme.scaled(16));
    }

    // The arrow scales with the fourth root of the relative gradient norm, so that it stays visible.
    static void paintGradient(QPainter &painter, const PaintContext &context, PlotPoint position,
                              const Run &run, int n, bool isLabeled)
    {
        const PlotTransform &transform = context.transform();
        const Theme &theme = context.theme;
        const QPointF direction = transform.mapDirection(context.projectPoint(run.gradient(n)));
        const double fraction = std::pow(norm(run.gradient(n)) / norm(run.gradient(0)), 0.25);
        constexpr double minFraction = 0.03; // a relative gradient norm of about 1e-6
        if (direction.isNull() || !(fraction > minFraction))
            return;
        const double length =
            std::min(theme.scaled(20 + 28 * std::min(fraction, 1.2)), transform.area.width() / 4);
        const QPointF tip = transform.mapToPixel(position) + direction * length;
        const auto line = transform.clip(position, transform.mapFromPixel(tip));
        paintArrow(painter, *line, theme.text, theme.scaled(1.6));
        context.labels.addSoftObstacle(*line);
        if (isLabeled && line->length() > theme.scaled(20) && !context.isCompact())
            context.labels.addLabel(
                {"∇" + context.functionName(), theme.text, 11}, line->p2() - direction * theme.scaled(8),
                QPointF(-direction.y(), direction.x()) * (direction.x() > 0 ? -1 : 1), theme.scaled(6));
    }

    TrajectoryCache m_trajectories{layerContext()};
};

} // namespace

void addOutcomeNotes(const PaintContext &context)
{
    if (!context.state.isPresenting() || context.snapshot.runCount() <= maxOutcomesOnCards)
        return;
    for (const int runIndex : context.runIndices) {
        const Run &run = context.run(runIndex);
        const QColor color = context.theme.runTextColor(context.styleIndex(runIndex));
        const QString prefix =
            context.runIndices.size() > 1 ? formatRunTitle(context.scene(), runIndex) + ": " : QString();
        if (context.playhead >= run.lastStep())
            context.labels.addNote({prefix + formatHeadline(run), color, 13}, context.area().topRight(), 1);
    }
}

const LayerFactory createTrajectoryLayer = createLayer<TrajectoryLayer>;

} // namespace downhill
