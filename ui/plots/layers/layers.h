// The factories of the plot grid's layers, and what layers share. Each class is private to its source file.
#pragma once

#include "ui/plots/layer.h"
#include "ui/plots/primitives.h"

namespace downhill {

using LayerFactory = std::unique_ptr<Layer> (*)(LayerContext &);

template <typename ConcreteLayer>
std::unique_ptr<Layer> createLayer(LayerContext &layerContext)
{
    return std::make_unique<ConcreteLayer>(layerContext);
}

extern const LayerFactory createNavigationLayer, createContourLayer, createCurveLayer, createConvexityLayer,
    createGradientFieldLayer, createAxesLayer, createCriticalPointLayer, createTrajectoryLayer,
    createStartLayer, createStepLayer, createChordLayer, createPredictionLayer, createBasinLayer,
    createMultiStartLayer, createSurfaceLayer;

// A layer that is visible in 2-D plots while `overlay` is enabled.
template <Overlay overlay>
class OverlayLayer : public Layer
{
public:
    using Layer::Layer;

    bool isVisible(const Scene &scene) const override
    {
        return Layer::isVisible(scene) && scene.view.overlays.contains(overlay);
    }
};

// One run per distinct start, the primary run last.
std::vector<int> findRunsWithHandles(const PaintContext &context);
// Returns the handle's radius.
double paintStartHandle(QPainter &painter, const PaintContext &context, int runIndex, QPointF center,
                        bool isInView);
void paintPredictionMarker(QPainter &painter, const PaintContext &context, QPointF center);
void addOutcomeNotes(const PaintContext &context);    // if the run cards omit the outcomes
QString formatSliceNote(const PaintContext &context); // empty for fewer than three variables
void addUndersamplingNote(const PaintContext &context);
// "x = 1,  y = 2,  f = 5", wrapped if too wide.
QString formatCursorReadout(const PaintContext &context, PlotPoint point);

// The grid point to which an arrow key moves `from`; Alt takes a finer step. Returns nullopt for any other
// key, and with Shift, which pans.
inline std::optional<PlotPoint> stepByKey(const PaintContext &context, PlotPoint from, const QKeyEvent &event)
{
    const QPointF direction = getArrowDirection(event);
    if (direction.isNull() || event.modifiers() & Qt::ShiftModifier)
        return std::nullopt;
    return context.transform().stepToGrid(from, direction, event.modifiers() & Qt::AltModifier);
}

// The cache key of most layer data, together with the objective.
struct ViewportKey
{
    Slice slice;
    PlotTransform transform;
    bool operator==(const ViewportKey &) const = default;
};

// Whether the objective can be evaluated at a few points during painting.
inline bool isCheapToEvaluate(const Objective &objective)
{
    return estimateEvaluationBudget(2, objective) >= 1;
}

} // namespace downhill
