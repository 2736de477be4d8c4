#include "ui/plots/objectiveplot.h"

#include "ui/plots/runtitles.h"

#include <ranges>

namespace downhill {

ObjectivePlot::ObjectivePlot(PlotGridRenderer &renderer, int plotIndex, QWidget *parent)
    : Plot(*renderer.layerContext().session, parent), m_renderer(renderer), m_plotIndex(plotIndex)
{
    setAccessibleName(tr("Plot %1. The arrow keys move the start.").arg(plotIndex + 1));
    registerLetterShortcut(Qt::Key_C);
}

PaintContext ObjectivePlot::createContext() const
{
    return m_renderer.createContext(m_plotIndex, size(), session().playback().position());
}

void ObjectivePlot::updateAccessibleDescription()
{
    const PaintContext context = createContext();
    setAccessibleDescription(
        m_renderer.layerContext().isPredicting
            ? tr("Mark where you think the run will end, with a click or the arrow keys.")
            : describeRuns(context.snapshot, context.runIndices, context.playhead,
                           session().hidesOutcomes()));
}

void ObjectivePlot::paintStatic(QPainter &painter)
{
    painter.fillRect(rect(), theme().window);
    m_renderer.paintStatic(painter, createContext());
}

void ObjectivePlot::paintDynamic(QPainter &painter)
{
    m_renderer.paintDynamic(painter, createContext());
}

void ObjectivePlot::paintHover(QPainter &painter, QPointF mousePos)
{
    const PaintContext context = createContext();
    for (Layer *layer : m_renderer.visibleLayers())
        layer->paintHover(painter, context, mousePos);
}

template <typename Handler, typename... Arguments>
auto ObjectivePlot::dispatchToLayers(Handler handler, const Arguments &...arguments)
{
    const RunSnapshotPtr snapshot = session().snapshot(); // `context` references it, and an edit replaces it
    const PaintContext context = createContext();
    for (Layer *layer : std::views::reverse(m_renderer.visibleLayers())) {
        if (auto result = (layer->*handler)(context, arguments...))
            return result;
    }
    return std::invoke_result_t<Handler, Layer &, PaintContext, Arguments...>();
}

DragHandler ObjectivePlot::beginDrag(QPointF mousePos)
{
    const PaintContext context = createContext();
    const TitleRow titleRow(context.snapshot, context.runIndices, width(), context.theme);
    session().selectRun(titleRow.hitTestRun(mousePos).value_or(context.primaryRunIndex));

    const DragHandler handler = dispatchToLayers(&Layer::beginDrag, mousePos);
    if (!handler)
        return {};
    // A key press can undo the formula or remove a run during a drag, which invalidates the drag target.
    return [this, handler, snapshot = session().snapshot()](QPointF to) {
        const RunSnapshot &current = *session().snapshot();
        if (current.compiledScene.formula == snapshot->compiledScene.formula &&
            current.scene().fit == snapshot->scene().fit && current.runCount() == snapshot->runCount())
            handler(to);
    };
}

void ObjectivePlot::handleClick(QPointF mousePos)
{
    dispatchToLayers(&Layer::handleClick, mousePos);
}

void ObjectivePlot::endDrag()
{
    if (std::exchange(m_renderer.layerContext().isPanning, false))
        m_renderer.layerContext().redraw();
}

Qt::CursorShape ObjectivePlot::getCursorShape(QPointF mousePos)
{
    if (dispatchToLayers(&Layer::isOverHandle, mousePos))
        return Qt::OpenHandCursor;
    return createContext().area().contains(mousePos) ? Qt::CrossCursor : Qt::ArrowCursor;
}

bool ObjectivePlot::handleZoom(QPointF anchor, double xFactor, double yFactor)
{
    return dispatchToLayers(&Layer::handleZoom, anchor, xFactor, yFactor);
}

void ObjectivePlot::keyPressEvent(QKeyEvent *event)
{
    event->setAccepted(dispatchToLayers(&Layer::handleKey, *event));
}

} // namespace downhill
