// Paints a sampled curve.
#pragma once

#include "core/sampling/curve.h"
#include "ui/plots/plottransform.h"
#include "ui/theme/theme.h"

namespace downhill {

// Paints the graph, the fill under it, its poles and jumps, and hatching where it is undefined.
void paintCurve(QPainter &painter, const PlotTransform &transform, const Curve &curve, const Theme &theme);

// The clipped graph, in pixels.
std::vector<QPolygonF> computeCurvePolylines(const PlotTransform &transform, const Curve &curve);

} // namespace downhill
