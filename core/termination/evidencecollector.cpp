#include "core/termination/evidencecollector.h"

#include "core/base/numberformat.h"
#include "core/eval/hoisting.h"
#include "core/numerics/bisection.h"
#include "core/numerics/newton.h"
#include "core/termination/hessianspectrum.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

using enum ConvergenceObstacle;

// Returns the period of the final iterates, if they repeat through two periods.
std::optional<int> detectPeriod(const Trajectory &run)
{
    constexpr int maxPeriod = 256;     // a longer cycle is indistinguishable from chaos in a plot
    constexpr double tolerance = 1e-4; // relative to the amplitude; matches the display precision
    const int lastStep = run.lastStep();
    double amplitude = 0;
    for (int period = 1; period <= std::min(lastStep, maxPeriod); ++period) {
        amplitude = std::max(amplitude, distance(run.point(lastStep), run.point(lastStep - period)));
        bool isPeriodic = period > 1 && amplitude > 0;
        for (int n = lastStep; isPeriodic && n >= period && n > lastStep - 2 * period; --n)
            isPeriodic = distance(run.point(n), run.point(n - period)) <= tolerance * amplitude;
        if (isPeriodic)
            return period;
    }
    return std::nullopt;
}

BoundingBall computeTailBounds(const Trajectory &run, int stepCount)
{
    constexpr int maxStepCount = 1000; // ample for a radius that is shown to two digits
    const int firstStep = std::max(0, run.lastStep() + 1 - std::clamp(stepCount, 2, maxStepCount));
    BoundingBall bounds{Point(run.dimension)};
    for (int n = firstStep; n <= run.lastStep(); ++n)
        bounds.center = addScaled(bounds.center, 1.0 / (run.lastStep() + 1 - firstStep), run.point(n));
    for (int n = firstStep; n <= run.lastStep(); ++n)
        bounds.radius = std::max(bounds.radius, distance(bounds.center, run.point(n)));
    return bounds;
}

// Whether the expression of a kink or discontinuity changes sign between `from` and `to`.
bool crossesSingularity(const SymbolicObjective &symbolic, PointView from, PointView to)
{
    const std::vector<double> fromValues = evaluateAllNodes(symbolic.graph, from);
    const std::vector<double> toValues = evaluateAllNodes(symbolic.graph, to);
    const auto changesSign = [&](NodeId id) { return fromValues[id] * toValues[id] < 0; };
    return std::ranges::any_of(symbolic.singularities.kinks, changesSign) ||
           std::ranges::any_of(symbolic.singularities.discontinuities, changesSign);
}

// Returns the last point from `inside` to `outside` at which f is finite.
Point findDomainBoundary(Evaluator &evaluator, PointView inside, PointView outside)
{
    constexpr int iterationCount = 60;      // more than the bits of a double
    constexpr double zeroTolerance = 1e-12; // relative to the step; less is rounding error
    const Point direction = addScaled(outside, -1, inside);
    const Interval bracket = bisectInterval({0, 1}, iterationCount, [&](double fraction) {
        return std::isfinite(evaluator.evaluateValue(addScaled(inside, fraction, direction)));
    });
    return snapToZero(addScaled(inside, bracket.low, direction), zeroTolerance * norm(direction));
}

struct EvidenceCollector : EvidenceContext
{
    RunOutcome &outcome;
    OutcomeEvidence &evidence;
    const RunTraits &traits = evidence.traits;
    const int lastStep = trajectory.lastStep();
    const PointView lastPoint = trajectory.point(lastStep);
    const double learningRate = trajectory.learningRate;

