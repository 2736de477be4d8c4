// Marks the lowest minimum in view and, as overlays, all critical points and kinks.
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/sampling/criticalpoints.h"
#include "core/sampling/overlays.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"

namespace downhill {
namespace {

// Objective evaluations per search.
constexpr double lowestMinimumBudget = 8000;
constexpr double allPointsBudget = 300'000;
constexpr double kinkBudget = 20'000;

// Point counts above which the markers are simplified, as each comment states.
constexpr int maxDefaultMarkerCount = 6; // without the overlay, no lowest minimum is marked
constexpr int maxCircledCount = 8;       // the lowest minima are not circled
constexpr int maxFullSizeCount = 40;     // symbols shrink
constexpr int maxAllKindsCount = 80;     // only minima are marked, unless they are few
constexpr int maxIsolatedKinkCount = 12; // kinks are drawn as a dotted curve

std::vector<PlotPoint> computeKinks(const Objective &objective, const ViewportKey &viewport, double,
                                    const TaskContext &)
{
    const double width = viewport.transform.area.width();
    return findKinks(objective, viewport.slice, viewport.transform.region,
                     int(viewport.slice.isPlane() ? std::clamp(width / 7, 8.0, 90.0) : width));
}

bool isLowestMinimum(const CriticalPoint &point)
{
    return point.kind == OutcomeKind::Minimum && point.isGlobalInView;
}

class CriticalPointLayer : public Layer
{
public:
    using Layer::Layer;

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        if (context.hasOverlay(Overlay::Kinks))
            paintKinks(painter, context);
        // Without the overlay, only the lowest minimum is marked, unless that would reveal an outcome or is
        // slow. The marker is redundant on a curve, and misleading in a slice, which the runs leave.
        const bool showsAll = context.hasOverlay(Overlay::StationaryPoints);
        const bool isSlow = estimateEvaluationBudget(100, *context.objective()) < lowestMinimumBudget;
        if (!showsAll && (context.slice.base.size() != 2 || isSlow || context.state.hidesOutcomes() ||
                          context.state.isQuizActive()))
            return;
        const CriticalPointQuery query{context.slice, context.transform().region, showsAll ? 400 : 8};
        const auto points = m_criticalPoints.get(context.objective(), query,
                                                 showsAll ? allPointsBudget : lowestMinimumBudget);
        if (!points)
            return;
        if (showsAll)
            return paintCriticalPoints(painter, context, *points);

        if (std::ranges::count_if(*points, isLowestMinimum) > maxDefaultMarkerCount)
            return;
        for (const CriticalPoint &point : *points) {
            if (isLowestMinimum(point))
                paintSymbol(painter, context.transform().mapToPixel(point.position), point.kind, context, 1);
        }
    }

private:
    static void paintSymbol(QPainter &painter, QPointF position, OutcomeKind kind,
                            const PaintContext &context, double scale)
    {
        const Theme &theme = context.theme;
        const QPen pen(theme.text, theme.scaled(1.4), Qt::SolidLine, Qt::FlatCap);
        const double radius = theme.scaled(6 * scale);
        context.labels.addSoftObstacle(
            QRectF(position - QPointF(radius, radius), position + QPointF(radius, radius)));
        if (kind != OutcomeKind::Maximum)
            return paintCross(painter, position, radius, pen, kind == OutcomeKind::Saddle);
        painter.setPen(pen);
        painter.setBrush(Qt::NoBrush);
        painter.drawPolygon(QPolygonF{position + QPointF(0, -0.9) * radius,
                                      position + QPointF(0.8, 0.55) * radius,
                                      position + QPointF(-0.8, 0.55) * radius});
    }

