// Continues runs past their step limit, unrecorded, and measures windows of steps for classifyTrend().
#include "core/optimizer/terminationmonitor.h"
#include "core/optimizer/windowstatistics.h"
#include "core/termination/hessianspectrum.h"

#include <cmath>
#include <utility>

namespace downhill {

class TerminationMonitor::RunExtension : TrendProbe
{
public:
    // `block` must be at the step limit, with its next state computed.
    RunExtension(TerminationMonitor &monitor, LaneBlock &block, std::span<Termination> terminations)
        : m_monitor(monitor), m_block(block), m_terminations(terminations), m_runs(block.laneCount),
          m_finalIterates(size_t(block.laneCount) * block.dimension())
    {
        for (int lane = 0; lane < block.laneCount; ++lane) {
            ExtendedRun &run = m_runs[lane];
            run.runIndex = std::exchange(block.runIndices[lane], lane);
            run.finalIterate =
                std::span(m_finalIterates).subspan(size_t(lane) * block.dimension(), block.dimension());
            double squaredDrift = 0;
            for (int d = 0; d < block.dimension(); ++d) {
                run.finalIterate[d] = block.currentState(d)[lane];
                squaredDrift += std::pow(block.nextState(d)[lane] - block.previousState(d)[lane], 2);
            }
            if (isTwoCycle(squaredDrift, block.squaredStepLength(lane)))
                run.cycleStepLength = std::sqrt(block.squaredStepLength(lane));
            run.trend.finalIterateNorm = norm(run.finalIterate);
            run.trend.wasImproving = block.checkpointValue()[lane] > -INFINITY;
        }
    }

    // Removes each lane after the first window that shows its trend, until the block is empty. Checks the
    // budget and polls `task` for cancellation before every step.
    void classifyLanes(int lastAllowedStep, const TaskContext &task)
    {
        for (int windowLength = firstWindowLength; m_block.laneCount > 0; windowLength *= 2) {
            m_statistics.beginWindow();
            for (int i = 0; i < windowLength && m_block.laneCount > 0; ++i) {
                while (m_block.laneCount > 0 &&
                       (m_stepper.isBudgetExhausted(lastAllowedStep, m_stepIndex) || task.isCanceled()))
                    terminateLane(m_block.laneCount - 1, {.reason = TerminationReason::BudgetExhausted});
                m_statistics.accumulateStep(i);
                advanceBlock();
            }
            for (m_probedLane = m_block.laneCount - 1; m_probedLane >= 0; --m_probedLane) {
                TrendMeasurements &trend = getRun(m_probedLane).trend;
                trend.secondPrevious = trend.previous;
                trend.previous =
                    std::exchange(trend.current, m_statistics.summarizeWindow(m_probedLane, windowLength));
                trend.isFinalWindow = windowLength >= finalWindowLength;
                if (windowLength == firstWindowLength)
                    trend.initialMaxStepLength = trend.current.maxStepLength;
                else if (const auto termination = classifyTrend(trend, m_traits, *this))
                    terminateLane(m_probedLane, *termination);
            }
        }
    }

private:
    struct ExtendedRun
    {
        int runIndex = 0;
        std::span<double> finalIterate;
        double cycleStepLength = 0; // nonzero if the run was in a 2-cycle at the step limit
        TrendMeasurements trend;
    };
    ExtendedRun &getRun(int lane) { return m_runs[m_block.runIndices[lane]]; }

    void terminateLane(int lane, Termination termination)
    {
        // Only rounding error ends an unstable cycle, so what follows does not describe the recorded steps.
        const ExtendedRun &run = getRun(lane);
        if (run.cycleStepLength > 0 && termination.reason != TerminationReason::BudgetExhausted &&
            hasLeftCycle(std::sqrt(m_block.squaredStepLength(lane)), run.cycleStepLength))
            termination = {OutcomeKind::Oscillating, TerminationReason::UnstableCycle};
        termination.stepCount = m_traits.maxSteps;
        m_terminations[run.runIndex] = termination;
        m_statistics.removeLane(lane);
        m_block.removeLane(lane);
    }

    void advanceBlock()
    {
        const double squaredTolerance = m_monitor.m_squaredTolerance;
        m_block.rotateStates();
        if (m_block.laneCount == 0 ||
            m_stepper.computeStep(m_block, ++m_stepIndex, Stepper::OutputMode::Full, squaredTolerance))
            return;
        for (int lane = m_block.laneCount - 1; lane >= 0; --lane) {
            const double squaredNorm = m_block.squaredGradientNorm()[lane];
            if (squaredNorm <= squaredTolerance && m_block.squaredStepLength(lane) <= squaredTolerance)
                terminateLane(
                    lane, {.reason = TerminationReason::ConvergesAfterLimit, .convergenceStep = m_stepIndex});
            else if (const auto failure = squaredNorm < INFINITY
                                              ? std::nullopt
                                              : m_monitor.checkFailure(m_block, lane, m_stepIndex))
                terminateLane(lane, classifyLateFailure(failure->kind, getRun(lane).trend.wasImproving));
        }
    }

    Point gatherVector(WindowStatistics::Vector vector)
    {
        return m_block.gatherPoint(m_statistics.row(vector), m_probedLane);
    }

    Point computeWindowCenter()
    {
        const Point low = gatherVector(WindowStatistics::LowerBound);
        return addScaled(low, 0.5, addScaled(gatherVector(WindowStatistics::UpperBound), -1, low));
    }

    bool isUnboundedAlongDrift() override
    {
        return m_monitor.m_unboundednessTest.isUnboundedAlongRay(
            gatherVector(WindowStatistics::StartPoint),
            m_block.gatherPoint(m_block.currentState(), m_probedLane));
    }

    bool isRateUnstable() override
    {
        const double curvature = computeMaxCurvature(m_evaluator, computeWindowCenter(), m_traits.sign);
        const double rate = m_block.learningRate()[m_probedLane];
        return curvature > 0 && m_program.linearUpdate->computeSpectralRadius(rate, curvature) > 1;
    }

    NoiseMeasurements measureNoise() override
    {
        const ExtendedRun &run = getRun(m_probedLane);
        const Point center = computeWindowCenter();
        const Point meanGradient = addScaled(Point(center.size()), 1.0 / run.trend.current.stepCount,
                                             gatherVector(WindowStatistics::GradientSum));
        const HessianSpectrum spectrum(m_evaluator.evaluateHessian(center));
        const Point newtonStep = spectrum.computeNewtonStep(m_evaluator.evaluateGradient(center),
                                                            flatCurvatureRatio * spectrum.spectralNorm());
        return {dot(meanGradient, meanGradient), norm(newtonStep), distance(run.finalIterate, center)};
    }

    TerminationMonitor &m_monitor;
    const RunTraits &m_traits = m_monitor.m_traits;
    const StepProgram &m_program = m_monitor.m_program;
    Stepper &m_stepper = m_monitor.m_stepper;
    Evaluator &m_evaluator = m_monitor.m_evaluator;
    LaneBlock &m_block; // its runIndices are replaced by indices into m_runs
    std::span<Termination> m_terminations;
    std::vector<ExtendedRun> m_runs;
    std::vector<double> m_finalIterates;
    WindowStatistics m_statistics{m_block, m_traits.sign};
    int m_stepIndex = m_traits.maxSteps;
    int m_probedLane = 0;
};

void TerminationMonitor::extendRuns(LaneBlock &block, std::span<Termination> terminations,
                                    int lastAllowedStep, const TaskContext &task)
{
    RunExtension(*this, block, terminations).classifyLanes(lastAllowedStep, task);
}

} // namespace downhill
