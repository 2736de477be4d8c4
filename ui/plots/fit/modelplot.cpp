#include "ui/plots/fit/modelplot.h"

#include "core/base/numberformat.h"
#include "ui/model/fitcommands.h"
#include "ui/plots/primitives.h"

#include <QMenu>
#include <QScopedValueRollback>

namespace downhill {

ModelPlot::ModelPlot(Session &session, QWidget *parent) : Plot(session, parent), m_painter(session)
{
    setAccessibleName(tr("Data and models. N and P select a point, the arrow keys move it, Insert adds one "
                         "and Delete removes it."));
    for (const Qt::Key letter : {Qt::Key_N, Qt::Key_P, Qt::Key_A})
        registerLetterShortcut(letter);
    session.subscribe(this,
                      Change::Scene | Change::Objective | Change::Runs | Change::RunList | Change::Playhead |
                          Change::Selection,
                      [this](Changes changes) { syncFromSession(changes); });
    syncFromSession(Change::Scene);
}

void ModelPlot::syncFromSession(Changes changes)
{
    const std::optional<FitOptions> &options = session().scene().fit;
    const auto getDataKey = [](const FitOptions &fit) {
        return std::tuple(fit.data, fit.target, fit.targetInterval);
    };
    const bool isSameData = m_fitOptions.transform(getDataKey) == options.transform(getDataKey);
    m_fitOptions = options;
    if (!isSameData && !m_isEditing) {
        m_painter.setViewport({});
        m_selectedRow.reset();
    }
    if (!options)
        return;
    if (!isSameData || m_painter.needsLayout())
        redraw();
    redrawDynamic();
    const int step = session().playback().step();
    if (std::exchange(m_describedStep, step) != step || changes != Change::Playhead)
        updateAccessibleDescription();
}

void ModelPlot::updateAccessibleDescription()
{
    QString text = tr("At step %1, %2.")
                       .arg(formatCount(session().currentStep(session().selectedRunIndex())),
                            m_painter.formatModel(session().playback().position()));
    if (m_selectedRow) {
        const auto [x, y] = dataPoint(*m_selectedRow);
        text += ' ' +
                tr("Point %1 is at %2.").arg(formatCount(*m_selectedRow + 1), formatPoint(std::array{x, y}));
    }
    setAccessibleDescription(text);
}

void ModelPlot::paintStatic(QPainter &painter)
{
    painter.fillRect(rect(), theme().card);
    if (m_fitOptions)
        m_painter.paintStatic(painter, QRectF(rect()).adjusted(0, 0, -theme().px(12), 0));
}

void ModelPlot::paintDynamic(QPainter &painter)
{
    if (!m_fitOptions)
        return;
    m_painter.paintDynamic(painter, session().playback().position());
    if (m_selectedRow)
        paintPointHighlight(painter, *m_selectedRow);
    if (session().isOutOfDate())
        paintOutOfDate(painter, transform().area, theme());
}

void ModelPlot::paintHover(QPainter &painter, QPointF mousePos)
{
    if (const auto row = hitTestPoint(mousePos)) {
        const PlotPoint point = dataPoint(*row);
        paintPointHighlight(painter, *row);
        TextLabel{formatPoint(std::array{point.x, point.y}, 6), theme().text}.paint(
            painter, transform().mapToPixel(point), {0.7, -0.7}, theme().scaled(14), rect(), theme());
    } else if (editablePoints() && transform().area.contains(mousePos)) {
        TextLabel{tr("Click to add a point"), theme().muted}.paint(painter, mousePos, {0.7, -0.7},
                                                                   theme().scaled(10), rect(), theme());
    }
}

void ModelPlot::paintPointHighlight(QPainter &painter, int row) const
{
    if (!transform().contains(dataPoint(row)))
        return;
    painter.setPen(QPen(theme().text, theme().scaled(1.5)));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(transform().mapToPixel(dataPoint(row)), theme().scaled(10), theme().scaled(10));
}

const DataSet *ModelPlot::editablePoints() const
{
    // Each undo entry copies the data set, and a point in a larger set cannot be picked reliably.
    constexpr int maxEditablePointCount = 5000;
    const DataSet *dataSet = m_fitOptions ? m_fitOptions->data.get() : nullptr;
    return dataSet && dataSet->x.size() <= maxEditablePointCount ? dataSet : nullptr;
}

PlotPoint ModelPlot::dataPoint(int row) const
{
    return {m_fitOptions->data->x[row], m_fitOptions->data->y[row]};
}

std::optional<int> ModelPlot::hitTestPoint(QPointF mousePos) const
{
    std::optional<int> nearestRow;
    double minDistance = theme().scaled(10);
    for (int row = 0; editablePoints() && row < editablePoints()->x.size(); ++row) {
        const double pixelDistance = QLineF(mousePos, transform().mapToPixel(dataPoint(row))).length();
        if (pixelDistance < minDistance && transform().contains(dataPoint(row))) {
            minDistance = pixelDistance;
            nearestRow = row;
        }
    }
    return nearestRow;
}

DragHandler ModelPlot::beginDrag(QPointF mousePos)
{
    if (const auto row = hitTestPoint(mousePos)) {
        selectPoint(row);
        const QPointF offset = transform().mapToPixel(dataPoint(*row)) - mousePos;
        return [this, offset](QPointF to) {
            if (m_selectedRow) // an undo during the drag clears the selection
                setPoint(*m_selectedRow, transform().mapFromPixelRounded(to + offset));
        };
    }
    return [this, mousePos, startTransform = transform()](QPointF to) {
        setDataViewport(startTransform.panViewport(startTransform.region, to - mousePos));
    };
}

void ModelPlot::handleClick(QPointF mousePos)
{
    if (editablePoints() && !hitTestPoint(mousePos) && transform().area.contains(mousePos))
        setPoint(int(editablePoints()->x.size()), transform().mapFromPixelRounded(mousePos));
}

Qt::CursorShape ModelPlot::getCursorShape(QPointF mousePos)
{
    return hitTestPoint(mousePos)                                    ? Qt::OpenHandCursor
           : editablePoints() && transform().area.contains(mousePos) ? Qt::CrossCursor
                                                                     : Qt::ArrowCursor;
}

bool ModelPlot::handleZoom(QPointF anchor, double xFactor, double yFactor)
{
    setDataViewport(transform().zoomViewport(transform().region, anchor, xFactor, yFactor));
    return true;
}

void ModelPlot::setDataViewport(const std::optional<Bounds2D> &region)
{
    m_painter.setViewport(region);
    redraw();
}

void ModelPlot::selectPoint(std::optional<int> row)
{
    m_selectedRow = row;
    redrawDynamic();
    updateAccessibleDescription();
}

// Pins the viewport, because autoscaling would move the point away from the mouse cursor.
void ModelPlot::setPoint(int row, PlotPoint point)
{
    const QScopedValueRollback editingGuard(m_isEditing, true);
    m_painter.setViewport(transform().region);
    FitCommands(session()).setPoint(row, point.x, point.y);
    selectPoint(row < m_fitOptions->data->x.size() ? std::optional(row) : std::nullopt);
}

void ModelPlot::removePoint(int row)
{
    const QScopedValueRollback editingGuard(m_isEditing, true);
    m_painter.setViewport(transform().region);
    selectPoint({});
    FitCommands(session()).removePoint(row);
}

bool ModelPlot::handleEditKey(const QKeyEvent &event)
{
    const int pointCount = int(editablePoints()->x.size());
    if (event.key() == Qt::Key_N) {
        selectPoint((m_selectedRow.value_or(-1) + 1) % pointCount);
    } else if (event.key() == Qt::Key_P) {
        selectPoint((m_selectedRow.value_or(0) + pointCount - 1) % pointCount);
    } else if (event.key() == Qt::Key_Insert || event.key() == Qt::Key_A) {
        setPoint(pointCount, transform().mapFromPixelRounded(transform().area.center()));
    } else if (m_selectedRow && (event.key() == Qt::Key_Delete || event.key() == Qt::Key_Backspace)) {
        removePoint(*m_selectedRow);
    } else if (const QPointF direction = getArrowDirection(event); m_selectedRow && !direction.isNull()) {
        PlotPoint point = transform().stepToGrid(dataPoint(*m_selectedRow), direction,
                                                 event.modifiers() & Qt::ShiftModifier);
        if (m_fitOptions->loss == Loss::Logistic && direction.y() != 0) // labels are 0 or 1
            point.y = direction.y() < 0;
        setPoint(*m_selectedRow, point);
    } else {
        return false;
    }
    return true;
}

void ModelPlot::keyPressEvent(QKeyEvent *event)
{
    if (editablePoints() && handleEditKey(*event))
        return;
    if (const auto factor = getZoomFactor(*event))
        handleZoom(transform().area.center(), *factor, *factor);
    else if (const QPointF direction = getArrowDirection(*event); !direction.isNull())
        setDataViewport(transform().panViewport(transform().region, -direction * theme().scaled(30)));
    else if (event->key() == Qt::Key_0)
        setDataViewport({});
    else
        event->ignore();
}

void ModelPlot::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const auto row =
            event->reason() == QContextMenuEvent::Mouse ? hitTestPoint(event->pos()) : m_selectedRow)
        menu->addAction(tr("&Remove point"), this, [this, row] { removePoint(*row); });
    menu->addAction(tr("&Fit view"), this, [this] { setDataViewport({}); });
    menu->addAction(tr("&Copy model"), this, [this] {
        QGuiApplication::clipboard()->setText(m_painter.formatModel(session().playback().position()));
    });
    menu->popup(event->globalPos());
}

} // namespace downhill
