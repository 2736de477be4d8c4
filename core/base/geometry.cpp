#include "core/base/geometry.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace downhill {

double dot(PointView a, PointView b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double norm(PointView vector)
{
    const double squaredNorm = dot(vector, vector);
    if (std::isnormal(squaredNorm))
        return std::sqrt(squaredNorm);
    return std::accumulate(vector.begin(), vector.end(), 0.0,
                           [](double a, double b) { return std::hypot(a, b); });
}

double distance(PointView a, PointView b)
{
    return norm(addScaled(a, -1, b));
}

bool isFinite(PointView point)
{
    return std::ranges::all_of(point, [](double value) { return std::isfinite(value); });
}

Point addScaled(PointView origin, double scale, PointView direction)
{
    Point point(origin.size());
    for (size_t i = 0; i < point.size(); ++i)
        point[i] = origin[i] + scale * direction[i];
    return point;
}

} // namespace downhill
