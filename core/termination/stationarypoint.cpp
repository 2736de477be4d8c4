#include "core/termination/stationarypoint.h"

#include "core/base/random.h"
#include "core/numerics/newton.h"
#include "core/termination/hessianspectrum.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace downhill {
namespace {

// In this file `radius` is computeCaptureRadius(), the length scale of the problem.
constexpr double searchRadiusFactor = 3;    // a Newton iterate this many radii away belongs to another point
constexpr double minProbeFraction = 1e-4;   // of `radius`: the nearest offset at which a slope is measured
constexpr double minRelativeOffset = 1e-12; // of a coordinate; a smaller one is lost to rounding
constexpr double noiseMargin = 10; // a gradient is nonzero if it exceeds its estimated error by this factor

enum RandomSeed { PerturbationSeed = 1, DirectionSeed, NeighborSeed };

// Returns a random offset that changes the rounding errors at `point`, but hardly the exact gradient.
Point makePerturbation(Point point, int sample)
{
    constexpr double relativeSize = 1e-13; // a few hundred ulps
    for (size_t d = 0; d < point.size(); ++d)
        point[d] *= relativeSize * randomGaussian(PerturbationSeed, sample, d);
    return point;
}

// Estimates the gradient's rounding error from its second differences over a few hundred ulps. For an
// expanded (x − 100)⁴ this is far larger than the gradient's magnitude suggests.
double estimateGradientNoise(Evaluator &evaluator, const Point &point)
{
    constexpr int sampleCount = 4; // only the order of magnitude matters
    const Point centerGradient = evaluator.evaluateGradient(point);
    double noise = 0;
    for (int sample = 0; sample < sampleCount; ++sample) {
        const Point offset = makePerturbation(point, sample);
        const Point sum = addScaled(evaluator.evaluateGradient(addScaled(point, 1, offset)), 1,
                                    evaluator.evaluateGradient(addScaled(point, -1, offset)));
        noise = std::fmax(noise, norm(addScaled(sum, -2, centerGradient)));
    }
    return noise;
}

struct RefinedPoint
{
    Point point;
    double gradientNorm = 0;
    double positionError = 0; // distance to the stationary point, up to a small factor
};

// The Newton step restricted to the largest eigenvalues that capture most of the gradient. Near a
// non-isolated minimum the tangential eigenvalue is tiny and unreliable, and the full step would travel far
// along the set of minima.
Point computeTruncatedNewtonStep(const HessianSpectrum &spectrum, PointView gradient)
{
    constexpr double cutoffRatio = 10;           // admits the eigenvalues one decade at a time
    constexpr double minCapturedFraction = 0.75; // of ‖g‖², so that the step at least halves ‖g‖
    const double gradientNorm = norm(gradient);
    double cutoff = 1 / cutoffRatio * spectrum.spectralNorm();
    for (; cutoff > cutoffRatio * eigenvalueEpsilon * spectrum.spectralNorm(); cutoff /= cutoffRatio) {
        double capturedFraction = 0;
        for (size_t i = 0; i < gradient.size(); ++i) {
            if (std::abs(spectrum.eigenvalues()[i]) > cutoff)
                capturedFraction += std::pow(dot(gradient, spectrum.eigenvector(i)) / gradientNorm, 2);
        }
        if (capturedFraction > minCapturedFraction)
            break;
    }
    return spectrum.computeNewtonStep(gradient, cutoff);
}

// Solves ∇f = 0 near `start`, which may lead to a saddle or a maximum as well as a minimum.
RefinedPoint refinePoint(Evaluator &evaluator, PointView start, double radius)
{
    constexpr int maxStepCount = 300;         // convergence at a degenerate point is only linear
    constexpr double minStepFraction = 1e-3;  // if a step this short does not reduce ‖g‖, noise dominates
    constexpr double stepTolerance = 1e-12;   // of `radius`; far below the offset of any probe
    constexpr double maxErrorFraction = 1e-2; // of `radius`; a noisy step overestimates the error
    double stepLength = 0;
    double fullStepLength = 0;
    const auto shouldContinue = [&](const NewtonState &state) {
        return norm(state.gradient) > 0 && distance(state.point, start) < searchRadiusFactor * radius;
    };
    const auto computeStep = [&](const NewtonState &state, const std::vector<double> &hessian) {
        const HessianSpectrum spectrum(hessian);
        Point direction = computeTruncatedNewtonStep(spectrum, state.gradient);
        stepLength = norm(direction);
        fullStepLength =
            norm(spectrum.computeNewtonStep(state.gradient, eigenvalueEpsilon * spectrum.spectralNorm()));
        return NewtonStep{.direction = std::move(direction),
                          .initialDamping = std::min(1.0, searchRadiusFactor * radius / stepLength),
                          .minDamping = minStepFraction * (std::min(stepLength, radius) / stepLength),
                          .isSmall = fullStepLength < stepTolerance * radius};
    };
    const NewtonState result = refineByNewton(evaluator, start, evaluator.evaluateGradient(start),
                                              {.maxStepCount = maxStepCount,
                                               .merit = NewtonOptions::Merit::GradientNorm,
                                               .shouldContinue = shouldContinue,
                                               .computeStep = computeStep});
    RefinedPoint refined{result.point, norm(result.gradient), result.damping * stepLength};
    if (result.status == NewtonState::Status::LineSearchFailed)
        refined.positionError = std::min(fullStepLength, maxErrorFraction * radius);
    else if (refined.gradientNorm == 0 && result.stepCount == 1)
        refined.positionError = 0; // the first step was exact; a later zero may be due to rounding
    return refined;
}

// Returns the axes of the orthonormal `basis` and directions between them (random if there are over 2 axes).
std::vector<Point> sampleUnitDirections(const std::vector<PointView> &basis)
{
    constexpr int angleCount = 48; // a multiple of 8, to include the axes and diagonals
    std::vector<Point> directions;
    const Point origin(basis[0].size());
    for (const PointView axis : basis)
        directions.insert(directions.end(), {addScaled(origin, 1, axis), addScaled(origin, -1, axis)});
    for (int i = 0; basis.size() == 2 && i < angleCount; ++i) {
        const double angle = 2 * std::numbers::pi * i / angleCount;
        if (i % (angleCount / 4) != 0)
            directions.push_back(
                addScaled(addScaled(origin, std::cos(angle), basis[0]), std::sin(angle), basis[1]));
    }
    for (int i = 0; basis.size() > 2 && i < 2 * angleCount; ++i) {
        Point sum = origin;
        for (size_t k = 0; k < basis.size(); ++k)
            sum = addScaled(sum, randomGaussian(DirectionSeed, i, k), basis[k]);
        directions.push_back(addScaled(origin, 1 / norm(sum), sum));
    }
    return directions;
}

// Finds how f changes along the directions away from a stationary point: by the second-order test, and along
// the degenerate eigenvectors of the Hessian by sampling the gradient.
struct NeighborhoodProbe
{
    static constexpr double errorMargin = 100; // the estimates of position error and noise are rough

