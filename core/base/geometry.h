// N-dimensional points, intervals, and the axis-aligned 1-D and 2-D slices that plots display.
#pragma once

#include <span>
#include <vector>

namespace downhill {

using Point = std::vector<double>;
using PointView = std::span<const double>;

struct Interval
{
    double low = 0;
    double high = 0;

    double length() const { return high - low; }
    double interpolate(double fraction) const { return low + (high - low) * fraction; }
    bool contains(double value) const { return low <= value && value <= high; }
    // Basin maps and clicks on them both use this, so that a pixel and its trajectory have bit-identical
    // starting points.
    double cellCenter(int cellIndex, int cellCount) const
    {
        return interpolate((cellIndex + 0.5) / cellCount);
    }
    bool operator==(const Interval &) const = default;
};

// For a 1-D objective, `y` is the range of f.
struct Bounds2D
{
    Interval x;
    Interval y;
    bool operator==(const Bounds2D &) const = default;
};

// The line or plane through `base` along the variables `xIndex` and `yIndex`.
struct Slice
{
    Point base;
    int xIndex = 0;
    int yIndex = -1; // -1 for a line

    bool isPlane() const { return yIndex >= 0; }
    Point makePoint(double x, double y = 0) const
    {
        Point point = base;
        point[xIndex] = x;
        if (isPlane())
            point[yIndex] = y;
        return point;
    }
    bool operator==(const Slice &) const = default;
};

double dot(PointView a, PointView b);
double norm(PointView vector); // Euclidean; no intermediate overflow
double distance(PointView a, PointView b);
bool isFinite(PointView point);
Point addScaled(PointView origin, double scale, PointView direction); // origin + scale · direction

} // namespace downhill
