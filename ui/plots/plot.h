// The base widget of all plots. It has a static and a dynamic layer, each a buffered QCustomPlot layer that
// is repainted only on request, and an unbuffered hover layer. All use a plain QPainter, so exports share the
// code; QCustomPlot's plottables and axes require QCPPainter and mishandle very large values.
#pragma once

#include "ui/model/session.h"
#include "ui/plots/plotinput.h"

#include <qcustomplot.h>

namespace downhill {

class Plot : public QCustomPlot
{
    Q_OBJECT

public:
    explicit Plot(Session &session, QWidget *parent = nullptr);

    // Requests are coalesced into one repaint in the next frame.
    void redraw();
    void redrawDynamic();

    QSize minimumSizeHint() const override { return {120, 90}; }
    QSize sizeHint() const override { return {400, 200}; }

protected:
    static constexpr double zoomPerNotch = 1.2;

    Session &session() const { return m_session; }
    const Theme &theme() const { return m_session.theme(); }

    // Delivers `letter` to keyPressEvent under any keyboard layout. A Greek layout has no N key, but
    // QShortcut still matches it.
    void registerLetterShortcut(Qt::Key letter);

    // paintStatic() must cover the whole widget. Antialiasing is enabled.
    virtual void paintStatic(QPainter &painter) = 0;
    virtual void paintDynamic(QPainter &) {}
    virtual void paintHover(QPainter &, QPointF /*mousePos*/) {}

    // Returns the handler for a drag from this position, or null. A press and release without movement is a
    // click. Edits with the same merge key form one undo entry per drag or held key.
    virtual DragHandler beginDrag(QPointF) { return {}; }
    virtual void handleClick(QPointF) {}
    virtual void endDrag() {}
    virtual Qt::CursorShape getCursorShape(QPointF) { return Qt::ArrowCursor; }

    // A wheel or pinch zoom, with x and y factors above 1 to zoom in. Ctrl restricts it to x and Shift to y.
    // Returning false propagates the event to the parent.
    virtual bool handleZoom(QPointF /*anchor*/, double /*xFactor*/, double /*yFactor*/) { return false; }

    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override { mousePressEvent(event); }
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyReleaseEvent(QKeyEvent *event) override;

private:
    class BufferedLayer;
    void refreshBuffers();
    void endPress(bool allowClick);

    Session &m_session;
    bool m_isStaticDirty = true;
    bool m_isDynamicDirty = true;
    bool m_showsFocusRing = false;
    std::optional<QPointF> m_mousePos;
    std::optional<QPointF> m_pressPos;
    bool m_isDragging = false;
    DragHandler m_dragHandler;
};

} // namespace downhill
