// The start point's handle, moved by dragging, clicking or the arrow keys.
#include "core/base/tr.h"
#include "ui/plots/layers/layers.h"
#include "ui/plots/viewcommands.h"

namespace downhill {
namespace {

class StartLayer : public Layer
{
public:
    using Layer::Layer;

    void paintDynamic(QPainter &painter, const PaintContext &context) override
    {
        const Theme &theme = context.theme;
        for (const int runIndex : findRunsWithHandles(context)) {
            const bool hasOwnStart = context.scene().runs[runIndex].start.has_value();
            const QPointF center = getHandlePosition(context, runIndex);
            const bool isInView = context.transform().contains(getStartPoint(context, runIndex));
            const double radius = paintStartHandle(painter, context, runIndex, center, isInView);
            if (context.plotIndex == 0 && (runIndex == context.primaryRunIndex || !hasOwnStart))
                context.labels.addLabel({getLabelText(context, runIndex), theme.text, 13}, center,
                                        chooseLabelDirection(context, runIndex), radius + theme.scaled(4));
        }
    }

    bool isOverHandle(const PaintContext &context, QPointF mousePos) override
    {
        return hitTestHandle(context, mousePos).has_value();
    }

    DragHandler beginDrag(const PaintContext &context, QPointF mousePos) override
    {
        const std::optional<int> runIndex = hitTestHandle(context, mousePos);
        if (!runIndex)
            return {};
        const QPointF offset = getHandlePosition(context, *runIndex) - mousePos;
        return [=, this](QPointF to) { moveStartToPixel(context, *runIndex, to + offset); };
    }

    bool handleClick(const PaintContext &context, QPointF mousePos) override
    {
        if (hitTestHandle(context, mousePos))
            return true;
        if (context.scene().view.plotKind == PlotKind::Basins)
            return false; // the basin layer handles this click, and snaps to the cell's center
        if (context.area().contains(mousePos))
            moveStartToPixel(context, context.primaryRunIndex, mousePos);
        return true;
    }

    bool handleKey(const PaintContext &context, const QKeyEvent &event) override
    {
        const auto to = stepByKey(context, getStartPoint(context, context.primaryRunIndex), event);
        if (!to || (!context.slice.isPlane() && getArrowDirection(event).x() == 0))
            return false;
        m_hasMoved = true;
        moveStart(session(), context, context.primaryRunIndex, *to);
        return true;
    }

private:
    static PlotPoint getStartPoint(const PaintContext &context, int runIndex)
    {
        const double value = context.run(runIndex).value(0);
        return context.projectPoint(context.scene().effectiveStart(runIndex),
                                    std::isnan(value) ? context.transform().region.y.interpolate(0.5)
                                                      : value);
    }

    static QPointF getHandlePosition(const PaintContext &context, int runIndex)
    {
        return context.transform().mapToPixelClamped(getStartPoint(context, runIndex));
    }

    // The start is locked while a prediction is pending.
    std::optional<int> hitTestHandle(const PaintContext &context, QPointF mousePos) const
    {
        if (layerContext().isPredicting)
            return std::nullopt;
        std::optional<int> hitIndex;
        for (const int runIndex : findRunsWithHandles(context)) {
            if (QLineF(mousePos, getHandlePosition(context, runIndex)).length() <=
                context.theme.handleRadius() + context.theme.scaled(4))
                hitIndex = runIndex;
        }
        return hitIndex;
    }

    QString getLabelText(const PaintContext &context, int runIndex) const
    {
        if (!context.transform().contains(getStartPoint(context, runIndex)))
            return Tr::tr("Start: out of view");
        const bool showsHint = !m_hasMoved && !layerContext().isExporting() && !layerContext().isPredicting &&
                               !context.state.isPresenting() && !context.isCompact();
        return showsHint ? Tr::tr("Start: drag me") : Tr::tr("Start");
    }

    // Avoids the gradient arrow, or the slope label under a curve.
    static QPointF chooseLabelDirection(const PaintContext &context, int runIndex)
    {
        const QPointF gradientDirection =
            context.transform().mapDirection(context.projectPoint(context.run(runIndex).gradient(0)));
        if (!context.slice.isPlane())
            return {gradientDirection.x() > 0 ? -0.9 : 0.9, -0.45};
        return std::abs(gradientDirection.x()) > 0.8 ? QPointF(0, -1) : QPointF(1, 0);
    }

    void moveStartToPixel(const PaintContext &context, int runIndex, QPointF pixel)
    {
        m_hasMoved = true;
        moveStart(session(), context, runIndex, context.transform().mapFromPixelRounded(pixel));
    }

    bool m_hasMoved = false;
};

} // namespace

std::vector<int> findRunsWithHandles(const PaintContext &context)
{
    const auto usesSharedStart = [&](int runIndex) { return !context.scene().runs[runIndex].start; };
    std::vector<int> runIndices{context.primaryRunIndex};
    for (const int runIndex : context.runIndices) {
        if (runIndex != context.primaryRunIndex &&
            !(usesSharedStart(runIndex) && std::ranges::any_of(runIndices, usesSharedStart)))
            runIndices.insert(runIndices.begin(), runIndex);
    }
    return runIndices;
}

double paintStartHandle(QPainter &painter, const PaintContext &context, int runIndex, QPointF center,
                        bool isInView)
{
    const Theme &theme = context.theme;
    const RunOptions &options = context.scene().runs[runIndex];
    const QColor color = options.start ? theme.runColor(options.styleIndex) : theme.text;
    const bool isFullSize = isInView && context.bodyRect.width() > theme.scaled(smallCardWidth);
    const double radius = theme.handleRadius() * (isFullSize ? 0.92 : 0.7);
    const QPen pen(color, theme.scaled(isInView ? 2.25 : 1.5), isInView ? Qt::SolidLine : Qt::DotLine);
    paintCircle(painter, center, radius, pen, theme.card);
    context.labels.addHardObstacle(center, radius);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    if (options.start)
        theme.paintMarker(painter, options.styleIndex, center, radius * 0.36);
    else
        painter.drawEllipse(center, radius * 0.3, radius * 0.3);
    return radius;
}

const LayerFactory createStartLayer = createLayer<StartLayer>;

} // namespace downhill
