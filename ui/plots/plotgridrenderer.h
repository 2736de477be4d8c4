// Paints the plot grid, on screen and in exports. It needs no window:
//
// PlotGridRenderer(state).paint(painter, QRectF(0, 0, 1200, 500), playhead);
//
// Reuse one instance for all frames of an animation, so that the objective is sampled once.
#pragma once

#include "core/scene/viewport.h"
#include "ui/plots/layer.h"

namespace downhill {

class PlotGridRenderer
{
public:
    explicit PlotGridRenderer(LayerContext layerContext);
    explicit PlotGridRenderer(const ViewState &state, const TaskContext &exportTask = {}); // for an export
    Q_DISABLE_COPY_MOVE(PlotGridRenderer)

    // Paints every plot, but not the background between the cards.
    void paint(QPainter &painter, const QRectF &bounds, double playhead);

    // Returns equal-sized card rectangles, in the grid that maximizes the plot size.
    std::vector<QRect> computeLayout(QSize size) const;
    int plotCount() const { return countPlots(m_layerContext.state.scene()); }

    // The result references the state's snapshot: it is valid until the next edit, or while that snapshot
    // is retained.
    PaintContext createContext(int plotIndex, QSizeF size, double playhead);

    void paintStatic(QPainter &painter, const PaintContext &context);
    void paintDynamic(QPainter &painter, const PaintContext &context);
    std::vector<Layer *> visibleLayers() const; // bottom to top
    LayerContext &layerContext() { return m_layerContext; }

private:
    LayerContext m_layerContext;
    Layers m_layers;
    Theme m_theme;
    ViewportCache m_viewportCache;
    std::map<int, LabelPlacer> m_staticLabels; // by plot index; painted with the dynamic labels, on top

    std::tuple<QRectF, Bounds2D, bool, double> m_axesKey; // the arguments of layOutAxes()
    Axes m_axes;
};

} // namespace downhill
