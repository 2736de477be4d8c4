// Shows f(x, y) as a shaded surface with the trajectories on it. A drag orbits the camera; a click sets the
// start. A preview is rendered synchronously, and the final image in the background after a debounce.
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"
#include "ui/plots/multistart/multistartview.h"
#include "ui/plots/primitives.h"
#include "ui/plots/surface/surfaceaxes.h"
#include "ui/plots/surface/surfaceprojector.h"
#include "ui/plots/trajectorycache.h"
#include "ui/plots/viewcommands.h"

namespace downhill {
namespace {

HeightField sampleSurface(const Objective &objective, const std::pair<Slice, Bounds2D> &key, double budget,
                          const TaskContext &task)
{
    return sampleHeightField(objective, key.first, key.second, budget, task);
}

class SurfaceLayer : public Layer
{
public:
    explicit SurfaceLayer(LayerContext &layerContext)
        : Layer(layerContext), m_heightField(layerContext, sampleSurface), m_finalImage(layerContext.compute),
          m_trajectories(layerContext), m_multiStart(layerContext, [this](const Scene &scene) {
              return isVisible(scene) && scene.view.multiStart.startCount > 0;
          })
    {
    }

    bool isVisible(const Scene &scene) const override
    {
        return scene.view.plotKind == PlotKind::Surface && scene.start.size() > 1;
    }

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        updateImage(context, getImagePixelRatio(painter));
        if (!m_projector)
            return addNote(context, m_heightField.placeholderText());
        const HeightField &heightField = m_projector->heightField;
        paintSurfaceAxes(painter, context, heightField, m_projector->projection, m_projector->bounds);
        painter.drawImage(QRectF(m_preview->rect()),
                          m_finalImage.isCurrent() ? *m_finalImage.currentValue() : m_preview->image());
        if (context.plotIndex > 0)
            return;
        const QString &name = context.functionName();
        if (heightField.resolution != Contours::Resolution::Resolved)
            addUndersamplingNote(context);
        else if (!std::ranges::contains(heightField.validCells, true))
            addNote(context, Tr::tr("%1 has no finite value here").arg(name));
        const auto [low, high] = heightField.valueRange;
        if (heightField.isClippedAbove)
            addNote(context, Tr::tr("Cut off above %1 = %2").arg(name, formatNumber(high, 3)));
        if (heightField.isClippedBelow)
            addNote(context, Tr::tr("Cut off below %1 = %2").arg(name, formatNumber(low, 3)));
        if (context.slice.base.size() > 2)
            addNote(context, formatSliceNote(context));
        if (!m_wasRotated && !layerContext().isExporting() && !context.state.isPresenting())
            addNote(context, Tr::tr("Drag to turn"));
    }

    void paintDynamic(QPainter &painter, const PaintContext &context) override
    {
        if (!m_projector)
            return;
        if (!layerContext().isPredicting)
            paintRuns(painter, context);
        for (const int runIndex : findRunsWithHandles(context)) {
            const auto projected = projectStart(context, runIndex);
            const bool isLabeled = context.plotIndex == 0 && runIndex == context.primaryRunIndex;
            if (!projected && isLabeled &&
                m_projector->heightField.resolution != Contours::Resolution::Aliased)
                addNote(context, Tr::tr("The start is off the surface"));
            if (!projected)
                continue;
            painter.setOpacity(projected->isOccluded ? 0.45 : 1);
            const double radius = paintStartHandle(painter, context, runIndex, projected->pixel, true);
            painter.setOpacity(1);
            if (isLabeled)
                context.labels.addLabel({projected->isOccluded ? Tr::tr("Start: behind") : Tr::tr("Start"),
                                         context.theme.text, 13},
                                        projected->pixel, {0, -1}, radius + context.theme.scaled(4));
        }
        if (const auto prediction = getPrediction(context)) {
            if (const auto projected = m_projector->projectPoint(*prediction))
                paintPredictionMarker(painter, context, projected->pixel);
        }
    }

    void paintHover(QPainter &painter, const PaintContext &context, QPointF mousePos) override
    {
        if (const auto point = pickPoint(mousePos))
            TextLabel{formatCursorReadout(context, *point), context.theme.text}.paint(
                painter, mousePos, {0.7, 0.7}, context.theme.scaled(18), context.bodyRect, context.theme);
    }

    bool isOverHandle(const PaintContext &context, QPointF mousePos) override
    {
        return hitTestStart(context, mousePos).has_value();
    }

