// Tints the regions where f is locally convex.
#include "core/base/tr.h"
#include "core/sampling/overlays.h"
#include "ui/plots/contourpainting.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"

namespace downhill {
namespace {

std::vector<QRectF> computeConvexRects(const Objective &objective, const ViewportKey &viewport, double budget,
                                       const TaskContext &task)
{
    const QRectF &area = viewport.transform.area;
    const double maxNodeCount = budget / estimateHessianCost(objective);
    const QSize gridSize = viewport.slice.isPlane()
                               ? computeGridSize(area.size(), maxNodeCount)
                               : QSize(int(std::clamp(maxNodeCount, 2.0, area.width())), 1);
    const ValueGrid grid = sampleConvexity(objective, viewport.slice, viewport.transform.region,
                                           gridSize.width(), gridSize.height(), task);
    return mergeNodeRects(area, grid.columnCount, grid.rowCount,
                          [&](size_t node) { return grid.values[node] >= 0; });
}

class ConvexityLayer : public OverlayLayer<Overlay::Convexity>
{
public:
    using OverlayLayer::OverlayLayer;

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        const QRectF &area = context.area();
        const double nodeCount = context.slice.isPlane() ? 60'000 : area.width();
        const auto rects = m_convexRects.get(context.objective(), {context.slice, context.transform()},
                                             estimateHessianCost(*context.objective()) * nodeCount);
        if (!rects)
            return;
        QColor tint = context.theme.overlay;
        tint.setAlphaF(0.16F);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing, false); // avoids seams between rectangles
        for (const QRectF &rect : *rects)
            painter.fillRect(QRect(rect.topLeft().toPoint(), rect.bottomRight().toPoint() - QPoint(1, 1)),
                             tint);
        painter.restore();

        // The Hessian does not detect kinks or discontinuities, so the note does not claim convexity.
        const QString text =
            rects->empty() ? Tr::tr("Convex nowhere in view") : Tr::tr("Tinted: bends up or is straight");
        if (context.plotIndex == 0)
            context.labels.addNote({text, context.theme.overlay}, area.topRight(), 1);
    }

private:
    SamplingCache<ViewportKey, std::vector<QRectF>> m_convexRects{layerContext(), computeConvexRects};
};

} // namespace

const LayerFactory createConvexityLayer = createLayer<ConvexityLayer>;

} // namespace downhill
