#include "core/numerics/grid.h"

#include <algorithm>
#include <cmath>

namespace downhill {

std::vector<double> makeLinspace(Interval interval, int count)
{
    std::vector<double> points(count);
    for (int i = 0; i < count; ++i)
        points[i] = interval.interpolate(double(i) / (count - 1));
    return points;
}

std::vector<double> makeLogspace(Interval interval, int count)
{
    std::vector<double> points = makeLinspace({std::log10(interval.low), std::log10(interval.high)}, count);
    for (int i = 0; i < count; ++i)
        points[i] = i == 0 ? interval.low : i == count - 1 ? interval.high : std::pow(10, points[i]);
    return points;
}

std::vector<double> makeCellCenters(Interval interval, int cellCount)
{
    std::vector<double> centers(cellCount);
    for (int i = 0; i < cellCount; ++i)
        centers[i] = interval.cellCenter(i, cellCount);
    return centers;
}

std::vector<double> makeMeshGrid(PointView xs, PointView ys)
{
    std::vector<double> points;
    for (size_t row = 0; row < std::max<size_t>(ys.size(), 1); ++row)
        points.append_range(xs);
    for (const double y : ys)
        points.insert(points.end(), xs.size(), y);
    return points;
}

} // namespace downhill