    // Saddle-free Newton (Dauphin et al., 2014): absolute eigenvalues make the step a descent direction. Each
    // component is limited to a trust radius. Returns nullopt if that does not converge.
    std::optional<StationaryPoint> findStationaryPoint(PointView start) const
    {
        constexpr double opBudget = 2e7;             // a few milliseconds
        constexpr Interval iterationRange{6, 100};   // 6 for a nearly quadratic f, 100 if degenerate
        constexpr double initialRadius = 0.1;        // relative to 1 + |x|, to stay in the same basin
        constexpr double minDamping = 1e-6;          // a shorter step means that f is not smooth here
        constexpr double radiusGrowth = 2;           // after an undamped step, which confirms the model
        constexpr double backtrackingFactor = 0.25;  // reaches `minDamping` in ten trials
        constexpr int lineSearchEvaluationCount = 3; // typical; the Hessian costs `dimension` more
        const int dimension = trajectory.dimension;
        const double iterationCost = objective.estimatedOpCount() * (dimension + lineSearchEvaluationCount) +
                                     estimateEigendecompositionCost(dimension);
        double trustRadius = initialRadius * (1 + norm(start));
        const auto computeStep = [&](const NewtonState &state, const std::vector<double> &hessian) {
            if (state.stepCount > 0)
                trustRadius *= state.damping == 1 ? radiusGrowth : state.damping;
            const HessianSpectrum spectrum(hessian);
            NewtonStep step{.direction = Point(dimension), .minDamping = minDamping};
            for (int i = 0; i < dimension; ++i) {
                const double directionalDerivative =
                    traits.sign * dot(state.gradient, spectrum.eigenvector(i));
                // Raised where necessary, so that this component of the step is at most `trustRadius`.
                const double modifiedEigenvalue = std::max(std::abs(spectrum.eigenvalues()[i]),
                                                           std::abs(directionalDerivative) / trustRadius);
                if (directionalDerivative != 0)
                    step.direction = addScaled(step.direction, -directionalDerivative / modifiedEigenvalue,
                                               spectrum.eigenvector(i));
            }
            return step;
        };
        const NewtonState result = refineByNewton(
            evaluator, start, evaluator.evaluateGradient(start),
            {.maxStepCount =
                 int(std::clamp(opBudget / iterationCost, iterationRange.low, iterationRange.high)) - 1,
             .merit = NewtonOptions::Merit::Value,
             .sign = traits.sign,
             .backtrackingFactor = backtrackingFactor,
             .shouldContinue =
                 [&](const NewtonState &state) { return norm(state.gradient) > traits.tolerance; },
             .computeStep = computeStep});
        if (norm(result.gradient) <= traits.tolerance)
            return classifyStationaryPoint(evaluator, result.point, traits.tolerance);
        return std::nullopt;
    }

    std::optional<double> findMaxStableRate(double curvature) const
    {
        return stability ? stability->findMaxStableRate(curvature) : std::nullopt;
    }
    double getMaxCurvature(const StationaryPoint &point) const
    {
        return traits.sign > 0 ? point.maxEigenvalue : -point.minEigenvalue;
    }

    void measureConvergence()
    {
        constexpr double instabilityMargin = 1.001; // the limit is shown to four digits
        const StationaryPoint &reached = evidence.stationaryPoint.value();
        if (reached.kind == traits.targetOutcome() && !reached.isDegenerate)
            outcome.maxStableRate = findMaxStableRate(getMaxCurvature(reached));
        if (outcome.maxStableRate && learningRate > instabilityMargin * *outcome.maxStableRate &&
            !traits.isClipped)
            evidence.obstacle = UnstableRate;
    }

    void measureDomainError()
    {
        if (const SymbolicObjective *symbolic = objective.symbolicForm())
            evidence.nonFiniteOp = findFirstNonFiniteOp(*symbolic, lastPoint);
        if (lastStep > 0)
            evidence.domainBoundary =
                findDomainBoundary(evaluator, trajectory.point(lastStep - 1), lastPoint);
    }

    // Returns whether the method is unstable at an optimum found from `start` and within `maxDistance` of it.
    bool detectInstability(PointView start, double maxDistance)
    {
        constexpr double limitTolerance = 1e-7; // relative error of the curvature at a numerical optimum
        const auto optimum = stability ? findStationaryPoint(start) : std::nullopt;
        if (!optimum || optimum->kind != traits.targetOutcome() ||
            distance(optimum->point, start) > maxDistance)
            return false;
        const double curvature = getMaxCurvature(*optimum);
        const std::optional<double> limit = findMaxStableRate(curvature);
        if (limit ? learningRate < *limit * (1 - limitTolerance) : !stability->isUndamped(curvature))
            return false;
        outcome.maxStableRate = limit;
        evidence.obstacle = limit ? UnstableRate : Undamped;
        evidence.stationaryPoint = optimum;
        evidence.curvature = curvature;
        return true;
    }