    Evaluator &evaluator;
    const Point &center;
    double positionError;
    const HessianSpectrum &spectrum;
    double radius;
    double noise;

    std::vector<size_t> nondegenerateIndices;
    std::vector<PointView> degenerateDirections;
    bool hasAscent = false;
    bool hasDescent = false;
    bool hasConstantDirection = false;

    // An eigenvalue is nondegenerate if it is stable well beyond `positionError`. That of x³ is not.
    void classifyEigenvalues()
    {
        constexpr double minUncertaintyFraction = 1e-6; // of `radius`, for when the estimated error is 0
        constexpr double positionRoundoff = 1e-14;      // relative; about 50 ulps
        constexpr double maxCurvatureChange = 0.25;     // relative; well short of a change of sign
        constexpr double minEigenvalueRatio = 1e-9;     // to the largest; less may be accumulated roundoff
        const double uncertainty = std::max(
            {minUncertaintyFraction * radius, errorMargin * positionError, positionRoundoff * norm(center)});
        for (size_t i = 0; i < center.size(); ++i) {
            const double eigenvalue = spectrum.eigenvalues()[i];
            const PointView direction = spectrum.eigenvector(i);
            const auto isEigenvalueStable = [&](double offset) {
                const auto hessian = evaluator.evaluateHessian(addScaled(center, offset, direction));
                const auto rows = hessian | std::views::chunk(direction.size());
                double curvature = 0;
                for (const auto [weight, row] : std::views::zip(direction, rows))
                    curvature += weight * dot(row, direction);
                return std::abs(curvature - eigenvalue) < maxCurvatureChange * std::abs(eigenvalue);
            };
            if (std::abs(eigenvalue) > minEigenvalueRatio * spectrum.spectralNorm() &&
                std::abs(eigenvalue) * radius > errorMargin * noise && isEigenvalueStable(uncertainty) &&
                isEigenvalueStable(-uncertainty)) {
                (eigenvalue > 0 ? hasAscent : hasDescent) = true;
                nondegenerateIndices.push_back(i);
            } else {
                degenerateDirections.push_back(direction);
            }
        }
    }

