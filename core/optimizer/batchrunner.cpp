#include "core/optimizer/batchrunner.h"

#include <algorithm>
#include <numeric>

namespace downhill {

void BatchRunner::loadBlocks(std::span<const double> starts, std::span<const double> learningRates)
{
    const int runCount = int(starts.size()) / m_program.dimension;
    const int laneCount = std::min(runCount, maxBatchSize);
    if (!m_blocks.empty() && m_blocks.front().stride() < laneCount)
        m_blocks.clear();
    m_activeBlockCount = (runCount + maxBatchSize - 1) / maxBatchSize;
    while (m_blocks.size() < m_activeBlockCount)
        m_blocks.emplace_back(m_program, laneCount);
    m_terminations.resize(runCount);

    for (int first = 0; first < runCount; first += maxBatchSize) {
        LaneBlock &block = m_blocks[first / maxBatchSize];
        block.laneCount = std::min(maxBatchSize, runCount - first);
        std::iota(block.runIndices.begin(), block.runIndices.end(), first);
        std::ranges::fill(block.searchStatuses, SearchStatus::Ok);
        for (int d = 0; d < m_program.dimension; ++d)
            std::copy_n(starts.begin() + ptrdiff_t(d) * runCount + first, block.laneCount,
                        block.currentState(d));
        if (learningRates.size() == 1)
            std::fill_n(block.learningRate(), block.laneCount, learningRates[0]);
        else
            std::copy_n(learningRates.begin() + first, block.laneCount, block.learningRate());
        m_stepper.initializeState(block);
    }
}

std::span<const Termination> BatchRunner::runBatch(std::span<const double> starts,
                                                   std::span<const double> learningRates,
                                                   const TaskContext &task, const Observer &observer)
{
    loadBlocks(starts, learningRates);
    m_monitor.clearStationaryPoints();
    // Each block takes several steps while its rows are in the CPU cache, and then the lanes are compacted. A
    // pass lies within one page of the IterationTermCache.
    constexpr int earlyStoppingStepsPerPass = maxBatchSize / 4; // converged lanes need frequent compaction
    const int stepsPerPass = m_criteria.tolerance > 0 ? earlyStoppingStepsPerPass : maxBatchSize;
    // A progress report costs as much as many steps of a formula, but far less than a pass of a large fit.
    constexpr double minExpensiveOpCount = 1e4;
    constexpr int cheapProgressInterval = 16 * maxBatchSize;
    const int progressInterval =
        m_program.objective->estimatedOpCount() > minExpensiveOpCount ? stepsPerPass : cheapProgressInterval;
    for (int first = 0; first <= m_criteria.maxSteps && m_activeBlockCount > 0; first += stepsPerPass) {
        for (size_t i = 0; i < m_activeBlockCount; ++i)
            advanceBlock(m_blocks[i], first, std::min(first + stepsPerPass - 1, m_criteria.maxSteps), task,
                         observer);
        if (task.isCanceled())
            return {};
        if (first > 0 && first % progressInterval == 0)
            task.reportProgress(double(first) / m_criteria.maxSteps);
        compactLanes();
    }
    return m_terminations;
}

std::span<const Termination> BatchRunner::runRateSweep(PointView start, std::span<const double> learningRates,
                                                       const TaskContext &task, const Observer &observer)
{
    std::vector<double> starts;
    for (const double coordinate : start)
        starts.insert(starts.end(), learningRates.size(), coordinate);
    return runBatch(starts, learningRates, task, observer);
}

void BatchRunner::advanceBlock(LaneBlock &block, int firstStep, int lastStep, const TaskContext &task,
                               const Observer &observer)
{
    const double threshold = m_monitor.convergenceThreshold();
    // With zero tolerance only overflow terminates a lane, so the steps between checkpoints need no checks.
    constexpr int maxUncheckedSteps = 48; // bounds the work that is repeated after an overflow
    bool useUncheckedSteps = m_criteria.tolerance == 0 && !observer && m_program.uncheckedStepTape;
    for (int n = firstStep; n <= lastStep && block.laneCount > 0 && !task.isCanceled(); ++n) {
        if (useUncheckedSteps && !m_monitor.isCheckpoint(n)) {
            int end = n + 1;
            while (end < std::min({lastStep, n + maxUncheckedSteps, m_budget.maxSteps}) &&
                   !m_monitor.isCheckpoint(end))
                ++end;
            useUncheckedSteps = n < lastStep && m_stepper.runUncheckedSteps(block, n, end - n);
            n = useUncheckedSteps ? end : n;
        }
        const bool isCheckpoint = m_monitor.isCheckpoint(n);
        const auto mode =
            isCheckpoint || observer ? Stepper::OutputMode::Full : Stepper::OutputMode::StepOnly;
        const bool allLanesActive = m_stepper.computeStep(block, n, mode, threshold);
        if (observer)
            observer(block, n);
        if (m_stepper.isBudgetExhausted(m_budget.maxSteps, n) ||
            (!m_budget.allowsClassification && (!allLanesActive || n == m_criteria.maxSteps)))
            return abortBlock(block, n);
        if (!allLanesActive)
            m_monitor.removeTerminatedLanes(block, n, m_terminations);
        if (isCheckpoint)
            m_monitor.recordCheckpoint(block, n);
        if (n == m_criteria.maxSteps)
            m_monitor.terminateAtStepLimit(block, m_terminations, m_budget.maxSteps, task);
        block.rotateStates();
    }
}

void BatchRunner::abortBlock(LaneBlock &block, int n)
{
    for (; block.laneCount > 0; --block.laneCount)
        m_terminations[block.runIndices[block.laneCount - 1]] = {.reason = TerminationReason::BudgetExhausted,
                                                                 .stepCount = n};
}

void BatchRunner::compactLanes()
{
    for (size_t i = 0; i < m_activeBlockCount;) {
        LaneBlock &lastBlock = m_blocks[m_activeBlockCount - 1];
        if (i + 1 < m_activeBlockCount)
            m_blocks[i].refillFrom(lastBlock);
        if (lastBlock.laneCount == 0)
            --m_activeBlockCount;
        else
            ++i;
    }
}

} // namespace downhill
