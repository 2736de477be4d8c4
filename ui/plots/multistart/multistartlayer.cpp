// The multi-start overlay of curve and contour plots.
#include "ui/plots/layers/layers.h"
#include "ui/plots/multistart/multistartview.h"

namespace downhill {
namespace {

class MultiStartLayer : public Layer
{
public:
    explicit MultiStartLayer(LayerContext &layerContext)
        : Layer(layerContext), m_view(layerContext, [this](const Scene &scene) { return isVisible(scene); })
    {
    }

    bool isVisible(const Scene &scene) const override
    {
        return Layer::isVisible(scene) && scene.view.multiStart.startCount > 0 &&
               !layerContext().isPredicting;
    }

    QMarginsF margins(const PaintContext &context) const override
    {
        return {0, 0, 0, MultiStartView::computeFooterHeight(context)};
    }

    void paintDynamic(QPainter &painter, const PaintContext &context) override
    {
        const QRectF &area = context.transform().area;
        const auto mapToPixel = [&](NormalizedPoint point) -> std::optional<QPointF> {
            if (!(point.x >= 0 && point.x <= 1 && point.y >= 0 && point.y <= 1))
                return std::nullopt;
            return QPointF(area.left() + point.x * area.width(), area.bottom() - point.y * area.height());
        };
        m_view.paint(painter, context, context.transform().region, area, mapToPixel);
    }

private:
    MultiStartView m_view;
};

} // namespace

const LayerFactory createMultiStartLayer = createLayer<MultiStartLayer>;

} // namespace downhill
