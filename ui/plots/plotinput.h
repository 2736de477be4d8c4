// Mouse and keyboard input helpers for plots.
#pragma once

#include <QKeyEvent>
#include <QPointF>

#include <functional>
#include <optional>

namespace downhill {

// Called with each new mouse position until the button is released.
using DragHandler = std::function<void(QPointF)>;

// The unit vector of an arrow key in screen coordinates; null for any other key.
inline QPointF getArrowDirection(const QKeyEvent &event)
{
    const int key = event.key();
    return QPointF((key == Qt::Key_Right) - (key == Qt::Key_Left),
                   (key == Qt::Key_Down) - (key == Qt::Key_Up));
}

// The magnification for the + or − key; nullopt for any other key.
inline std::optional<double> getZoomFactor(const QKeyEvent &event)
{
    constexpr double zoomPerPress = 1.25;
    if (event.key() == Qt::Key_Plus || event.key() == Qt::Key_Equal)
        return zoomPerPress;
    return event.key() == Qt::Key_Minus ? std::optional(1 / zoomPerPress) : std::nullopt;
}

} // namespace downhill