    // If the points are dense, only the first of each kind is labeled.
    static void paintCriticalPoints(QPainter &painter, const PaintContext &context,
                                    const std::vector<CriticalPoint> &points)
    {
        const Theme &theme = context.theme;
        const PlotTransform &transform = context.transform();
        const QRectF &area = transform.area;
        const double areaPerLabel = std::pow(theme.scaled(130), 2);
        const bool isSparse = double(points.size()) <= area.width() * area.height() / areaPerLabel;
        const bool hasManyLowest = std::ranges::count_if(points, isLowestMinimum) > maxCircledCount;
        const bool isDense = points.size() > maxAllKindsCount &&
                             std::ranges::count(points, OutcomeKind::Minimum, &CriticalPoint::kind) > 8;
        const QString note = isDense ? Tr::tr("So many that only minima are marked")
                                     : Tr::tr("No minimum, maximum or saddle found");
        if (context.plotIndex == 0 && (isDense || points.empty()))
            context.labels.addNote({note, theme.muted, 11}, area.bottomLeft(), -1);
        std::vector<std::pair<QPointF, const CriticalPoint *>> marked;
        for (const CriticalPoint &point : points) {
            const QPointF position = transform.mapToPixel(point.position);
            const auto isNear = [&](const auto &other) {
                return (other.first - position).manhattanLength() < theme.scaled(9);
            };
            if (!transform.contains(point.position) || (isDense && point.kind != OutcomeKind::Minimum) ||
                std::ranges::any_of(marked, isNear))
                continue;
            marked.emplace_back(position, &point);
            paintSymbol(painter, position, point.kind, context,
                        points.size() > maxFullSizeCount || hasManyLowest ? 0.7 : 1);
            if (isLowestMinimum(point) && !hasManyLowest) {
                painter.setBrush(Qt::NoBrush);
                painter.drawEllipse(position, theme.scaled(8), theme.scaled(8));
            }
        }
        std::set<QString> labeledNames;
        std::ranges::reverse(marked); // gives the lowest point the highest label priority
        for (const auto &[position, point] : marked) {
            const bool isLowest = isLowestMinimum(*point);
            QString name = isLowest ? Tr::tr("Lowest in view") : outcomeName(point->kind);
            if (context.slice.base.size() > 2)
                name = Tr::tr("%1, in this slice").arg(name);
            if ((labeledNames.insert(name).second && (isLowest || !isDense)) || isSparse)
                context.labels.addLabel({name, theme.text, 11}, position,
                                        {0, point->kind == OutcomeKind::Maximum ? -1.0 : 1.0},
                                        theme.scaled(10));
        }
    }

    void paintKinks(QPainter &painter, const PaintContext &context)
    {
        const auto kinks = m_kinks.get(context.objective(), {context.slice, context.transform()}, kinkBudget);
        if (!kinks)
            return;
        const Theme &theme = context.theme;
        const PlotTransform &transform = context.transform();
        const QColor color = theme.overlay;
        const bool isKinkCurve = context.slice.isPlane() && kinks->size() > maxIsolatedKinkCount;
        const double radius = theme.scaled(isKinkCurve ? 1.5 : 6);
        painter.setPen(isKinkCurve ? QPen(Qt::NoPen) : QPen(color, theme.scaled(2)));
        painter.setBrush(isKinkCurve ? QBrush(color) : QBrush());
        std::vector<QPointF> kinkPixels;
        for (const PlotPoint kink : *kinks) {
            if (transform.contains(kink))
                painter.drawEllipse(kinkPixels.emplace_back(transform.mapToPixel(kink)), radius, radius);
        }
        const QString note = context.objective()->symbolicForm()
                                 ? Tr::tr("No kinks in view")
                                 : Tr::tr("Kinks are not looked for in a fit");
        if (!kinkPixels.empty())
            context.labels.addLabel({Tr::tr("Kink"), color}, kinkPixels[kinkPixels.size() / 5], {0.8, 0.6},
                                    theme.scaled(9));
        else if (context.plotIndex == 0)
            context.labels.addNote({note, color}, {transform.area.center().x(), transform.area.bottom()}, -1);
    }

    SamplingCache<CriticalPointQuery, std::vector<CriticalPoint>> m_criticalPoints{
        layerContext(), findCriticalPoints, SamplingPriority::Secondary};
    SamplingCache<ViewportKey, std::vector<PlotPoint>> m_kinks{layerContext(), computeKinks};
};

} // namespace

const LayerFactory createCriticalPointLayer = createLayer<CriticalPointLayer>;

} // namespace downhill
