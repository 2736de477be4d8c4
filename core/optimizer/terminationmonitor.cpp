#include "core/optimizer/terminationmonitor.h"

#include "core/optimizer/searchmethod.h"
#include "core/termination/hessianspectrum.h"
#include "core/termination/nonfiniteop.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// Checkpoints in the second half of a run. A chaotic run improves at all of them with probability about 1/7!.
constexpr int checkpointCount = 6;

RunTraits makeRunTraits(const StepProgram &program, const StoppingCriteria &criteria)
{
    const SearchMethod *search = program.searchMethod;
    return {.maxSteps = criteria.maxSteps,
            .tolerance = criteria.effectiveTolerance(),
            .sign = program.sign,
            .isSearch = search != nullptr,
            .isNewton = search && search->direction == SearchDirection::Newton,
            .usesGradient = !search || search->usesGradient,
            .hasMomentum = !search && program.stateSize > program.dimension,
            .hasLinearUpdate = program.linearUpdate.has_value(),
            .isClipped = program.options.clipNorm != 0,
            .isStochastic = program.isStochastic(),
            .usesMiniBatches = program.usesMiniBatches()};
}

StepLimitMeasurements measureAtStepLimit(const LaneBlock &block, int lane, bool isRateDecayed)
{
    StepLimitMeasurements measured{.squaredGradientNorm = block.squaredGradientNorm()[lane],
                                   .isStagnant = true,
                                   .wasImproving = block.checkpointValue()[lane] > -INFINITY,
                                   .isRateDecayed = isRateDecayed};
    for (int d = 0; d < block.dimension(); ++d) {
        const double x = block.currentState(d)[lane];
        const double lastStep = x - block.previousState(d)[lane];
        const double nextStep = block.nextState(d)[lane] - x;
        measured.squaredStepLength += nextStep * nextStep;
        measured.stepAlignment += nextStep * lastStep;
        measured.isStagnant =
            measured.isStagnant && isRoundingError(nextStep, x) && isRoundingError(lastStep, x);
    }
    return measured;
}

} // namespace

TerminationMonitor::TerminationMonitor(const StepProgram &program, const StoppingCriteria &criteria,
                                       Stepper &stepper)
    : m_program(program), m_stepper(stepper), m_traits(makeRunTraits(program, criteria)),
      m_stopsEarly(criteria.tolerance > 0),
      m_checkpointInterval(std::max(1, criteria.maxSteps / (2 * checkpointCount))),
      m_firstCheckpoint(criteria.maxSteps - (checkpointCount - 1) * m_checkpointInterval)
{
}

void TerminationMonitor::clearStationaryPoints()
{
    m_stationaryPoints.clear();
    m_recentPoints.clear();
}

void TerminationMonitor::recordCheckpoint(LaneBlock &block, int n) const
{
    double *checkpointValues = block.checkpointValue();
    const double *values = block.value();
    const double sign = m_program.sign;
    if (n == 0)
        std::fill_n(checkpointValues, block.laneCount, INFINITY);
    for (int lane = 0; lane < block.laneCount; ++lane)
        checkpointValues[lane] =
            sign * values[lane] < checkpointValues[lane] ? sign * values[lane] : -INFINITY;
}

void TerminationMonitor::removeTerminatedLanes(LaneBlock &block, int n, std::span<Termination> terminations)
{
    const double *squaredNorms = block.squaredGradientNorm();
    const BatchView points = block.viewPoints(block.currentState());
    const double threshold = convergenceThreshold();
    for (int lane = block.laneCount - 1; lane >= 0; --lane) {
        const double squaredNorm = squaredNorms[lane];
        if (threshold < squaredNorm && squaredNorm < INFINITY)
            continue;
        std::optional<Termination> termination;
        if (!(squaredNorm <= threshold))
            termination = checkFailure(block, lane, n);
        else if (block.squaredStepLength(lane) <= m_squaredTolerance)
            termination = resolveConvergence(points, lane, squaredNorm == 0, n);

        // With zero tolerance every step is taken, even by a search that has converged.
        const bool keepsRunning = termination && termination->reason == TerminationReason::Converged &&
                                  !m_stopsEarly && n < m_traits.maxSteps &&
                                  block.searchStatuses[lane] != SearchStatus::Ok &&
                                  block.searchStatuses[lane] != SearchStatus::NoLowerNeighbor;
        if (termination && !keepsRunning) {
            terminations[block.runIndices[lane]] = *termination;
            block.removeLane(lane);
        }
    }
}

