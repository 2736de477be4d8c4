// Renders run outcomes: a hue per attractor, lighter for fewer steps, and a gray pattern per outcome that has
// no attractor. The colors have low contrast with the background, so that trajectories remain visible.
#pragma once

#include "core/analysis/basins.h"
#include "ui/theme/theme.h"

#include <QImage>

namespace downhill {

// `shade` ranges from 0 (fewest steps) to 1 (most).
QColor computeBasinColor(int hue, double shade, const Theme &theme);

// The 0.5th and 99th percentiles of the step count, over a sample of the cells that have an attractor.
Interval computeShadedStepRange(std::span<const BasinCell> cells);

// `cells` is row-major, bottom row first. `hues` is indexed by attractor.
// `pixelRatio` is the result of getImagePixelRatio().
QImage renderOutcomeImage(std::span<const BasinCell> cells, int columnCount, std::span<const int> hues,
                          QSize size, double pixelRatio, const Theme &theme);

void paintOutcomeSwatch(QPainter &painter, const QRectF &rect, OutcomeKind kind, const Theme &theme);

} // namespace downhill