    DragHandler beginDrag(const PaintContext &context, QPointF from) override
    {
        if (const auto runIndex = hitTestStart(context, from))
            return [this, context, runIndex = *runIndex,
                    offset = projectStart(context, *runIndex)->pixel - from](QPointF to) {
                if (const auto point = pickPoint(to + offset))
                    moveStart(session(), context, runIndex, *point);
            };
        if (!context.bodyRect.contains(from))
            return {};
        return [this, camera = context.scene().view.camera, from](QPointF to) {
            constexpr double degreesPerPixel = 0.4;
            orbitCamera(camera, (to - from) * degreesPerPixel, 1);
        };
    }

    bool handleClick(const PaintContext &context, QPointF mousePos) override
    {
        const auto point = pickPoint(mousePos);
        if (point && (layerContext().isPredicting || !hitTestStart(context, mousePos)))
            setStartOrPrediction(context, *point);
        return true;
    }

    bool handleZoom(const PaintContext &context, QPointF, double xFactor, double yFactor) override
    {
        orbitCamera(context.scene().view.camera, {}, xFactor != 1 ? xFactor : yFactor);
        return true;
    }

    bool handleKey(const PaintContext &context, const QKeyEvent &event) override
    {
        constexpr double degreesPerKeyPress = 5;
        const Camera camera = context.scene().view.camera;
        const QPointF direction = getArrowDirection(event);
        if (!direction.isNull() && event.modifiers() & Qt::ShiftModifier)
            orbitCamera(camera, direction * degreesPerKeyPress, 1);
        else if (!direction.isNull())
            stepStart(context, direction, event.modifiers() & Qt::AltModifier);
        else if (const auto factor = getZoomFactor(event))
            orbitCamera(camera, {}, *factor);
        else if (event.key() == Qt::Key_0)
            fitView(session());
        else
            return false;
        return true;
    }

private:
    // All inputs of the rendered image.
    struct RenderKey
    {
        std::shared_ptr<const HeightField> heightField;
        Projection projection;
        QRectF bounds;
        std::tuple<double, Theme::Kind, double> style; // pixel ratio, theme and theme scale
        bool operator==(const RenderKey &) const = default;
    };

    void updateImage(const PaintContext &context, double pixelRatio)
    {
        constexpr int nodeCount = 193 * 193;
        const Theme &theme = context.theme;
        const ViewOptions &view = context.scene().view;
        const double footerHeight = MultiStartView::computeFooterHeight(context);
        const QRectF bounds =
            context.bodyRect.adjusted(theme.px(4), 0, -theme.px(4), -theme.px(4) - footerHeight);
        const QRectF boxArea = bounds.adjusted(theme.px(34), theme.px(2), -theme.px(8), -theme.px(14));
        const double aspect = context.viewport.x.length() / context.viewport.y.length();
        // Beyond these ratios, equal axes would make the floor too narrow.
        const bool keepsAspect = view.equalAxes && aspect > 0.3 && aspect < 3.4;
        const auto heightField =
            m_heightField.get(context.objective(), {context.slice, context.viewport}, nodeCount);
        const Projection projection(view.camera, boxArea, keepsAspect ? aspect : 1);
        if (!m_finalImage.updateKey({heightField, projection, bounds, {pixelRatio, theme.kind, theme.scale}}))
            return;
        m_projector.reset();
        m_preview.reset();
        if (!heightField)
            return m_finalImage.clear();
        using enum SurfaceFramebuffer::RenderQuality;
        m_preview.emplace(*heightField, projection, bounds, 1, Preview, theme);
        m_projector.emplace(*heightField, projection, *m_preview, bounds);
        const auto renderFinalImage = [=](const TaskContext &task) {
            const SurfaceFramebuffer framebuffer(*heightField, projection, bounds, pixelRatio, Final, theme,
                                                 {task.stopToken});
            return CacheLevel<QImage>{framebuffer.image()};
        };
        m_finalImage.start({}, renderFinalImage, Debounce::Always);
    }

    std::optional<PlotPoint> pickPoint(QPointF pixel) const
    {
        return m_projector ? m_projector->pickPoint(pixel) : std::nullopt;
    }

    std::optional<SurfaceProjector::ProjectedPoint> projectStart(const PaintContext &context,
                                                                 int runIndex) const
    {
        return m_projector ? m_projector->projectPoint(getStart(context, runIndex)) : std::nullopt;
    }

