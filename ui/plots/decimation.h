// Min-max decimation of long runs for charts; it preserves peaks.
#pragma once

#include "core/optimizer/run.h"

#include <QPainter>

namespace downhill {

// Returns the first and last steps and, for each bucket of steps, those where record column `columnIndex` is
// smallest and largest. Short runs keep every step.
std::vector<int> decimateMinMax(const Run &run, int columnIndex);

// Like strokeLines(), but without antialiasing if the lines overdraw into a solid area.
void strokeDecimatedLines(QPainter &painter, std::span<const QPolygonF> lines, const QColor &color,
                          double width);

} // namespace downhill
