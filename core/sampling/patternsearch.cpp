#include "core/sampling/patternsearch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace downhill {
namespace {

// Golden-section search (Kiefer, 1953). Returns the minimizer and the minimum.
std::pair<double, double> minimizeByGoldenSection(Interval range, const auto &function)
{
    constexpr double fraction = 2 - std::numbers::phi;
    constexpr int iterationCount = 52; // narrows `range` by about 1e-11
    auto [nearEnd, farEnd] = range;
    double best = range.interpolate(fraction);
    double minValue = function(best);
    for (int iteration = 0; iteration < iterationCount; ++iteration) {
        const double trial = std::lerp(best, farEnd, fraction);
        if (const double trialValue = function(trial); trialValue < minValue) {
            nearEnd = std::exchange(best, trial);
            minValue = trialValue;
        } else {
            farEnd = std::exchange(nearEnd, trial);
        }
    }
    return {best, minValue};
}

} // namespace

// Whether all gradients on a small circle around `point` lie in an open half-plane. A descent direction then
// exists, as on a kink too narrow for a grid to follow.
bool PatternSearch::isOnSlopedKink(PointView point)
{
    constexpr int directionCount = 32;
    constexpr double angleOffset = 0.37;    // of the spacing; keeps the samples off the axes and diagonals
    constexpr double radius = 1e-5;         // in cells; far above the error in `point`
    constexpr double angleTolerance = 1e-4; // if f is constant along a kink, the gap is π
    constexpr double pi = std::numbers::pi;
    std::vector<double> gradientAngles;
    for (int i = 0; i < directionCount; ++i) {
        const double angle = 2 * pi * (i + angleOffset) / directionCount;
        const Point gradient =
            m_evaluator.evaluateGradient(Point{point[0] + radius * m_cellSize[0] * std::cos(angle),
                                               point[1] + radius * m_cellSize[1] * std::sin(angle)});
        if (!std::isnormal(norm(gradient)))
            return false;
        gradientAngles.push_back(std::atan2(gradient[1] * m_cellSize[1], gradient[0] * m_cellSize[0]));
    }
    std::ranges::sort(gradientAngles);
    gradientAngles.push_back(gradientAngles.front() + 2 * pi);
    const auto isWideGap = [](double angle, double next) { return next - angle > pi + angleTolerance; };
    return std::ranges::adjacent_find(gradientAngles, isWideGap) != gradientAngles.end();
}

// Minimizes `sign` × f on successively finer grids. Returns nullopt at a pole, where the range of f does not
// shrink with the grid.
std::optional<CriticalPointCandidate> PatternSearch::minimizeByGridRefinement(Point point, double sign)
{
    constexpr int gridSize = 11;
    constexpr double shrinkFactor = 0.4;  // the next grid extends two cells from the best node
    constexpr double finalRadius = 1e-10; // in cells; reached in 26 iterations
    constexpr int maxIterations = 60;     // the rest are for moving the grid
    // Ratios of the final to the initial range of f, which shrinks as `radius`² at a smooth minimum.
    constexpr double poleRangeRatio = 0.02, smoothRangeRatio = 1e-14;
    const bool isPlane = point.size() == 2;
    double radius = 2;
    double value = m_evaluator.evaluateValue(point);
    double initialRange = 0, valueRange = 0;
    for (int iteration = 0; iteration < maxIterations && radius > finalRadius; ++iteration) {
        const auto sampleAxis = [&](int d) {
            return makeLinspace(makeCenteredInterval(point[d], radius * m_cellSize[d]), gridSize);
        };
        const std::vector<double> xs = sampleAxis(0);
        const std::vector<double> ys = isPlane ? sampleAxis(1) : std::vector{0.0};
        std::vector<double> values = m_evaluator.sampleValues(xs, ys);
        if (!isFinite(values))
            return std::nullopt;
        const auto [low, high] = std::ranges::minmax_element(values, {}, [&](double f) { return sign * f; });
        const int bestIndex = int(low - values.begin());
        const bool isImproved = sign * *low < sign * value;
        const int column = bestIndex % gridSize, row = bestIndex / gridSize;
        const bool isOnBoundary = column % (gridSize - 1) == 0 || (isPlane && row % (gridSize - 1) == 0);
        if (isImproved) {
            point = isPlane ? Point{xs[column], ys[row]} : Point{xs[column]};
            value = *low;
        }
        valueRange = std::abs(*high - *low);
        initialRange = iteration == 0 ? valueRange : initialRange;
        if (!(isImproved && isOnBoundary))
            radius *= shrinkFactor;
    }
    if (radius > finalRadius || valueRange > poleRangeRatio * initialRange)
        return std::nullopt;
    using enum CriticalPointCandidate::Kind;
    const auto nonsmoothKind = sign > 0 ? NonsmoothMinimum : NonsmoothMaximum;
    return CriticalPointCandidate{point, value,
                                  valueRange > smoothRangeRatio * initialRange ? nonsmoothKind : Stationary};
}

// Nested golden-section search: the minimum over y lies on the kink for every x, so the search stays on it.
Point PatternSearch::minimizeAlongKink(PointView point, double sign)
{
    constexpr double radius = 12; // in cells; the grid search can stall this far along the kink
    const auto minimizeOverY = [&](double x) {
        return minimizeByGoldenSection(makeCenteredInterval(point[1], radius * m_cellSize[1]), [&](double y) {
            return sign * m_evaluator.evaluateValue(std::array{x, y});
        });
    };
    const auto computeProfile = [&](double x) { return minimizeOverY(x).second; };
    const double x =
        minimizeByGoldenSection(makeCenteredInterval(point[0], radius * m_cellSize[0]), computeProfile).first;
    return {x, minimizeOverY(x).first};
}

std::optional<CriticalPointCandidate> PatternSearch::minimizeFrom(const Point &point, double sign)
{
    constexpr int maxKinkSearchCount = 6; // each takes about 2,800 evaluations
    std::optional<CriticalPointCandidate> candidate = minimizeByGridRefinement(point, sign);
    if (!candidate || point.size() == 1 || !isOnSlopedKink(candidate->point))
        return candidate;
    if (++m_kinkSearchCount > maxKinkSearchCount)
        return std::nullopt;
    candidate = minimizeByGridRefinement(minimizeAlongKink(candidate->point, sign), sign);
    return candidate && !isOnSlopedKink(candidate->point) ? candidate : std::nullopt;
}

} // namespace downhill
