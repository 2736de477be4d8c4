// Automatic axis ranges for the loss of a fit, whose parameters can differ by many orders of magnitude.
#pragma once

#include "core/objective/objective.h"

namespace downhill {

// Like computeAutoBounds(), but scales each axis separately and subsamples large data sets.
Bounds2D computeFitBounds(const Objective &fit, const Slice &slice, std::vector<Point> starts);

} // namespace downhill
