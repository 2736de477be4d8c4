// Paints the floor and the two back walls of a surface's bounding box, with ticks on the front edges.
#pragma once

#include "core/sampling/heightfield.h"
#include "ui/plots/layer.h"
#include "ui/plots/surface/projection.h"

namespace downhill {

// Clips to `bounds`.
void paintSurfaceAxes(QPainter &painter, const PaintContext &context, const HeightField &heightField,
                      const Projection &projection, const QRectF &bounds);

} // namespace downhill
