// One plot widget of the plot grid. It delegates painting and input to the layers.
#pragma once

#include "ui/plots/plot.h"
#include "ui/plots/plotgridrenderer.h"

namespace downhill {

class ObjectivePlot : public Plot
{
    Q_OBJECT

public:
    ObjectivePlot(PlotGridRenderer &renderer, int plotIndex, QWidget *parent);

    PaintContext createContext() const;
    void updateAccessibleDescription();

protected:
    void paintStatic(QPainter &painter) override;
    void paintDynamic(QPainter &painter) override;
    void paintHover(QPainter &painter, QPointF mousePos) override;
    DragHandler beginDrag(QPointF mousePos) override;
    void handleClick(QPointF mousePos) override;
    void endDrag() override;
    Qt::CursorShape getCursorShape(QPointF mousePos) override;
    bool handleZoom(QPointF anchor, double xFactor, double yFactor) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    // Calls the Layer member `handler` from the top layer down, and returns the first result that is true.
    template <typename Handler, typename... Arguments>
    auto dispatchToLayers(Handler handler, const Arguments &...arguments);

    PlotGridRenderer &m_renderer;
    int m_plotIndex;
};

} // namespace downhill
