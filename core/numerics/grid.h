// Regularly spaced sample points, and interpolation between them.
#pragma once

#include "core/base/geometry.h"

namespace downhill {

inline Interval makeCenteredInterval(double center, double radius)
{
    return {center - radius, center + radius};
}

// Both include the end points; in makeLogspace() these are exact.
std::vector<double> makeLinspace(Interval interval, int count);
std::vector<double> makeLogspace(Interval interval, int count);

std::vector<double> makeCellCenters(Interval interval, int cellCount);

// The Cartesian product in row-major order: all x coordinates, then all y. Returns `xs` if `ys` is empty.
std::vector<double> makeMeshGrid(PointView xs, PointView ys);

// Interpolates at (`u`, `v`) in [0, 1]² within the cell of a row-major grid whose first node is `corner`.
double interpolateBilinear(const auto *corner, int columnCount, double u, double v)
{
    const auto interpolateRow = [u](const auto *left) { return left[0] + u * (left[1] - left[0]); };
    return Interval{interpolateRow(corner), interpolateRow(corner + columnCount)}.interpolate(v);
}

} // namespace downhill
