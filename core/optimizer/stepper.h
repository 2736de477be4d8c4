// Computes the next iterate for every lane of a block, for any method. Not thread-safe.
#pragma once

#include "core/eval/simddispatch.h"
#include "core/optimizer/iterationtermcache.h"
#include "core/optimizer/searchdriver.h"

namespace downhill {

class Stepper
{
public:
    explicit Stepper(const StepProgram &program);

    // Initializes the state variables for step 0 from the block's iterates and learning rates.
    void initializeState(LaneBlock &block);

    enum class OutputMode { StepOnly, Full };

    // Sets nextState and squaredGradientNorm, and also value and gradient if `mode` is Full or a norm is
    // non-finite. Returns whether every squared norm is finite and above `threshold`.
    bool computeStep(LaneBlock &block, int n, OutputMode mode, double threshold)
    {
        if (!m_fullStep)
            return computeUnfusedStep(block, n, threshold);
        TapeInterpreter &interpreter = mode == OutputMode::Full ? *m_fullStep : *m_checkedStep;
        runTape(interpreter, block, n, block.tapeOutputs());
        // Only the evaluator computes the gradient at a singularity. Elsewhere both paths are bit-identical.
        return areAllLanesActive(block, threshold) ||
               (!areAllLanesActive(block, -1) && computeUnfusedStep(block, n, threshold));
    }

    // Runs `stepCount` steps of uncheckedStepTape from step `n`. If any lane's state is then non-finite,
    // restores `block` and returns false.
    bool runUncheckedSteps(LaneBlock &block, int n, int stepCount);

    // As computeStep(), for a block of one lane, recording the intermediate values in `trace`.
    void traceStep(LaneBlock &block, int n, StepTrace &trace);

    // Whether the work up to step `n` exceeds a budget of `maxSteps` typical steps. One search can take
    // thousands of trials.
    bool isBudgetExhausted(int maxSteps, int n) const
    {
        return n >= maxSteps || (m_searchDriver && exceedsSearchBudget(maxSteps));
    }

    Evaluator &evaluator() { return *m_evaluator; }
    double scheduleFactor(int n) { return m_iterationTerms.scheduleFactor(n); }

private:
    void runTape(TapeInterpreter &interpreter, const LaneBlock &block, int n, double *const *outputs)
    {
        // Padding lanes hold stale values; running them is cheaper than handling a partial vector.
        const int paddedLaneCount = block.laneCount == 1 ? 1 : roundUpToSimdWidth(block.laneCount);
        m_iterationTerms.loadUniforms(interpreter, n);
        interpreter.run(block.tapeInputs(), outputs, paddedLaneCount);
    }
    bool areAllLanesActive(const LaneBlock &block, double threshold) const
    {
        const double *squaredNorms = block.squaredGradientNorm();
        return block.laneCount == 1 ? threshold < *squaredNorms && *squaredNorms < INFINITY
                                    : m_allBetween(squaredNorms, block.laneCount, threshold, INFINITY);
    }

    bool exceedsSearchBudget(int maxSteps) const;
    bool computeUnfusedStep(LaneBlock &block, int n, double threshold, StepTrace *trace = nullptr);
    void loadGradientPoints(const LaneBlock &block, int n);
    void estimateGradient(LaneBlock &block, int n);
    void estimateByDifferences(LaneBlock &block);
    double *const *prepareScratchRows(const LaneBlock &block);

    const StepProgram &m_program;
    std::unique_ptr<Evaluator> m_evaluator = m_program.objective->createEvaluator();
    IterationTermCache m_iterationTerms{m_program};
    TapeInterpreter m_initialState{m_program.initialStateTape};
    TapeInterpreter m_gradientPoint{m_program.gradientPointTape};
    TapeInterpreter m_gradientTransform{m_program.gradientTransformTape};
    TapeInterpreter m_update{m_program.updateTape};
    std::optional<TapeInterpreter> m_fullStep{m_program.fullStepTape};
    std::optional<TapeInterpreter> m_checkedStep{m_program.checkedStepTape};
    std::optional<TapeInterpreter> m_uncheckedStep{m_program.uncheckedStepTape};
    std::optional<SearchDriver> m_searchDriver;
    std::vector<double> m_savedState;
    std::vector<double> m_scratch; // dimension + 1 rows
    std::vector<double *> m_scratchRows;
    RangeCheckKernel m_allBetween = selectRangeCheckKernel();
};

} // namespace downhill
