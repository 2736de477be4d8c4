// The graphs of f(x) and f′(x).
#include "core/base/tr.h"
#include "ui/plots/curvepainting.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"

namespace downhill {
namespace {

class CurveLayer : public Layer
{
public:
    using Layer::Layer;

    bool isVisible(const Scene &scene) const override { return scene.start.size() == 1; }

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        const PlotTransform &transform = context.transform();
        const QRectF &area = transform.area;
        CurveQuery query{context.slice, transform.region, int(area.width()), int(area.height())};
        const double targetBudget = 20 * area.width();
        paintGridLines(painter, context.axes, context.theme);
        if (const auto curve = m_curve.get(context.objective(), query, targetBudget)) {
            paintCurve(painter, transform, *curve, context.theme);
            for (const QPolygonF &line : computeCurvePolylines(transform, *curve))
                context.labels.addSoftObstacle(line);
        }
        if (!context.hasOverlay(Overlay::Derivative))
            return;

        query.isDerivative = true;
        const auto derivative = m_derivative.get(context.objective(), query, targetBudget);
        const std::vector<QPolygonF> lines =
            derivative ? computeCurvePolylines(transform, *derivative) : std::vector<QPolygonF>();
        const QColor color = context.theme.overlay;
        strokeLines(painter, lines, color, context.theme.scaled(1.25));
        for (const QPolygonF &line : lines)
            context.labels.addSoftObstacle(line);
        const QString name = context.functionName() + "′";
        const auto longest = std::ranges::max_element(lines, {}, &QPolygonF::size);
        if (!lines.empty())
            context.labels.addLabel({name, color, 14}, longest->at(longest->size() * 3 / 4), {-1, 0},
                                    context.theme.scaled(8));
        else if (derivative)
            context.labels.addNote({Tr::tr("%1 is out of view").arg(name), color}, area.topRight(), 1);
    }

private:
    SamplingCache<CurveQuery, Curve> m_curve{layerContext(), sampleCurve};
    SamplingCache<CurveQuery, Curve> m_derivative{layerContext(), sampleCurve};
};

} // namespace

const LayerFactory createCurveLayer = createLayer<CurveLayer>;

} // namespace downhill
