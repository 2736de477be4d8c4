// Accepts and marks a student's prediction of a run's final point.
#include "core/base/tr.h"
#include "ui/plots/layers/layers.h"

namespace downhill {
namespace {

class PredictionLayer : public Layer
{
public:
    using Layer::Layer;

    void paintDynamic(QPainter &painter, const PaintContext &context) override
    {
        const std::optional<PlotPoint> point = getPredictionPoint(context);
        if (!point && layerContext().isPredicting && !layerContext().isExporting() && context.plotIndex == 0)
            context.labels.addNote({Tr::tr("Click where you think it will end"), context.theme.accent, 13},
                                   {context.area().center().x(), context.area().top()}, 1);
        if (point && context.transform().region.x.contains(point->x))
            paintPredictionMarker(painter, context, context.transform().mapToPixelClamped(*point));
    }

    bool handleClick(const PaintContext &context, QPointF mousePos) override
    {
        if (layerContext().isPredicting && context.area().contains(mousePos))
            layerContext().onPredicted(context.mapToSlice(context.transform().mapFromPixelRounded(mousePos)));
        return layerContext().isPredicting;
    }

    bool handleKey(const PaintContext &context, const QKeyEvent &event) override
    {
        if (!layerContext().isPredicting)
            return false;
        const PlotPoint start = context.projectPoint(context.scene().effectiveStart(context.primaryRunIndex));
        const auto to = stepByKey(context, getPredictionPoint(context).value_or(start), event);
        if (to)
            layerContext().onPredicted(context.mapToSlice(*to));
        return to.has_value();
    }

private:
    std::optional<PlotPoint> getPredictionPoint(const PaintContext &context) const
    {
        const std::optional<Point> &point = layerContext().prediction;
        if (!point || point->size() != context.slice.base.size())
            return std::nullopt;
        const bool isOnCurve = !context.slice.isPlane() && isCheapToEvaluate(*context.objective());
        const double value = isOnCurve ? context.objective()->createEvaluator()->evaluateValue(*point) : NAN;
        return context.projectPoint(*point, std::isnan(value) ? context.transform().region.y.interpolate(0.5)
                                                              : value);
    }
};

} // namespace

void paintPredictionMarker(QPainter &painter, const PaintContext &context, QPointF center)
{
    const Theme &theme = context.theme;
    paintCircle(painter, center, theme.scaled(11), QPen(theme.accent, theme.scaled(2)), Qt::NoBrush);
    paintCross(painter, center, theme.scaled(15), QPen(theme.accent, theme.thinWidth()), false);
    context.labels.addLabel({Tr::tr("Your guess"), theme.accent}, center, {0, -1}, theme.scaled(17));
}

const LayerFactory createPredictionLayer = createLayer<PredictionLayer>;

} // namespace downhill
