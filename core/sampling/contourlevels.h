// Selection of contour levels.
#pragma once

#include "core/sampling/contour.h"

namespace downhill {

// Returns about `targetCount` ascending round values, adapted to `grid` so that the lines are about evenly
// spaced in the plot. Empty for a constant function.
std::vector<double> selectContourLevels(const ValueGrid &grid, int targetCount = 18);

} // namespace downhill
