#include "core/sampling/autoscale.h"

#include "core/numerics/roundnumbers.h"
#include "core/sampling/criticalpointsearch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

namespace downhill {
namespace {

constexpr Interval emptyInterval{HUGE_VAL, -HUGE_VAL};
constexpr double maxDrawableMagnitude = 1e300; // leaves room for margins without overflow

void extendInterval(Interval &interval, double value)
{
    if (std::isfinite(value))
        interval = {std::min(interval.low, value), std::max(interval.high, value)};
}

// Round bounds are easier to read, and are stable under small changes of f.
Interval roundOutward(Interval interval)
{
    constexpr int minStepCount = 12, maxStepCount = 50; // rounding adds at most a tenth on each side
    interval = clampToDrawableRange(interval);
    const double unit = floorToPowerOfTen(interval.length() / minStepCount);
    const double step = interval.length() / unit > maxStepCount ? 5 * unit : unit;
    return {std::floor(interval.low / step) * step, std::ceil(interval.high / step) * step};
}

Point projectToSlice(const Slice &slice, PointView point)
{
    return slice.isPlane() ? Point{point[slice.xIndex], point[slice.yIndex]} : Point{point[slice.xIndex]};
}

// Returns the critical points nearest to `start`, trying several search radii until some are found.
std::vector<Point> findNearbyCriticalPoints(const Objective &objective, const Slice &slice,
                                            const Point &start)
{
    constexpr double minNewtonBudget = 40, minGridBudget = 1000; // evaluations that each search needs
    constexpr double minRadius = 5, radiusPerNorm = 2.2; // reaches past the start's reflection in the origin
    constexpr double minHessianNorm = 1e-200;            // below this, a zero gradient is due to underflow
    constexpr double maxLowestPointDistance = 0.6;       // in radii; a farther point would zoom out too far
    constexpr double maxPlaneSampleCount = 2500, maxCurveSampleCount = 600;
    constexpr double evaluationsPerCandidate = 300, minGridHessianCount = 100;
    constexpr Interval candidateLimitRange{2, 60};
    constexpr std::array radiusFactors{1.0, 8.0, 0.05}; // the searches share `evaluationBudget`
    const double evaluationBudget = estimateEvaluationBudget(autoBoundsDurationMs, objective);
    if (evaluationBudget < minNewtonBudget)
        return {};
    SliceEvaluator evaluator(objective, slice);
    const double radius = std::max(minRadius, radiusPerNorm * norm(start));
    const int sampleCount = int(std::min(evaluationBudget / radiusFactors.size(),
                                         slice.isPlane() ? maxPlaneSampleCount : maxCurveSampleCount));
    const int maxCandidateCount = int(std::clamp(evaluationBudget / evaluationsPerCandidate,
                                                 candidateLimitRange.low, candidateLimitRange.high));
    std::vector<CriticalPointCandidate> candidates;
    const double requiredBudget =
        std::max(minGridBudget, minGridHessianCount * estimateHessianCost(objective));
    for (const double factor : radiusFactors) {
        if (!candidates.empty() || evaluationBudget < requiredBudget)
            break;
        const Bounds2D bounds{makeCenteredInterval(start.front(), factor * radius),
                              makeCenteredInterval(start.back(), factor * radius)};
        candidates = searchCriticalPoints(evaluator, bounds, sampleCount, maxCandidateCount);
    }
    if (candidates.empty()) {
        const auto distant = solveStationaryPoint(evaluator, start, Point(start.size(), radius));
        if (distant && norm(evaluator.evaluateHessian(distant->point)) > minHessianNorm)
            candidates.push_back(*distant);
    }

    std::ranges::sort(candidates, {},
                      [&](const auto &candidate) { return distance(candidate.point, start); });
    const int maxCount = slice.isPlane() ? 9 : 4; // enough to show that f has several
    std::vector nearest(std::from_range, candidates | std::views::take(maxCount) |
                                             std::views::transform(&CriticalPointCandidate::point));
    // In single precision, equal minima tie and the nearest is selected.
    const auto lowest = std::ranges::min_element(
        candidates, {}, [](const auto &candidate) { return float(candidate.value); });
    if (lowest != candidates.end() && distance(lowest->point, start) < maxLowestPointDistance * radius)
        nearest.push_back(lowest->point);
    return nearest;
}

// Returns a range that covers most of the sorted `values`. It covers fewer if f grows faster than a low-order
// polynomial, as exp(x²) does.
Interval computeBulkRange(const std::vector<double> &values)
{
    const auto findShortestRange = [&](double fraction) {
        const size_t count = size_t(fraction * double(values.size() - 1));
        Interval best{values.front(), values[count]};
        for (size_t first = 1; first + count < values.size(); ++first) {
            if (values[first + count] - values[first] < best.length())
                best = {values[first], values[first + count]};
        }
        return best;
    };
    constexpr double initialFraction = 0.65, minFraction = 0.2, shrinkFactor = 0.8;
    constexpr double extremeTailRatio = 100; // at full range, the bulk would be a few pixels high
    constexpr double maxGrowth = 20;         // when the fraction doubles; x⁴ grows by 16
    double fraction = initialFraction;
    // Without an extreme tail, use quantiles: the shortest range could cover only a plateau.
    if (!(values.back() - values.front() > extremeTailRatio * findShortestRange(fraction).length()))
        return {values[values.size() / 8], values[values.size() * 3 / 4]};
    while (fraction > minFraction &&
           findShortestRange(fraction).length() > maxGrowth * findShortestRange(fraction / 2).length())
        fraction *= shrinkFactor;
    return findShortestRange(fraction);
}

} // namespace

Interval clampToDrawableRange(Interval interval)
{
    constexpr double minAbsoluteLength = 1e-280; // keeps a pixel's length normal
    constexpr double minRelativeLength = 1e-12;  // a few thousand ulps
    const double low = std::clamp(interval.low, -maxDrawableMagnitude, maxDrawableMagnitude);
    const double high = std::clamp(interval.high, -maxDrawableMagnitude, maxDrawableMagnitude);
    const double center = std::midpoint(low, high);
    const double minLength = std::max(minAbsoluteLength, minRelativeLength * std::abs(center));
    return high - low >= minLength ? Interval{low, high} : makeCenteredInterval(center, minLength / 2);
}

Bounds2D computeAutoBounds(const Objective &objective, const Slice &slice, const std::vector<Point> &starts)
{
    constexpr double maxOriginDistance = 20;    // without critical points, an origin this near is included
    constexpr double maxOriginExtension = 0.45; // the fraction by which a range may grow to include 0
    constexpr double negligibleFraction = 1e-3; // an extent below this fraction of its scale is about a pixel
    constexpr double defaultSize = 6;           // where the points give no scale
    constexpr double relativeScale = 1e-6;      // of ‖start‖; the least size that resolves points near it
    constexpr double tightMargin = 0.16, wideMargin = 0.4; // of the size, with and without a scale
    constexpr double maxExtentRatio = 3; // keeps the margin of a narrow axis in proportion to it
    const Point start = projectToSlice(slice, starts.front());
    const std::vector<Point> criticalPoints = findNearbyCriticalPoints(objective, slice, start);
    std::vector<Point> included = criticalPoints;
    for (const Point &other : starts)
        included.push_back(projectToSlice(slice, other));
    if (criticalPoints.empty())
        included.push_back(norm(start) < maxOriginDistance ? Point(start.size(), 0) : start);
    // Include the reflection of the start, where an overshooting step lands.
    const double overshootFactor = slice.isPlane() ? 0.6 : 1;
    const Point reflectionCenter = criticalPoints.empty() ? included.back() : criticalPoints.front();
    included.push_back(addScaled(reflectionCenter, overshootFactor, addScaled(reflectionCenter, -1, start)));

    // If every critical point is above the start, the run moves away from them.
    SliceEvaluator evaluator(objective, slice);
    const auto isHigher = [&](const Point &criticalPoint) {
        return evaluator.evaluateValue(criticalPoint) > evaluator.evaluateValue(start);
    };
    if (!criticalPoints.empty() && std::ranges::all_of(criticalPoints, isHigher))
        included.push_back(addScaled(start, 1, addScaled(start, -1, reflectionCenter)));

    Bounds2D box{emptyInterval, emptyInterval};
    for (const Point &point : included) {
        extendInterval(box.x, point.front());
        extendInterval(box.y, point.back());
    }
    for (Interval *range : {&box.x, &box.y}) {
        if (Interval{range->interpolate(-maxOriginExtension), range->interpolate(1 + maxOriginExtension)}
                .contains(0))
            extendInterval(*range, 0);
    }
    double size = std::max(box.x.length(), box.y.length());
    const double minSize = relativeScale * norm(start);
    const bool lacksScale = criticalPoints.empty() || size < negligibleFraction * std::max(1.0, minSize);
    if (lacksScale)
        size = std::max({size, defaultSize, criticalPoints.empty() ? norm(start) : minSize});
    const auto addMargin = [&](Interval range) {
        const double length = range.length();
        const double extent =
            length < negligibleFraction * size ? size : std::min(size, maxExtentRatio * length);
        const double padding = lacksScale ? wideMargin * size : tightMargin * extent;
        return roundOutward({range.low - padding, range.high + padding});
    };
    const Interval x = addMargin(box.x);
    return {x, slice.isPlane() ? addMargin(box.y) : computeValueRange(objective, slice, x, starts)};
}

Interval computeValueRange(const Objective &objective, const Slice &slice, Interval x,
                           const std::vector<Point> &starts)
{
    constexpr double samplingDurationMs = 1;
    constexpr int minSampleCount = 4;
    constexpr int maxSampleCount = 400; // an objective too expensive for this many skips the critical points
    constexpr int maxCriticalPointCount = maxSampleCount / 10; // more would not be resolved
    constexpr double maxExtensionFactor = 1.5; // the required range keeps at least a quarter of the height
    constexpr double bottomMargin = 0.1, topMargin = 0.08;
    SliceEvaluator evaluator(objective, slice);
    const int count = int(std::clamp<double>(estimateEvaluationBudget(samplingDurationMs, objective),
                                             minSampleCount, maxSampleCount));
    std::vector<double> values = evaluator.sampleValues(makeLinspace(x, count));
    std::erase_if(values, [](double value) { return !(std::abs(value) < maxDrawableMagnitude); });
    if (values.empty())
        return {-1, 1};
    std::ranges::sort(values);

    // The range must include the bulk of the curve, its critical points and the starts.
    Interval required = computeBulkRange(values);
    if (count == maxSampleCount) {
        for (const auto &criticalPoint :
             searchCriticalPoints(evaluator, {x, x}, count, maxCriticalPointCount))
            extendInterval(required, criticalPoint.value);
    }
    for (const Point &start : starts) {
        if (x.contains(start[slice.xIndex]))
            extendInterval(required, evaluator.evaluateValue(Point{start[slice.xIndex]}));
    }
    const double maxExtension = required.length() > 0 ? maxExtensionFactor * required.length() : HUGE_VAL;
    Interval visible{std::min(required.low, std::max(values.front(), required.low - maxExtension)),
                     std::max(required.high, std::min(values.back(), required.high + maxExtension))};
    if (visible.length() == 0)
        visible = makeCenteredInterval(visible.low, std::max(1.0, 0.1 * std::abs(visible.low)));
    return roundOutward({visible.interpolate(-bottomMargin), visible.interpolate(1 + topMargin)});
}

} // namespace downhill
