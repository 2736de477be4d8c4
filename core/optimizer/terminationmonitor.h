// Applies the stopping criteria to the lanes of a block, and takes the measurements from which
// core/termination classifies them. Single runs and basin maps share it. Not thread-safe.
#pragma once

#include "core/base/parallel.h"
#include "core/optimizer/stepper.h"
#include "core/termination/stationarypoint.h"
#include "core/termination/unboundednesstest.h"

namespace downhill {

class TerminationMonitor
{
public:
    TerminationMonitor(const StepProgram &program, const StoppingCriteria &criteria, Stepper &stepper);

    const RunTraits &traits() const { return m_traits; }

    // A lane can have converged only if its squared gradient norm is at most this.
    double convergenceThreshold() const { return m_stopsEarly ? m_squaredTolerance : -1; }

    // Removes the lanes that terminate at step `n` from `block`. `terminations` is indexed by run.
    void removeTerminatedLanes(LaneBlock &block, int n, std::span<Termination> terminations);

    // The values of f at a few checkpoint steps are the only history kept for a lane.
    bool isCheckpoint(int n) const
    {
        return n == 0 || (n >= m_firstCheckpoint && (n >= m_traits.maxSteps - 1 ||
                                                     (n - m_firstCheckpoint) % m_checkpointInterval == 0));
    }
    void recordCheckpoint(LaneBlock &block, int n) const;

    // Classifies the lanes that have reached the step limit and empties `block`. No run is extended past
    // `lastAllowedStep`.
    void terminateAtStepLimit(LaneBlock &block, std::span<Termination> terminations, int lastAllowedStep,
                              const TaskContext &task);

    const std::vector<StationaryPoint> &stationaryPoints() const { return m_stationaryPoints; }
    void clearStationaryPoints();

private:
    class RunExtension;
    void extendRuns(LaneBlock &block, std::span<Termination> terminations, int lastAllowedStep,
                    const TaskContext &task);

    // For a lane with a non-finite squared gradient norm. Returns nullopt if the lane can continue.
    std::optional<Termination> checkFailure(const LaneBlock &block, int lane, int n);
    Termination resolveConvergence(const BatchView &points, int lane, bool isGradientZero, int n);
    Termination resolveStagnation(const LaneBlock &block, int lane, const Termination &stalled);

    const StepProgram &m_program;
    Stepper &m_stepper;
    Evaluator &m_evaluator = m_stepper.evaluator();
    RunTraits m_traits;
    bool m_stopsEarly;
    double m_squaredTolerance = m_traits.tolerance * m_traits.tolerance;
    int m_checkpointInterval;
    int m_firstCheckpoint;
    UnboundednessTest m_unboundednessTest{m_evaluator, m_traits.sign};
    std::vector<StationaryPoint> m_stationaryPoints;

    struct CacheEntry
    {
        int pointIndex;
        bool isGradientZero; // exactly, as for max(0, x)² at x < 0
    };
    std::vector<CacheEntry> m_recentPoints; // most recently used first
};

} // namespace downhill