Termination TerminationMonitor::resolveConvergence(const BatchView &points, int lane, bool isGradientZero,
                                                   int n)
{
    const auto containsPoint = [&](const CacheEntry &entry) {
        const StationaryPoint &cached = m_stationaryPoints[entry.pointIndex];
        double squaredDistance = 0;
        for (ptrdiff_t d = 0; d < m_program.dimension; ++d)
            squaredDistance += (points[d, lane] - cached.point[d]) * (points[d, lane] - cached.point[d]);
        return squaredDistance <= cached.captureRadius * cached.captureRadius &&
               (entry.isGradientZero == isGradientZero ||
                (!cached.isNonIsolated && cached.kind != OutcomeKind::Plateau));
    };
    auto found = std::ranges::find_if(m_recentPoints, containsPoint);
    if (found == m_recentPoints.end()) {
        m_stationaryPoints.push_back(
            classifyStationaryPoint(m_evaluator, copyLane(points, lane), m_traits.tolerance));
        constexpr size_t cacheCapacity = 128; // bounds the linear search where stationary points are dense
        m_recentPoints.resize(std::min(m_recentPoints.size() + 1, cacheCapacity));
        found = m_recentPoints.end() - 1;
        *found = {int(m_stationaryPoints.size()) - 1, isGradientZero};
    }
    std::rotate(m_recentPoints.begin(), found, found + 1);
    const int pointIndex = m_recentPoints.front().pointIndex;
    return {m_stationaryPoints[pointIndex].kind, TerminationReason::Converged, n, pointIndex};
}

Termination TerminationMonitor::resolveStagnation(const LaneBlock &block, int lane,
                                                  const Termination &stalled)
{
    const Point point = block.gatherPoint(block.currentState(), lane);
    const HessianSpectrum spectrum(m_evaluator.evaluateHessian(point));
    const Point step = spectrum.computeNewtonStep(block.gatherPoint(block.gradient(), lane), 0);
    if (!(spectrum.minAbsEigenvalue() > 0 && isAtResolutionLimit(norm(step), norm(point))))
        return stalled;
    Termination converged = resolveConvergence(viewAsLane(point), 0, false, stalled.stepCount);
    converged.reason = TerminationReason::ResolutionLimit;
    return converged.kind == OutcomeKind::Plateau ? stalled : converged;
}

