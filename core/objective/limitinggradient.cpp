#include "core/objective/limitinggradient.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// The gradient is sampled on two spheres around the point. Both radii far exceed coordinate roundoff.
constexpr double outerRadius = 1e-7, innerRadius = 1e-10;
constexpr double largeCoordinateScale = 1e-3; // the radii are proportional to a coordinate above 1,000
constexpr double gradientRoundoff = 1e-12, valueRoundoff = 1e-14; // relative

// If the limit exists, the gradients on the inner sphere have less spread and not much larger norms.
constexpr double maxSpreadRatio = 0.8, maxNormRatio = 1.5;

struct SphereSamples
{
    std::vector<Point> gradients;
    double maxGradientNorm = 0;
    double maxValueChange = 0; // relative to f at the center
    double radius = 0;

    double computeSpread(PointView center) const
    {
        double spread = 0;
        for (const Point &gradient : gradients)
            spread = std::max(spread, distance(gradient, center));
        return spread;
    }
};

// Samples antipodal pairs in random directions, which lie on both sides of any singularity and not on one.
SphereSamples sampleSphere(const BranchEvaluator &evaluateBranch, PointView center, double value,
                           double scale)
{
    constexpr int pairCount = 4;
    SphereSamples samples;
    Point point(center.size()), gradient(center.size());
    for (int sample = 0; sample < 2 * pairCount; ++sample) {
        for (size_t d = 0; d < point.size(); ++d) {
            const double coordinateScale = std::max(1.0, largeCoordinateScale * std::abs(center[d]));
            const double offset = randomGaussian(0, sample / 2, d) * scale * coordinateScale;
            point[d] = center[d] + (sample % 2 == 0 ? offset : -offset);
        }
        const double sampleValue = evaluateBranch(point, gradient);
        if (!std::isfinite(sampleValue) || !isFinite(gradient))
            continue; // outside the domain
        samples.gradients.push_back(gradient);
        samples.maxGradientNorm = std::max(samples.maxGradientNorm, norm(gradient));
        samples.maxValueChange = std::max(samples.maxValueChange, std::abs(sampleValue - value));
        samples.radius = std::max(samples.radius, distance(point, center));
    }
    return samples;
}

} // namespace

Point computeLimitingGradient(const BranchEvaluator &evaluateBranch, PointView point)
{
    Point branchGradient(point.size());
    const double value = evaluateBranch(point, branchGradient);
    const SphereSamples outer = sampleSphere(evaluateBranch, point, value, outerRadius);
    const SphereSamples inner = sampleSphere(evaluateBranch, point, value, innerRadius);
    Point undefinedGradient(point.size(), NAN);
    if (inner.gradients.empty())
        return undefinedGradient;

    Point limit(point.size());
    for (const Point &gradient : inner.gradients)
        limit = addScaled(limit, 1.0 / double(inner.gradients.size()), gradient);
    const double outerSpread = outer.computeSpread(limit) + gradientRoundoff * inner.maxGradientNorm;
    const bool isConverging = inner.computeSpread(limit) <= maxSpreadRatio * outerSpread &&
                              inner.maxGradientNorm <= maxNormRatio * outer.maxGradientNorm;
    // By the mean value theorem, with margins for the sampling and for the rounding of f.
    const bool isContinuous = inner.maxValueChange <= 2 * outer.maxGradientNorm * outer.radius +
                                                          valueRoundoff * std::max(1.0, std::abs(value));
    if (!isConverging || !isContinuous)
        return undefinedGradient;
    if (distance(branchGradient, limit) <= outerSpread)
        return branchGradient;
    std::ranges::replace_if(limit, [&](double partial) { return std::abs(partial) <= outerSpread; }, 0.0);
    return limit;
}

} // namespace downhill
