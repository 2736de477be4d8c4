// The layers of the plot grid: the objective, overlays, trajectories and start handles. All plots have the
// same size, so one instance of each layer serves them all and shares its cached data.
// To add a plot kind or overlay, derive from Layer and register it in layers/layers.cpp.
#pragma once

#include "ui/jobs/progressivecache.h"
#include "ui/model/session.h"
#include "ui/plots/axes.h"
#include "ui/plots/labelplacer.h"
#include "ui/plots/plotinput.h"

namespace downhill {

// The state of one plot in one frame. Pixel coordinates are relative to its card.
struct PaintContext
{
    const ViewState &state;
    const RunSnapshot &snapshot;
    const Theme &theme; // scaled to the card
    Slice slice;
    Bounds2D viewport; // the minimum visible range; equal axes widen transform().region
    QRectF bodyRect;   // the card below its title
    Axes axes;         // within bodyRect
    int plotIndex = 0;
    std::vector<int> runIndices; // one run, or all in the overlay layout
    int primaryRunIndex = 0;     // the run that is labeled
    double playhead = 0;
    mutable LabelPlacer labels; // painted last

    const PlotTransform &transform() const { return axes.transform; }
    const Scene &scene() const { return snapshot.scene(); }
    const ObjectivePtr &objective() const { return snapshot.compiledScene.objective; }
    const QRectF &area() const { return axes.transform.area; }
    const Run &run(int runIndex) const { return *snapshot.runs[runIndex]; }
    int styleIndex(int runIndex) const { return scene().runs[runIndex].styleIndex; }
    const QString &functionName() const { return snapshot.compiledScene.formula->name; }
    bool isCompact() const { return isCompactArea(area(), theme); }
    bool hasOverlay(Overlay overlay) const { return scene().view.overlays.contains(overlay); }
    // The playhead, a fractional step index, clamped to the run's last step.
    double currentPosition(int runIndex) const { return clampPlayhead(run(runIndex), playhead); }
    std::vector<int> computePaintOrder() const // the primary run last
    {
        std::vector<int> order = runIndices;
        std::ranges::stable_partition(order, [this](int runIndex) { return runIndex != primaryRunIndex; });
        return order;
    }
    PlotPoint projectPoint(PointView point, double f = 0) const { return projectToPlot(slice, point, f); }
    Point mapToSlice(PlotPoint point) const { return slice.makePoint(point.x, point.y); }
    QString variableName(int coordinate) const { return objective()->variables().value(coordinate); }
};

inline int countPlots(const Scene &scene)
{
    return scene.view.layout == PlotLayout::Overlay ? 1 : int(scene.runs.size());
}

// State shared by the layers of a plot grid.
struct LayerContext
{
    const ViewState &state;
    ComputeContext compute;                      // its onUpdate repaints every plot
    std::function<void()> redrawDynamic = [] {}; // repaints only what Layer::paintDynamic() shows

    Session *session = nullptr; // for input handlers; null in an export

    // Called when the view options or the list of runs change, so that a hidden layer can drop its data.
    std::vector<std::function<void()>> viewChangeHandlers;

    bool isPanning = false;

    // While a lesson asks for a run's final point, trajectories are hidden and a click sets the prediction.
    bool isPredicting = false;
    std::optional<Point> prediction;
    std::function<void(const Point &)> onPredicted = [](const Point &) {};

    void redraw() const { compute.onUpdate(); }
    bool isExporting() const { return compute.isExporting(); } // an export shows no hints
};

class Layer
{
public:
    explicit Layer(LayerContext &layerContext) : m_layerContext(layerContext) {}
    virtual ~Layer() = default;

    // An invisible layer neither paints nor receives input. By default a layer is visible in every 2-D plot.
    virtual bool isVisible(const Scene &scene) const { return scene.view.plotKind != PlotKind::Surface; }

    // Space to reserve around the axes, as for a legend. The context has its bodyRect but no axes yet.
    virtual QMarginsF margins(const PaintContext &) const { return {}; }

    // paintStatic() runs when the objective, view, theme or size changes, and when the runs change if
    // staticDependsOnRuns(). paintDynamic() also runs whenever the runs or the playhead change.
    virtual bool staticDependsOnRuns() const { return false; }
    virtual void paintStatic(QPainter &, const PaintContext &) {}
    virtual void paintDynamic(QPainter &, const PaintContext &) {}
    virtual void paintHover(QPainter &, const PaintContext &, QPointF /*mousePos*/) {}

    // Input is dispatched from the top layer down until one accepts it. See Plot for the parameters.
    virtual DragHandler beginDrag(const PaintContext &, QPointF) { return {}; }
    virtual bool isOverHandle(const PaintContext &, QPointF) { return false; }
    virtual bool handleClick(const PaintContext &, QPointF) { return false; }
    virtual bool handleZoom(const PaintContext &, QPointF, double, double) { return false; }
    virtual bool handleKey(const PaintContext &, const QKeyEvent &) { return false; }

protected:
    LayerContext &layerContext() const { return m_layerContext; }
    Session &session() const { return *m_layerContext.session; } // in input handlers only

private:
    LayerContext &m_layerContext;
};

using Layers = std::vector<std::unique_ptr<Layer>>;

// In bottom-to-top order.
Layers createLayers(LayerContext &layerContext);

} // namespace downhill
