// Grid-seeded search for stationary points and non-smooth extrema.
#pragma once

#include "core/sampling/sliceevaluator.h"

#include <optional>

namespace downhill {

struct CriticalPointCandidate
{
    enum class Kind { Stationary, NonsmoothMinimum, NonsmoothMaximum };
    Point point; // in the slice's one or two coordinates
    double value = 0;
    Kind kind = Kind::Stationary;
};

// Returns at most `maxCount` distinct points, sorted by value. Points closer together than the spacing of the
// `sampleCount` grid nodes may be missed.
std::vector<CriticalPointCandidate> searchCriticalPoints(SliceEvaluator &evaluator, const Bounds2D &bounds,
                                                         int sampleCount, int maxCount,
                                                         bool highestFirst = false);

// Solves ∇f = 0 by Newton's method from `point`; nullopt if it does not converge. `scale` is the length scale
// of each coordinate for the convergence test.
std::optional<CriticalPointCandidate> solveStationaryPoint(SliceEvaluator &evaluator, PointView point,
                                                           PointView scale);

} // namespace downhill
