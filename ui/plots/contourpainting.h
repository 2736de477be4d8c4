// Paints a sampled contour map.
#pragma once

#include "core/sampling/contour.h"
#include "ui/plots/plottransform.h"
#include "ui/theme/theme.h"

namespace downhill {

// The sampling grid for a plot of `size`: one node per two pixels, limited to about `budget` nodes.
QSize computeGridSize(QSizeF size, double budget = 1e9);

// Paints bands, lines and hatching. `contours` must be sampled over `transform.region`.
void paintContours(QPainter &painter, const PlotTransform &transform, const Contours &contours,
                   const Theme &theme);

// Like paintContours(), into an image of `transform.area` with `pixelRatio` device pixels per unit.
QImage renderContourImage(const PlotTransform &transform, double pixelRatio, const Contours &contours,
                          const Theme &theme);

// Covers the nodes that satisfy `predicate` with rectangles, merging equal spans of adjacent rows. Each node
// represents the cell centered on it.
std::vector<QRectF> mergeNodeRects(const QRectF &area, int columnCount, int rowCount,
                                   const std::function<bool(size_t)> &predicate);

} // namespace downhill
