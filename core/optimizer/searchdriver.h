// Steps a LaneBlock by a search method, converting between its rows and search states. Not thread-safe.
#pragma once

#include "core/optimizer/linesearchfunction.h"

namespace downhill {

class SearchDriver
{
public:
    SearchDriver(const StepProgram &program, Evaluator &evaluator)
        : m_program(program), m_function(program, evaluator)
    {
    }

    // Sets the block's nextState and searchStatuses. `gradients` is the first row of the effective gradient.
    void computeStep(LaneBlock &block, const double *gradients, double scheduleFactor, StepTrace *trace);

    std::int64_t roundCount() const { return m_function.roundCount(); }

private:
    void loadStates(const LaneBlock &block, const double *gradients, double scheduleFactor);

    const StepProgram &m_program;
    LineSearchFunction m_function;
    std::vector<SearchState> m_states;
    std::vector<SearchState *> m_activeStates;
    std::vector<double> m_storage; // per lane: its optimizer state, gradient and direction
};

} // namespace downhill
