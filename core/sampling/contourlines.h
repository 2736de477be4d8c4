// Extraction of contour polylines by marching squares.
#pragma once

#include "core/sampling/contour.h"

namespace downhill {

// Reads every member of `contours` except `lines`. A line ends at a cell that has a discontinuity or a
// non-finite corner.
std::vector<ContourLine> traceContourLines(const Contours &contours);

} // namespace downhill