    // Whether a degenerate direction has a nonzero derivative, even one below the gradient's rounding error,
    // as y does for x² + e^−y. Unlike rounding error, it persists under perturbation and at a small distance.
    bool hasResidualSlope() const
    {
        constexpr double perturbedTolerance = 0.01; // relative; rounding error would change entirely
        constexpr double offsetsPerRadius = 100;
        constexpr double offsetTolerance = 0.5; // relative; near a stationary point the slope changes by more
        return std::ranges::any_of(degenerateDirections, [&](PointView direction) {
            const double slope = dot(evaluator.evaluateGradient(center), direction);
            const auto isSlopePreserved = [&](double scale, PointView offset, double tolerance) {
                const Point gradient = evaluator.evaluateGradient(addScaled(center, scale, offset));
                return std::abs(dot(gradient, direction) / slope - 1) < tolerance;
            };
            return isSlopePreserved(1, makePerturbation(center, 0), perturbedTolerance) &&
                   isSlopePreserved(1, makePerturbation(center, 1), perturbedTolerance) &&
                   isSlopePreserved(radius / offsetsPerRadius, direction, offsetTolerance) &&
                   isSlopePreserved(-radius / offsetsPerRadius, direction, offsetTolerance);
        });
    }

    // Records the sign of the nearest directional derivative that exceeds rounding error.
    void probeDirection(const Point &direction)
    {
        constexpr double offsetRatio = 10;      // one probe per decade, since only the sign is needed
        constexpr double maxOffsetFactor = 1.5; // includes the offset `radius` despite rounding
        constexpr double minCosine = 1e-3; // a smaller component of the gradient may be error in `direction`
        const double minOffset =
            std::min(radius, std::max({minProbeFraction * radius, errorMargin * positionError,
                                       minRelativeOffset * norm(center)}));
        const double curvatureError = eigenvalueEpsilon * spectrum.spectralNorm();
        for (int i = 0; i == 0 || minOffset * std::pow(offsetRatio, i) < maxOffsetFactor * radius; ++i) {
            const double offset = minOffset * std::pow(offsetRatio, i);
            const Point point = projectOntoCriticalManifold(addScaled(center, offset, direction));
            const Point gradient = evaluator.evaluateGradient(point);
            if (!std::isfinite(evaluator.evaluateValue(point)))
                return; // outside the domain
            const double slope = dot(gradient, direction);
            const double roundoff =
                nondegenerateIndices.empty() ? 0 : curvatureError * (offset + norm(center));
            if (std::abs(slope) > noiseMargin * noise + minCosine * norm(gradient) + roundoff) {
                (slope > 0 ? hasAscent : hasDescent) = true;
                return;
            }
        }
        hasConstantDirection = true;
    }

