#include "ui/plots/plot.h"

#include <QApplication>
#include <QShortcut>

#include <cmath>

namespace downhill {

class Plot::BufferedLayer : public QCPLayerable
{
public:
    BufferedLayer(Plot &plot, const QString &layerName, void (Plot::*paint)(QPainter &))
        : QCPLayerable(&plot, layerName), m_plot(plot), m_paint(paint)
    {
    }

protected:
    // QCustomPlot shifts the clip rectangle up by one pixel.
    QRect clipRect() const override { return m_plot.viewport().adjusted(0, 0, 0, 1); }
    void applyDefaultAntialiasingHint(QCPPainter *painter) const override
    {
        painter->setRenderHint(QPainter::Antialiasing);
    }
    void draw(QCPPainter *painter) override { (m_plot.*m_paint)(*painter); }

private:
    Plot &m_plot;
    void (Plot::*m_paint)(QPainter &);
};

Plot::Plot(Session &session, QWidget *parent) : QCustomPlot(parent), m_session(session)
{
    // Drop the replot that QCustomPlot has queued, which would paint every new plot twice, even if hidden.
    QCoreApplication::removePostedEvents(this, QEvent::MetaCall);
    plotLayout()->clear();
    setBackground(QBrush(Qt::NoBrush));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    new BufferedLayer(*this, "main", &Plot::paintStatic);
    new BufferedLayer(*this, "overlay", &Plot::paintDynamic);
    session.subscribe(this, Change::Theme, [this] { redraw(); });
}

void Plot::registerLetterShortcut(Qt::Key letter)
{
    const auto sendKeyPress = [this, letter] {
        QKeyEvent event(QEvent::KeyPress, letter, Qt::NoModifier);
        keyPressEvent(&event);
    };
    new QShortcut(letter, this, this, sendKeyPress, Qt::WidgetShortcut);
}

void Plot::redraw()
{
    m_isStaticDirty = true;
    update();
}

void Plot::redrawDynamic()
{
    m_isDynamicDirty = true;
    update();
}

void Plot::refreshBuffers()
{
    if (!qFuzzyCompare(bufferDevicePixelRatio(), devicePixelRatioF())) {
        setBufferDevicePixelRatio(devicePixelRatioF());
        m_isStaticDirty = true;
    }
    // replot() requests a paint event, and this runs inside one. WA_UpdatesDisabled is internal to Qt, but
    // setUpdatesEnabled() would also request one. A test verifies the attribute's effect.
    setAttribute(Qt::WA_UpdatesDisabled);
    const bool isDynamicDirty = std::exchange(m_isDynamicDirty, false);
    if (std::exchange(m_isStaticDirty, false))
        replot(rpQueuedRefresh);
    else if (isDynamicDirty)
        layer("overlay")->replot();
    setAttribute(Qt::WA_UpdatesDisabled, false);
}

void Plot::paintEvent(QPaintEvent *event)
{
    refreshBuffers();
    QCustomPlot::paintEvent(event);

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_mousePos && !m_isDragging)
        paintHover(painter, *m_mousePos);
    if (hasFocus() && m_showsFocusRing) {
        const double width = theme().scaled(2);
        painter.setPen(QPen(theme().accent, width));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2),
                                theme().scaled(6), theme().scaled(6));
    }
}

void Plot::resizeEvent(QResizeEvent *)
{
    setViewport({QPoint(), size().expandedTo({1, 1})}); // QCustomPlot cannot paint on an empty buffer
    redraw();
}

bool Plot::event(QEvent *event)
{
    if (event->type() == QEvent::Leave) {
        m_mousePos.reset();
        update();
    } else if (event->type() == QEvent::FocusIn) {
        m_showsFocusRing = static_cast<QFocusEvent *>(event)->reason() != Qt::MouseFocusReason &&
                           window()->testAttribute(Qt::WA_KeyboardFocusChange);
    } else if (event->type() == QEvent::WindowBlocked && m_pressPos) {
        // A modal dialog has opened, so the mouse release will never arrive.
        endPress(false);
    } else if (event->type() == QEvent::NativeGesture) {
        const auto *pinch = static_cast<QNativeGestureEvent *>(event);
        if (pinch->gestureType() == Qt::ZoomNativeGesture) {
            // Qt 6.4 leaves position() relative to the window.
            const double factor = 1 + pinch->value();
            event->setAccepted(handleZoom(mapFromGlobal(pinch->globalPosition()), factor, factor));
            return event->isAccepted();
        }
    }
    return QCustomPlot::event(event);
}

void Plot::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton)
        return event->ignore();
    m_pressPos = event->position();
    m_dragHandler = beginDrag(event->position());
}

void Plot::mouseMoveEvent(QMouseEvent *event)
{
    m_mousePos = event->position();
    if (!m_pressPos) {
        setCursor(getCursorShape(event->position()));
        update();
        return;
    }
    constexpr double maxClickDistance = 3; // pixels
    if (!m_isDragging && (event->position() - *m_pressPos).manhattanLength() > maxClickDistance) {
        m_isDragging = true;
        if (m_dragHandler)
            setCursor(Qt::ClosedHandCursor);
    }
    if (m_isDragging && m_dragHandler)
        m_dragHandler(event->position());
}

void Plot::mouseReleaseEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton || !m_pressPos)
        return;
    endPress(true);
    setCursor(getCursorShape(event->position()));
    update();
}

void Plot::endPress(bool allowClick)
{
    const QPointF pressPos = *std::exchange(m_pressPos, std::nullopt);
    m_dragHandler = {};
    if (std::exchange(m_isDragging, false))
        endDrag();
    else if (allowClick)
        handleClick(pressPos);
    m_session.document().endMerge();
}

void Plot::wheelEvent(QWheelEvent *event)
{
    // Some platforms report horizontal scrolling while a modifier is held.
    const double angle = event->angleDelta().y() + event->angleDelta().x() * bool(event->modifiers());
    const double factor = std::pow(zoomPerNotch, angle / int(QWheelEvent::DefaultDeltasPerStep));
    event->setAccepted(handleZoom(event->position(), event->modifiers() & Qt::ShiftModifier ? 1 : factor,
                                  event->modifiers() & Qt::ControlModifier ? 1 : factor));
}

void Plot::keyReleaseEvent(QKeyEvent *event)
{
    if (!event->isAutoRepeat())
        m_session.document().endMerge();
    QCustomPlot::keyReleaseEvent(event);
}

} // namespace downhill
