// View commands shared by the layers, the plot toolbar and the main menus.
#pragma once

#include "ui/plots/layer.h"

namespace downhill {

// Moves the start of run `runIndex`, its own or the shared one, to `point` in the plot's slice.
void moveStart(Session &session, const PaintContext &context, int runIndex, PlotPoint point);

void setViewport(Session &session, const Bounds2D &region);

// Fits the viewport to the starts, nearby critical points and, unless outcomes are hidden, the bounded
// trajectories. Also resets the surface camera.
void fitView(Session &session);

// Showing the derivative also extends the y range, which it shares with f.
void setOverlayVisible(Session &session, Overlay overlay, bool visible);

// An undoable edit of the view options.
void editView(Session &session, const QString &undoText, const std::function<void(ViewOptions &)> &change,
              const QString &mergeKey = {});

} // namespace downhill