    static PlotPoint getStart(const PaintContext &context, int runIndex)
    {
        return projectToPlot(context.slice, context.scene().effectiveStart(runIndex), 0);
    }

    std::optional<PlotPoint> getPrediction(const PaintContext &context) const
    {
        const std::optional<Point> &prediction = layerContext().prediction;
        if (!prediction || prediction->size() != context.slice.base.size())
            return std::nullopt;
        return projectToPlot(context.slice, *prediction, 0);
    }

    void setStartOrPrediction(const PaintContext &context, PlotPoint point)
    {
        if (layerContext().isPredicting)
            layerContext().onPredicted(context.mapToSlice(point));
        else
            moveStart(session(), context, context.primaryRunIndex, point);
    }

    std::optional<int> hitTestStart(const PaintContext &context, QPointF mousePos) const
    {
        std::optional<int> hitIndex;
        for (const int runIndex : findRunsWithHandles(context)) {
            const auto projected = projectStart(context, runIndex);
            if (projected && !projected->isOccluded &&
                QLineF(projected->pixel, mousePos).length() <= context.theme.handleRadius())
                hitIndex = runIndex;
        }
        return hitIndex;
    }

    static void addNote(const PaintContext &context, const QString &text)
    {
        context.labels.addNote({text, context.theme.muted, 11}, context.transform().area.topRight(), 1);
    }

    void paintRuns(QPainter &painter, const PaintContext &context)
    {
        const SurfaceProjector &projector = *m_projector;
        const auto mapToPixel = [&](NormalizedPoint point) {
            const auto projected = projector.projectPoint(point.x, point.y);
            return projected && !projected->isOccluded ? std::optional(projected->pixel) : std::nullopt;
        };
        if (context.scene().view.multiStart.startCount > 0)
            m_multiStart.paint(painter, context, context.viewport, m_preview->rect(), mapToPixel);
        const auto getTrajectory = [&](int runIndex) -> const TrajectoryGeometry & {
            return m_trajectories.getGeometry(context, runIndex, projector.topDownTransform());
        };
        for (const int runIndex : context.computePaintOrder()) {
            const std::vector<QPolygonF> lines =
                projector.paintTrajectory(painter, getTrajectory(runIndex), context.currentPosition(runIndex),
                                          context.styleIndex(runIndex), context.theme);
            for (size_t i = 0; i < std::min<size_t>(lines.size(), maxLabelObstacleSteps); ++i)
                context.labels.addSoftObstacle(lines[i]);
        }
        for (const int runIndex : context.computePaintOrder())
            projector.paintMarker(painter, getTrajectory(runIndex), context.currentPosition(runIndex),
                                  context.styleIndex(runIndex), context.theme);
        addOutcomeNotes(context);
    }

    // The signs make the near side of the box follow the mouse.
    void orbitCamera(Camera camera, QPointF degrees, double factor)
    {
        m_wasRotated = m_wasRotated || !degrees.isNull();
        camera = normalizeCamera(
            {camera.azimuth - degrees.x(), camera.elevation + degrees.y(), camera.zoom * factor});
        session().reportError(
            session().document().setViewport([&](ViewOptions &view) { view.camera = camera; }));
    }

    // Moves the start or the prediction along the data axis closest to the screen `direction`.
    void stepStart(const PaintContext &context, QPointF direction, bool isFineStep)
    {
        const double azimuth = normalizeCamera(context.scene().view.camera).azimuth;
        for (long quarterTurns = std::lround(azimuth / 90) + 4; quarterTurns > 0; --quarterTurns)
            direction = {direction.y(), -direction.x()};
        const PlotTransform topDownTransform{context.transform().area, context.viewport};
        const auto prediction = layerContext().isPredicting ? getPrediction(context) : std::nullopt;
        const PlotPoint from = prediction.value_or(getStart(context, context.primaryRunIndex));
        setStartOrPrediction(context, topDownTransform.stepToGrid(from, direction, isFineStep));
    }

    SamplingCache<std::pair<Slice, Bounds2D>, HeightField> m_heightField;
    std::optional<SurfaceFramebuffer> m_preview;      // also the depth buffer of m_projector
    ProgressiveCache<RenderKey, QImage> m_finalImage; // its key keeps the height field alive
    std::optional<SurfaceProjector> m_projector;      // empty until a height field is available
    TrajectoryCache m_trajectories;
    MultiStartView m_multiStart;
    bool m_wasRotated = false;
};

} // namespace

const LayerFactory createSurfaceLayer = createLayer<SurfaceLayer>;

} // namespace downhill
