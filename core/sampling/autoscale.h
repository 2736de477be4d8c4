// Automatic axis ranges that contain the starts and nearby critical points.
#pragma once

#include "core/sampling/sliceevaluator.h"

namespace downhill {

constexpr double autoBoundsDurationMs = 2; // an expensive objective is sampled less, to keep within this

// For a curve, y is the range of f. `starts` must be non-empty, with full-dimensional points.
Bounds2D computeAutoBounds(const Objective &objective, const Slice &slice, const std::vector<Point> &starts);

// The range of f over `x`, clipped if a pole or rapid growth would flatten the rest of the curve.
Interval computeValueRange(const Objective &objective, const Slice &slice, Interval x,
                           const std::vector<Point> &starts);

// Returns the nearest interval that is wide enough to resolve and narrow enough not to overflow.
Interval clampToDrawableRange(Interval interval);

} // namespace downhill