    // Applies the chord method in the nondegenerate directions, so that a probe follows a curved valley:
    // Peano's (y − x²)(y − 2x²) has a minimum along every line through its saddle.
    Point projectOntoCriticalManifold(Point point) const
    {
        constexpr int maxIterations = 12; // the Hessian is reused, so convergence is linear, but fast
        for (int iteration = 0; iteration < maxIterations && !nondegenerateIndices.empty(); ++iteration) {
            const Point gradient = evaluator.evaluateGradient(point);
            Point projected = point;
            for (const size_t i : nondegenerateIndices) {
                const PointView axis = spectrum.eigenvector(i);
                projected = addScaled(projected, -dot(gradient, axis) / spectrum.eigenvalues()[i], axis);
            }
            if (projected == point || !(distance(projected, center) < searchRadiusFactor * radius))
                break;
            point = std::move(projected);
        }
        return point;
    }
};

bool isLocallyConstant(Evaluator &evaluator, PointView point, double radius)
{
    constexpr int sampleCount = 16;         // in opposite pairs, so that a slope on only one side is found
    constexpr double zeroGradient = 1e-300; // a smaller gradient is at the limit of underflow
    for (int sample = 0; sample < sampleCount; ++sample) {
        Point neighbor(std::from_range, point);
        for (size_t d = 0; d < neighbor.size(); ++d)
            neighbor[d] += (sample % 2 == 0 ? 1 : -1) * randomGaussian(NeighborSeed, sample / 2, d) *
                           std::max(minProbeFraction * radius, minRelativeOffset * std::abs(neighbor[d]));
        if (norm(evaluator.evaluateGradient(neighbor)) > zeroGradient)
            return false;
    }
    return true;
}

} // namespace

double computeCaptureRadius(double tolerance)
{
    constexpr double maxDegree = 6; // of the flattest minimum, x⁶, that is told apart from a plateau
    return std::pow(tolerance, 1 / maxDegree);
}

