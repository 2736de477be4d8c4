// The gradient field as a quiver plot. Arrow length increases with the gradient norm.
#include "core/sampling/overlays.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"

namespace downhill {
namespace {

constexpr double arrowSpacing = 34; // pixels
constexpr double maxArrowCount = 900;

std::vector<QLineF> computeFieldArrows(const Objective &objective, const ViewportKey &viewport, double budget,
                                       const TaskContext &task)
{
    const PlotTransform &transform = viewport.transform;
    const QRectF &area = transform.area;
    const double cellSize = std::max(arrowSpacing, std::sqrt(area.width() * area.height() / budget));
    const std::vector<GradientSample> field = sampleGradientField(
        objective, viewport.slice, transform.region, std::max(1, int(area.width() / cellSize)),
        std::max(1, int(area.height() / cellSize)), task);
    if (field.empty())
        return {};
    std::vector<double> norms;
    norms.reserve(field.size());
    for (const auto &[position, gradient] : field)
        norms.push_back(std::hypot(gradient.x, gradient.y));
    std::ranges::sort(norms);
    const double referenceNorm = norms[norms.size() * 9 / 10]; // 90th percentile; the maximum may be a pole

    std::vector<QLineF> arrows;
    for (const auto &[position, gradient] : field) {
        const double fraction = std::min(1.0, std::sqrt(std::hypot(gradient.x, gradient.y) / referenceNorm));
        const QPointF halfArrow = transform.mapDirection(gradient) * cellSize * (0.12 + 0.28 * fraction);
        QPointF center = transform.mapToPixel(position);
        if (!viewport.slice.isPlane()) // the arrows lie along the x axis
            center.setY(area.bottom() - arrowSpacing);
        if (!halfArrow.isNull())
            arrows.emplace_back(center - halfArrow, center + halfArrow);
    }
    return arrows;
}

class GradientFieldLayer : public OverlayLayer<Overlay::GradientField>
{
public:
    using OverlayLayer::OverlayLayer;

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        const auto arrows =
            m_arrows.get(context.objective(), {context.slice, context.transform()}, maxArrowCount);
        if (!arrows)
            return;
        const QColor color = blendColors(context.theme.contour, context.theme.muted, 0.7);
        for (const QLineF &arrow : *arrows)
            paintArrow(painter, arrow, color, context.theme.scaled(1.2));
    }

private:
    SamplingCache<ViewportKey, std::vector<QLineF>> m_arrows{layerContext(), computeFieldArrows};
};

} // namespace

const LayerFactory createGradientFieldLayer = createLayer<GradientFieldLayer>;

} // namespace downhill
