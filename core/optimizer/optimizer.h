// A method with its hyperparameters and options, validated and compiled for one objective. The start point
// and the learning rate are run-time arguments, so changing either needs no recompilation.
#pragma once

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/optimizer/stepprogram.h"

namespace downhill {

// The intermediate values of the step from n to n + 1.
struct StepTrace
{
    double learningRate = 0; // alpha × schedule(n), or the step length of a search
    Point gradientPoint;
    Point effectiveGradient; // after estimation, negation for ascent, noise and clipping
    Point step;              // momentumTerm + gradientTerm
    Point momentumTerm;      // the step for a zero gradient; zero for a stateless method
    Point gradientTerm;
    Point effectiveRates; // per coordinate for an adaptive rule; otherwise empty

    // For an update rule, per coordinate: its inputs, in UpdateRule::Input order, and its statements' values.
    std::vector<std::vector<double>> ruleInputs;
    std::vector<std::vector<double>> ruleResults;

    // For a search method: the step is learningRate × direction, and `trials` are the points evaluated.
    struct Trial
    {
        Point point;
        double value;
    };
    Point direction;
    std::vector<Trial> trials;
};

using OptimizerPtr = std::shared_ptr<const class Optimizer>;

// Immutable and thread-safe.
class Optimizer
{
public:
    // Ignores the learningRate, start and styleIndex of `options`.
    static Expected<OptimizerPtr> create(const ObjectivePtr &objective, const RunOptions &options);

    // Returns null if `task` is canceled.
    RunPtr run(PointView start, double learningRate, const StoppingCriteria &criteria,
               const TaskContext &task = {}) const;

    // The full run if it fits in `opBudget` (in the units of estimateStepCost()); otherwise a prefix of it
    // with no outcome.
    struct PartialRun
    {
        RunPtr run;
        bool isComplete = false;
    };
    PartialRun runWithBudget(double opBudget, PointView start, double learningRate,
                             const StoppingCriteria &criteria) const;

    // Recomputes step `n` of a run of this optimizer. For the last step, traces the step that would follow.
    StepTrace traceStep(const Run &run, int n) const;

    // Returns a round learning rate that suits this method from `start`, chosen by trial runs.
    double suggestRate(PointView start, const StoppingCriteria &criteria) const;

    // Whether create() would give an equivalent optimizer for these arguments.
    bool matches(const ObjectivePtr &objective, const RunOptions &options) const;

    const ObjectivePtr &objective() const { return m_program.objective; }
    const RunOptions &options() const { return m_program.options; }
    const UpdateRule *rule() const { return m_program.rule ? &*m_program.rule : nullptr; }
    // The number of doubles in a record, which is what a Trajectory stores for one step: the optimizer state
    // (the iterate first), then f, then the gradient.
    int recordWidth() const { return m_program.stateSize + 1 + m_program.dimension; }
    double estimateStepCost() const; // in the units of Objective::estimatedOpCount()
    const StepProgram &program() const { return m_program; }

private:
    PartialRun executeRun(PointView start, double learningRate, const StoppingCriteria &criteria,
                          const IterationBudget &budget, const TaskContext &task) const;

    StepProgram m_program;
};

} // namespace downhill
