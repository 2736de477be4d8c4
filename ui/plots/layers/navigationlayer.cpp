// Mouse and keyboard panning and zooming of a 2-D plot.
#include "ui/plots/layers/layers.h"
#include "ui/plots/viewcommands.h"

namespace downhill {
namespace {

class NavigationLayer : public Layer
{
public:
    using Layer::Layer;

    DragHandler beginDrag(const PaintContext &context, QPointF from) override
    {
        if (!context.bodyRect.contains(from))
            return {};
        return [this, transform = context.transform(), view = context.viewport, from](QPointF to) {
            layerContext().isPanning = true;
            setViewport(session(), transform.panViewport(view, to - from));
        };
    }

    bool handleZoom(const PaintContext &context, QPointF anchor, double xFactor, double yFactor) override
    {
        const QRectF &area = context.area();
        if (context.slice.isPlane() && context.scene().view.equalAxes)
            xFactor = yFactor = xFactor != 1 ? xFactor : yFactor;
        else if (anchor.x() < area.left()) // over an axis's tick labels, zoom only that axis
            xFactor = 1;
        else if (anchor.y() > area.bottom())
            yFactor = 1;
        anchor = {anchor.x() < area.left() ? area.center().x() : anchor.x(),
                  anchor.y() > area.bottom() ? area.center().y() : anchor.y()};
        setViewport(session(), context.transform().zoomViewport(context.viewport, anchor, xFactor, yFactor));
        return true;
    }

    bool handleKey(const PaintContext &context, const QKeyEvent &event) override
    {
        const QRectF &area = context.area();
        const QPointF panOffset = -getArrowDirection(event) * area.height() / 10;
        if (!panOffset.isNull() && event.modifiers() & Qt::ShiftModifier)
            setViewport(session(), context.transform().panViewport(context.viewport, panOffset));
        else if (const auto factor = getZoomFactor(event))
            handleZoom(context, area.center(), *factor, *factor);
        else if (event.key() == Qt::Key_0)
            fitView(session());
        else
            return false;
        return true;
    }
};

} // namespace

const LayerFactory createNavigationLayer = createLayer<NavigationLayer>;

} // namespace downhill
