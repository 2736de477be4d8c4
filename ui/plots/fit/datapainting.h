// Autoscaling and paint functions for a fit's data set or target function.
#pragma once

#include "core/scene/compiledscene.h"
#include "ui/plots/plottransform.h"
#include "ui/theme/theme.h"

namespace downhill {

// The default viewport. `target` is null for a data set.
Bounds2D computeFitBounds(const FitSamples &samples, const Objective *target);

// The marker size decreases as the point count grows.
void paintDataPoints(QPainter &painter, const PlotTransform &transform, const DataSet &data,
                     const Theme &theme);

// Uses a wide, light line that remains visible under a matching model.
void paintTarget(QPainter &painter, const PlotTransform &transform, const Objective &target,
                 const Theme &theme);

// Samples the 1-D function `curve` and clips it to the viewport.
std::vector<QPolygonF> buildCurvePolylines(const Objective &curve, const PlotTransform &transform);

// Paints the data or target, and the first run's model at several steps.
void paintFitThumbnail(QPainter &painter, const QRectF &area, const CompiledScene &compiledScene,
                       const Theme &theme);

} // namespace downhill