    void measureOscillation()
    {
        constexpr int tailDivisor = 2; // the first half of an aperiodic run may be a transient
        outcome.period = detectPeriod(trajectory);
        evidence.tail = computeTailBounds(trajectory, outcome.period.value_or(lastStep / tailDivisor));
        if (detectInstability(evidence.tail.center, evidence.tail.radius))
            return;
        const SymbolicObjective *symbolic = objective.symbolicForm();
        const auto crossesKink = [&](int n) {
            return crossesSingularity(*symbolic, trajectory.point(n), trajectory.point(n - 1));
        };
        if (symbolic && lastStep > 1 && (crossesKink(lastStep) || crossesKink(lastStep - 1)) &&
            !findStationaryPoint(evidence.tail.center))
            evidence.obstacle = KinkCrossing;
        else if (!traits.isSearch)
            evidence.obstacle = LongSteps;
    }

    void measureDivergence()
    {
        evidence.bestStep = std::ranges::min(std::views::iota(0, std::max(lastStep, 1)), {},
                                             [&](int n) { return traits.sign * trajectory.value(n); });
        const PointView bestPoint = trajectory.point(evidence.bestStep);
        if (detectInstability(bestPoint, INFINITY))
            return;
        evidence.curvature = computeMaxCurvature(evaluator, bestPoint, traits.sign);
        if (const auto limit = findMaxStableRate(evidence.curvature); limit && *limit <= learningRate) {
            evidence.obstacle = LocallyUnstableRate;
            evidence.localMaxStableRate = *limit;
        } else if (!traits.isSearch) {
            evidence.obstacle = LongSteps;
        }
    }

    void measureProgress()
    {
        const bool convergesLater = outcome.reason == TerminationReason::ConvergesAfterLimit;
        evidence.isDampedOscillation =
            outcome.reason == TerminationReason::DampedOscillation ||
            (convergesLater && !traits.isSearch && lastStep > 1 &&
             dot(trajectory.gradient(lastStep), trajectory.gradient(lastStep - 1)) < 0 &&
             trajectory.stepLength(lastStep) < trajectory.stepLength(lastStep - 1));
        if (convergesLater || outcome.reason == TerminationReason::Undecided || traits.isStochastic)
            return;
        const auto &nearby = evidence.stationaryPoint = findStationaryPoint(lastPoint);
        if (!nearby || nearby->kind != traits.targetOutcome())
            evidence.obstacle = nearby && nearby->kind == OutcomeKind::Saddle ? NearbySaddle : Unknown;
        else if (nearby->isDegenerate && !nearby->isNonIsolated)
            evidence.obstacle = DegenerateOptimum;
        else
            measureConvergenceRate(*nearby);
    }

    void measureConvergenceRate(const StationaryPoint &optimum)
    {
        // The flat directions of a non-isolated optimum need no progress.
        const double maxCurvature = getMaxCurvature(optimum);
        const double minCurvature = optimum.isNonIsolated ? maxCurvature
                                    : traits.sign > 0     ? optimum.minEigenvalue
                                                          : -optimum.maxEigenvalue;
        ConvergenceRateMeasurements measured{learningRate, maxCurvature,
                                             optimum.isNonIsolated ? 1 : maxCurvature / minCurvature,
                                             findMaxStableRate(maxCurvature)};
        if (measured.maxStableRate) {
            measured.stiffContraction = stability->computeSpectralRadius(learningRate, maxCurvature);
            measured.flatContraction = stability->computeSpectralRadius(learningRate, minCurvature);
            measured.stiffContractionAtDecreasedRate =
                stability->computeSpectralRadius(measured.rateDecrease * learningRate, maxCurvature);
            measured.flatContractionAtIncreasedRate =
                stability->computeSpectralRadius(measured.rateIncrease * learningRate, minCurvature);
        }
        outcome.maxStableRate = measured.maxStableRate;
        evidence.obstacle = classifySlowConvergence(measured, traits);
        evidence.conditionNumber = measured.conditionNumber;
        evidence.contraction = measured.stiffContraction;
        if (measured.maxStableRate && evidence.obstacle != UnstableRate && !traits.isClipped)
            estimateRemainingSteps(optimum, std::max(measured.stiffContraction, measured.flatContraction));
    }

