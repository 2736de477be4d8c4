// Locates a formula's possible kinks, discontinuities and poles in a viewport.
#pragma once

#include "core/sampling/sliceevaluator.h"

namespace downhill {

// Two points on opposite sides of a singularity, within roundoff of each other at the viewport's scale.
struct SingularityBracket
{
    PlotPoint before;
    PlotPoint after;
    bool isPole = false;
};

// Returns the singularities on the edges of a grid of `columnCount` × `rowCount` nodes; a curve has one row.
// Empty if `objective` has no symbolic form.
std::vector<SingularityBracket> locateSingularities(const Objective &objective, const Slice &slice,
                                                    const Bounds2D &bounds, int columnCount,
                                                    int rowCount = 1);

} // namespace downhill
