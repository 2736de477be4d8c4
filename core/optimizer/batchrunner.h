// Runs any number of start points to termination in lockstep. A single run is a batch of one, so a basin map
// and a run agree exactly. Not thread-safe.
#pragma once

#include "core/optimizer/terminationmonitor.h"

namespace downhill {

class BatchRunner
{
public:
    BatchRunner(const StepProgram &program, const StoppingCriteria &criteria,
                const IterationBudget &budget = {})
        : m_program(program), m_criteria(criteria), m_budget(budget)
    {
    }

    // Called for each block at each step, with f and the gradient set, before terminated lanes are removed.
    using Observer = std::function<void(const LaneBlock &, int n)>;

    // Coordinate d of start i is starts[d * count + i]. `learningRates` has one entry, or one per start.
    // Returns a termination per start, or an empty span if `task` is canceled. Their indices into
    // stationaryPoints() are valid until the next call.
    std::span<const Termination> runBatch(std::span<const double> starts,
                                          std::span<const double> learningRates, const TaskContext &task,
                                          const Observer &observer = {});

    // As runBatch(), from one `start` at each of `learningRates`.
    std::span<const Termination> runRateSweep(PointView start, std::span<const double> learningRates,
                                              const TaskContext &task, const Observer &observer = {});

    const std::vector<StationaryPoint> &stationaryPoints() const { return m_monitor.stationaryPoints(); }
    const RunTraits &traits() const { return m_monitor.traits(); }
    Stepper &stepper() { return m_stepper; }

private:
    void loadBlocks(std::span<const double> starts, std::span<const double> learningRates);
    void advanceBlock(LaneBlock &block, int firstStep, int lastStep, const TaskContext &task,
                      const Observer &observer);
    void abortBlock(LaneBlock &block, int n);
    void compactLanes();

    const StepProgram &m_program;
    StoppingCriteria m_criteria;
    IterationBudget m_budget;
    Stepper m_stepper{m_program};
    TerminationMonitor m_monitor{m_program, m_criteria, m_stepper};
    std::vector<LaneBlock> m_blocks;
    size_t m_activeBlockCount = 0;
    std::vector<Termination> m_terminations;
};

} // namespace downhill