std::optional<Termination> TerminationMonitor::checkFailure(const LaneBlock &block, int lane, int n)
{
    const SearchStatus status = block.searchStatuses[lane];
    const double value = block.value()[lane];
    const bool isPointFinite = block.isFinite(block.currentState(), lane);
    if (status == SearchStatus::Ok && isPointFinite && std::isfinite(value) &&
        block.isFinite(block.gradient(), lane))
        return std::nullopt; // only the squared norm overflowed

    const Point point = block.gatherPoint(block.currentState(), lane);
    const Point previous = block.gatherPoint(block.previousState(), lane);
    FailureMeasurements measured{.stepIndex = n,
                                 .searchStatus = status,
                                 .isPointFinite = isPointFinite,
                                 .hasNanCoordinate = std::isnan(dot(point, point)),
                                 .pointNorm = norm(point),
                                 .previousPointNorm = norm(previous),
                                 .value = m_traits.sign * value};
    const SymbolicObjective *symbolic = m_program.objective->symbolicForm();
    if (status != SearchStatus::Ok) {
        measured.gradientNorm = norm(block.gatherPoint(block.gradient(), lane));
        if (measured.gradientNorm > m_traits.tolerance)
            measured.previousValue = m_traits.sign * m_evaluator.evaluateValue(previous);
    } else if (!isPointFinite) {
        measured.gradientNorm = norm(m_evaluator.evaluateGradient(previous));
    } else if (symbolic && !std::isfinite(value)) {
        const auto nonFiniteOp =
            m_program.isAlwaysDefined ? std::nullopt : findFirstNonFiniteOp(*symbolic, point);
        measured.isOverflow = !nonFiniteOp || nonFiniteOp->isOverflow;
    }

    Termination termination = classifyFailure(measured, m_traits);
    if (termination.reason == TerminationReason::Converged)
        return resolveConvergence(viewAsLane(termination.stepCount < n ? previous : point), 0,
                                  measured.gradientNorm == 0, termination.stepCount);
    if (termination.reason == TerminationReason::LineSearchFailed)
        return resolveStagnation(block, lane, termination);
    if (termination.kind == OutcomeKind::Diverged && termination.reason == TerminationReason::Overflow &&
        m_unboundednessTest.isUnboundedAlongRay(previous, point))
        termination.kind = OutcomeKind::Unbounded;
    return termination;
}

void TerminationMonitor::terminateAtStepLimit(LaneBlock &block, std::span<Termination> terminations,
                                              int lastAllowedStep, const TaskContext &task)
{
    const int n = m_traits.maxSteps;
    // A schedule with a warm-up peaks after step 0, so the peak is estimated from two more samples.
    constexpr int shortWarmUpDivisor = 8; // just after a typical warm-up, which takes a tenth of the steps
    constexpr int longWarmUpDivisor = 2;  // the peak of a symmetric one-cycle schedule
    const bool isRateDecayed = n > 0 && !m_program.options.schedule.isEmpty() &&
                               hasRateDecayed(m_stepper.scheduleFactor(n),
                                              std::max({m_stepper.scheduleFactor(0),
                                                        m_stepper.scheduleFactor(n / shortWarmUpDivisor),
                                                        m_stepper.scheduleFactor(n / longWarmUpDivisor)}));
    const BatchView points = block.viewPoints(block.currentState());
    const BatchView nextPoints = block.viewPoints(block.nextState());
    std::array<bool, maxBatchSize> needsExtension{};
    for (int lane = 0; lane < block.laneCount; ++lane) {
        const StepLimitMeasurements measured = measureAtStepLimit(block, lane, isRateDecayed);
        std::optional<Termination> termination = classifyAtStepLimit(measured, m_traits);
        if (!termination)
            needsExtension[lane] = true;
        else if (termination->reason == TerminationReason::Converged)
            termination = resolveConvergence(points, lane, measured.squaredGradientNorm == 0, n);
        else if (termination->reason == TerminationReason::StepUnderflow)
            termination = resolveStagnation(block, lane, *termination);
        else if (termination->reason == TerminationReason::Improving)
            m_unboundednessTest.addRay(block.runIndices[lane], points, nextPoints, lane);
        terminations[block.runIndices[lane]] = termination.value_or(Termination());
    }
    for (const int runIndex : m_unboundednessTest.takeUnboundedRuns())
        terminations[runIndex] = {OutcomeKind::Unbounded, TerminationReason::UnboundedDescent, n};

    if (!std::ranges::contains(needsExtension, true)) {
        block.laneCount = 0;
        return;
    }
    for (int lane = block.laneCount - 1; lane >= 0; --lane) {
        if (!needsExtension[lane])
            block.removeLane(lane);
    }
    extendRuns(block, terminations, lastAllowedStep, task);
}

} // namespace downhill
