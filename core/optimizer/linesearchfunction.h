// Evaluates sign·f at the trial points of a search method. The lanes of a block search in lockstep, so their
// trials are evaluated as one batch. Not thread-safe.
#pragma once

#include "core/optimizer/laneblock.h"
#include "core/optimizer/optimizer.h"

namespace downhill {

struct FunctionSample
{
    double stepLength = 0;
    double value = 0;
    double derivative = 0; // of `value` with respect to `stepLength`
};

// The search state of one lane.
struct SearchState
{
    PointView point;
    double value = 0;
    PointView gradient;
    double learningRate = 0;
    std::span<double> memory; // persists between steps; initially zero

    // point + stepLength × direction is the next trial point, and finally the next iterate.
    std::span<double> direction; // initially zero
    double stepLength = 0;
    SearchStatus status = SearchStatus::Ok;

    FunctionSample trial; // the most recent
    Run::EvaluationCounts evaluations;
    int lane = 0;

    bool changesPoint() const; // false if the step is lost to rounding
};

using SearchStates = std::span<SearchState *const>; // in ascending lane order

class LineSearchFunction
{
public:
    LineSearchFunction(const StepProgram &program, Evaluator &evaluator);

    void setTrialLog(std::vector<StepTrace::Trial> *trials) { m_trials = trials; } // null disables it
    double hyperparameter(const char *name) const
    {
        return m_program.hyperparameters.at(QLatin1String(name));
    }

    // Evaluate each state's next trial point into `trial`, without and with the directional derivative.
    void evaluateValues(SearchStates states);
    void evaluateDerivatives(SearchStates states);

    // Evaluates trials until `advance`, which sets a state's next step length, returns false for each state.
    void iterateTrials(std::vector<SearchState *> states, void (LineSearchFunction::*evaluate)(SearchStates),
                       auto advance)
    {
        while (!states.empty()) {
            (this->*evaluate)(states);
            size_t activeCount = 0;
            for (SearchState *state : states) {
                states[activeCount] = state;
                activeCount += advance(*state) ? 1 : 0;
            }
            states.resize(activeCount);
        }
    }

    std::int64_t roundCount() const { return m_roundCount; } // batches of trials so far

    // At each state's `point`. Entry e of state i is at [e * states.size() + i].
    const std::vector<double> &evaluateHessians(SearchStates states);

private:
    MutableBatchView loadTrialPoints(SearchStates states);
    void storeTrials(SearchStates states);
    void estimateDerivatives(SearchStates states);

    const StepProgram &m_program;
    Evaluator &m_evaluator;
    std::vector<StepTrace::Trial> *m_trials = nullptr;
    std::int64_t m_roundCount = 0;
    std::vector<double> m_points;
    std::vector<double> m_gradients;
    std::vector<double> m_values;
    std::vector<double> m_hessians;
};

} // namespace downhill
