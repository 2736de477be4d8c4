// Data for the plot overlays: convexity, kinks, the gradient field and the chord test.
#pragma once

#include "core/sampling/contour.h"

namespace downhill {

// Samples λmin / max|λ| of the Hessian: non-negative where f is locally convex, negative where it is not, and
// NaN where it is undefined. A curve has one row.
ValueGrid sampleConvexity(const Objective &objective, const Slice &slice, const Bounds2D &bounds,
                          int columnCount, int rowCount, const TaskContext &task = {});

// Returns points where f is continuous but not differentiable. On a curve, y is the value of f; on a plane
// they sample each kink on a grid of `cellCount` × `cellCount` cells.
std::vector<PlotPoint> findKinks(const Objective &objective, const Slice &slice, const Bounds2D &bounds,
                                 int cellCount);

struct GradientSample
{
    PlotPoint position;
    PlotPoint gradient;
};

// Samples the gradient at each cell center where it is finite. In 1-D, `position` lies on the curve.
std::vector<GradientSample> sampleGradientField(const Objective &objective, const Slice &slice,
                                                const Bounds2D &bounds, int columnCount, int rowCount,
                                                const TaskContext &task = {});

struct ChordTest
{
    enum class Outcome { Above, Touching, Below, Undefined }; // Below if below at any sample
    Outcome outcome = Outcome::Above;
    std::vector<double> values; // of f, uniformly spaced between the end points
    std::vector<bool> isBelow;  // the chord is below f by more than roundoff
};

// `from` and `to` are full-dimensional points.
ChordTest testChord(const Objective &objective, PointView from, PointView to, int sampleCount = 513);

} // namespace downhill
