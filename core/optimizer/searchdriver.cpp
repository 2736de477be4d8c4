#include "core/optimizer/searchdriver.h"

#include "core/optimizer/searchmethod.h"

#include <algorithm>
#include <cmath>

namespace downhill {

void SearchDriver::loadStates(const LaneBlock &block, const double *gradients, double scheduleFactor)
{
    const int dimension = m_program.dimension;
    const ptrdiff_t stateSize = m_program.stateSize;
    const Run::EvaluationCounts gradientCost =
        m_program.searchMethod->usesGradient ? m_program.evaluationsPerGradient() : Run::EvaluationCounts();
    m_storage.resize(block.laneCount * (stateSize + 2L * dimension));
    m_states.resize(block.laneCount);
    m_activeStates.clear();
    const BatchView current = block.viewRows(block.currentState(), m_program.stateSize);
    const BatchView gradientRows = block.viewPoints(gradients);
    double *storage = m_storage.data();
    for (int lane = 0; lane < block.laneCount; ++lane) {
        // The squared norm can overflow while the gradient is finite.
        if (!std::isfinite(block.squaredGradientNorm()[lane]) &&
            !(std::isfinite(block.value()[lane]) && block.isFinite(block.gradient(), lane)))
            continue;
        for (ptrdiff_t row = 0; row < stateSize; ++row)
            storage[row] = current[row, lane];
        const std::span gradient(storage + stateSize, dimension);
        const std::span direction(gradient.data() + dimension, dimension);
        for (ptrdiff_t d = 0; d < dimension; ++d) {
            gradient[d] = gradientRows[d, lane];
            direction[d] = 0;
        }
        SearchState &state = m_states[lane];
        state.point = {storage, size_t(dimension)};
        state.value = m_program.sign * block.value()[lane];
        state.gradient = gradient;
        state.learningRate = block.learningRate()[lane] * scheduleFactor;
        state.memory = {storage + dimension + searchCounterCount, storage + stateSize};
        state.direction = direction;
        state.stepLength = 0;
        state.status = SearchStatus::Ok;
        state.evaluations = gradientCost;
        state.lane = lane;
        m_activeStates.push_back(&state);
        storage = direction.data() + dimension;
    }
}

void SearchDriver::computeStep(LaneBlock &block, const double *gradients, double scheduleFactor,
                               StepTrace *trace)
{
    loadStates(block, gradients, scheduleFactor);
    m_function.setTrialLog(trace ? &trace->trials : nullptr);
    if (!m_activeStates.empty())
        m_program.searchMethod->computeStep(m_function, m_activeStates);

    std::copy(block.currentState(), block.currentState(m_program.stateSize), block.nextState());
    std::fill_n(block.searchStatuses.begin(), block.laneCount, SearchStatus::Ok);
    // With a stochastic gradient or a schedule factor of 0, a later search may succeed.
    const bool mayRecover = m_program.isStochastic() || scheduleFactor == 0;
    const int dimension = m_program.dimension;
    const MutableBatchView next = block.viewRows(block.nextState(), m_program.stateSize);
    for (const SearchState *state : m_activeStates) {
        for (int d = 0; d < dimension && state->status == SearchStatus::Ok; ++d)
            next[d, state->lane] += state->stepLength * state->direction[d];
        next[dimension, state->lane] += double(state->evaluations.valueCount);
        next[dimension + 1, state->lane] += double(state->evaluations.gradientCount);
        for (size_t i = 0; i < state->memory.size(); ++i)
            next[dimension + searchCounterCount + i, state->lane] = state->memory[i];

        if (state->status != SearchStatus::Ok &&
            !(mayRecover && state->status == SearchStatus::LineSearchFailed)) {
            block.searchStatuses[state->lane] = state->status;
            block.squaredGradientNorm()[state->lane] = INFINITY;
        }
        if (trace) {
            trace->learningRate = state->status == SearchStatus::Ok ? state->stepLength : 0;
            trace->direction.assign(state->direction.begin(), state->direction.end());
        }
    }
}

} // namespace downhill
