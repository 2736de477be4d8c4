// A grid of normalized heights of f(x, y) for 3-D rendering. No valid cell contains a pole, a discontinuity
// or an undefined node.
#pragma once

#include "core/sampling/contour.h"

namespace downhill {

struct HeightField
{
    Bounds2D bounds;
    int cellsPerSide = 0; // even
    Interval valueRange;  // of f, at heights 0 and 1

    // Whether f exceeds `valueRange` near a pole.
    bool isClippedBelow = false;
    bool isClippedAbove = false;
    Contours::Resolution resolution = Contours::Resolution::Resolved; // if Aliased, no cell is valid

    std::vector<float> heights;   // per node, row-major from the lowest y; NaN where f is not finite
    std::vector<bool> validCells; // indexed by the lower left node
    std::vector<float> levels;    // the heights of the contours

    size_t nodeIndex(int column, int row) const { return size_t(row) * (cellsPerSide + 1) + column; }

    // Bilinear interpolation at (`u`, `v`) in [0, 1]². NaN outside that, in an invalid cell or if clipped.
    double interpolateHeight(double u, double v) const;
};

// Evaluates f at about `evaluationBudget` points.
HeightField sampleHeightField(const Objective &objective, const Slice &slice, const Bounds2D &bounds,
                              double evaluationBudget, const TaskContext &task = {});

} // namespace downhill
