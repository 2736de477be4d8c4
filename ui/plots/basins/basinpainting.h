// Paints a basin-of-attraction map and its legend.
#pragma once

#include "core/analysis/basins.h"
#include "ui/plots/layer.h"

namespace downhill {

struct BasinImage
{
    std::shared_ptr<const BasinMap> map;
    std::tuple<QSize, Theme::Kind, double> renderKey; // image size, theme and theme scale
    std::vector<int> hues;                            // indexed by attractor
    QImage image;
};

QMarginsF computeBasinMargins(const PaintContext &context);
// Returns the plot area or, for a 1-D objective, the strip below the x axis.
QRectF computeBasinRect(const PaintContext &context);

void paintBasinMap(QPainter &painter, const PaintContext &context, const BasinImage &basins);
// Also paints a badge on the map for each listed attractor.
void paintBasinLegend(QPainter &painter, const PaintContext &context, const BasinImage &basins);

} // namespace downhill