StationaryPoint classifyStationaryPoint(Evaluator &evaluator, PointView point, double tolerance)
{
    constexpr double underflowGradient = 1e-290;  // Newton's method cannot reduce a smaller gradient
    constexpr double minGradientReduction = 1e-7; // Newton's method achieves this only near a zero
    // Capture radii, within which the result is reused.
    constexpr double flatCaptureFraction = 0.25;  // of `radius`, where f is flat and there is no single point
    constexpr double clearanceFraction = 0.75;    // of the distance beyond `radius` to the Newton result
    constexpr double displacementMargin = 1.5;    // includes other runs that stop about as far away
    constexpr double maxQuadraticFraction = 1e-2; // of `radius`: how far the quadratic model is trusted

    const double radius = computeCaptureRadius(tolerance);
    const auto makePlateau = [&](double captureRadius, bool isNonIsolated = false) {
        return StationaryPoint{.point = Point(std::from_range, point),
                               .value = evaluator.evaluateValue(point),
                               .isNonIsolated = isNonIsolated,
                               .captureRadius = captureRadius};
    };
    const double initialGradientNorm = norm(evaluator.evaluateGradient(point));
    if (initialGradientNorm < underflowGradient &&
        (initialGradientNorm > 0 || isLocallyConstant(evaluator, point, radius)))
        return makePlateau(flatCaptureFraction * radius, true);

    const RefinedPoint center = refinePoint(evaluator, point, radius);
    const double displacement = distance(center.point, point);
    if (displacement > radius)
        return makePlateau(clearanceFraction * (displacement - radius));
    const HessianSpectrum spectrum(evaluator.evaluateHessian(center.point));
    const double noise = estimateGradientNoise(evaluator, center.point);
    const double roundingError =
        noiseMargin * noise + eigenvalueEpsilon * spectrum.spectralNorm() * (radius + norm(center.point));
    if (center.gradientNorm > roundingError &&
        !(center.gradientNorm < minGradientReduction * initialGradientNorm &&
          center.positionError < minProbeFraction * radius))
        return makePlateau(0); // the gradient is small but has no zero nearby

    NeighborhoodProbe probe{evaluator, center.point, center.positionError, spectrum, radius, noise};
    probe.classifyEigenvalues();
    if (probe.hasResidualSlope())
        return makePlateau(flatCaptureFraction * radius);
    const bool isDegenerate = !probe.degenerateDirections.empty();
    if (isDegenerate && !(probe.hasAscent && probe.hasDescent)) {
        for (const Point &direction : sampleUnitDirections(probe.degenerateDirections))
            probe.probeDirection(direction);
    }
    if (!probe.hasAscent && !probe.hasDescent)
        return makePlateau(0, true);

    // For an eigenvalue λ, the gradient is within `tolerance` in a ball of diameter 2 tolerance / λ.
    const double quadraticRadius =
        std::min(2 * tolerance / spectrum.minAbsEigenvalue(), maxQuadraticFraction * radius);
    const double isolatedRadius =
        std::min(radius, std::max(displacementMargin * displacement, isDegenerate ? 0 : quadraticRadius));
    return {.kind = probe.hasAscent && probe.hasDescent ? OutcomeKind::Saddle
                    : probe.hasAscent                   ? OutcomeKind::Minimum
                                                        : OutcomeKind::Maximum,
            .point = center.point,
            .value = evaluator.evaluateValue(center.point),
            .minEigenvalue = spectrum.eigenvalues().front(),
            .maxEigenvalue = spectrum.eigenvalues().back(),
            .isDegenerate = isDegenerate,
            .isNonIsolated = probe.hasConstantDirection,
            .captureRadius = probe.hasConstantDirection ? flatCaptureFraction * radius : isolatedRadius};
}

bool isNonsmoothMinimum(Evaluator &evaluator, PointView point, double sign)
{
    constexpr double minRadius = 1e-6;       // small enough that f is linear along each ray
    constexpr double relativeRadius = 1e-10; // large enough to resolve directions far from the origin
    constexpr double valueRoundoff = 1e-14;  // relative
    constexpr int maxIterations = 40;        // bounds the cost at a minimum, where the norm only tends to 0
    const double radius = std::max(minRadius, relativeRadius * norm(point));
    const double value = sign * evaluator.evaluateValue(point);
    const auto isLower = [&](const Point &trial) {
        return sign * evaluator.evaluateValue(trial) < value - valueRoundoff * std::abs(value);
    };

    std::vector<Point> axes(point.size(), Point(point.size()));
    for (size_t d = 0; d < axes.size(); ++d)
        axes[d][d] = 1;
    Point minNormGradient;
    for (const Point &direction : sampleUnitDirections({axes.begin(), axes.end()})) {
        const Point trial = addScaled(point, radius, direction);
        if (isLower(trial))
            return false;
        if (const Point gradient = evaluator.evaluateGradient(trial); isFinite(gradient))
            minNormGradient = gradient;
    }

    // The cone of descent directions at a kink can be narrow. Steepest descent is opposite the minimum-norm
    // point in the convex hull of nearby gradients, found by Gilbert's algorithm (1966).
    for (int iteration = 0; iteration < maxIterations && norm(minNormGradient) > 0; ++iteration) {
        const Point trial = addScaled(point, -sign * radius / norm(minNormGradient), minNormGradient);
        if (isLower(trial))
            return false;
        const Point change = addScaled(evaluator.evaluateGradient(trial), -1, minNormGradient);
        if (!(norm(change) > 0) || !isFinite(change))
            break;
        const double weight = std::clamp(-dot(minNormGradient, change) / dot(change, change), 0.0, 1.0);
        minNormGradient = addScaled(minNormGradient, weight, change);
    }
    return true;
}

} // namespace downhill