    // Assumes linear convergence, so f must be nearly quadratic from the last iterate to `optimum`.
    void estimateRemainingSteps(const StationaryPoint &optimum, double contraction)
    {
        constexpr double maxNewtonError = 0.2; // relative; a Newton step is exact on a quadratic
        const PointView gradient = trajectory.gradient(lastStep);
        const Point toOptimum = addScaled(optimum.point, -1, lastPoint);
        const Point newtonStep =
            HessianSpectrum(evaluator.evaluateHessian(optimum.point))
                .computeNewtonStep(gradient, flatCurvatureRatio * getMaxCurvature(optimum));
        const double stepCount = std::log(traits.tolerance / norm(gradient)) / std::log(contraction);
        if (distance(newtonStep, toOptimum) < maxNewtonError * norm(toOptimum) && stepCount >= 1 &&
            std::isfinite(stepCount))
            evidence.remainingStepCount = stepCount;
    }
};

} // namespace

ConvergenceObstacle classifySlowConvergence(const ConvergenceRateMeasurements &measured,
                                            const RunTraits &traits)
{
    constexpr double maxWellConditioned = 20; // above it, even the best rate needs over 100 steps
    // A fraction of the largest stable rate. Below it, the learning rate is the main cause of slowness.
    constexpr double minLimitedRateFraction = 0.1;
    constexpr double contractionTolerance = 1e-11; // the error of a computed spectral radius
    const bool isIllConditioned = measured.conditionNumber > maxWellConditioned;
    if (!measured.maxStableRate)
        return isIllConditioned ? IllConditioning : Unknown;
    const double rate = measured.learningRate;
    const double limit = *measured.maxStableRate;
    if (rate >= limit)
        return UnstableRate;
    // The stiff direction overshoots and is the slowest, and a smaller rate would speed it up.
    if (rate > measured.rateDecrease * limit && rate * measured.maxCurvature > 1 &&
        measured.stiffContraction >= measured.flatContraction &&
        measured.stiffContraction > measured.stiffContractionAtDecreasedRate)
        return RateNearLimit;
    if (isIllConditioned && rate > minLimitedRateFraction * limit)
        return IllConditioning;
    if (measured.flatContraction > contractionTolerance + measured.flatContractionAtIncreasedRate)
        return SmallRate;
    return traits.hasMomentum && measured.stiffContraction < 1 ? Underdamped : Unknown;
}

void collectEvidence(const EvidenceContext &context, RunOutcome &outcome, OutcomeEvidence &evidence)
{
    constexpr int noiseTailDivisor = 4; // a stochastic run may reach its noise floor only in its last quarter
    EvidenceCollector collector{context, outcome, evidence};
    if (isConverged(outcome.kind))
        collector.measureConvergence();
    else if (outcome.reason == TerminationReason::OutsideDomain)
        collector.measureDomainError();
    else if (outcome.kind == OutcomeKind::Kink)
        evidence.isNonsmoothOptimum =
            isNonsmoothMinimum(context.evaluator, collector.lastPoint, evidence.traits.sign);
    else if (outcome.kind == OutcomeKind::Oscillating)
        collector.measureOscillation();
    else if (outcome.kind == OutcomeKind::Diverged)
        collector.measureDivergence();
    else if (outcome.kind == OutcomeKind::Hovering)
        evidence.tail = computeTailBounds(context.trajectory, collector.lastStep / noiseTailDivisor);
    else if (outcome.kind == OutcomeKind::Unfinished)
        collector.measureProgress();
    if (context.objective.model())
        evidence.fit = collectFitEvidence(context, outcome.kind);
}

} // namespace downhill
