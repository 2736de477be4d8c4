#include "core/scene/suggeststart.h"

#include "core/base/random.h"
#include "core/sampling/initialguess.h"

#include <cmath>

namespace downhill {
namespace {

constexpr double minGradientNorm = 1e-3; // below it, the first steps would be too short to see

// True if parameters of order 1 are a plausible start for data in `range`.
bool hasModerateScale(Interval range)
{
    return Interval{0.05, 50}.contains(std::max(-range.low, range.high));
}

Point findNonstationaryStart(const Objective &objective, double firstScale)
{
    // The coordinates differ, because a run that starts on a symmetry axis stays on it.
    const auto makeCandidate = [&](double scale) {
        Point point(objective.dimension(), scale);
        for (int d = 1; d < point.size(); ++d)
            point[d] = d == 1 ? 0.75 * scale : std::round(scale * (10 + 90 * randomUniform(1, d, 0))) / 100;
        return point;
    };
    const auto evaluator = objective.createEvaluator();
    for (const double scale : {firstScale, 0.5, -2.0, -0.5, 10.0, -10.0, 100.0, -100.0}) {
        Point point = makeCandidate(scale);
        const Point gradient = evaluator->evaluateGradient(point);
        if (std::isfinite(evaluator->evaluateValue(point)) && isFinite(gradient) &&
            norm(gradient) > minGradientNorm)
            return point;
    }
    return makeCandidate(2);
}

} // namespace

Point suggestStart(const Objective &objective)
{
    if (objective.model() && objective.model()->isLinear)
        return Point(objective.dimension(), 0.0);
    const FitSamples *samples = objective.samples();
    const Point start = findNonstationaryStart(objective, samples ? 0.5 : 2);
    return samples && samples->data() &&
                   !(hasModerateScale(samples->xRange) && hasModerateScale(samples->yRange))
               ? estimateInitialParameters(objective, start)
               : start;
}

} // namespace downhill
