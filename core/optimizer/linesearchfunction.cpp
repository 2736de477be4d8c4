#include "core/optimizer/linesearchfunction.h"

#include "core/optimizer/centraldifference.h"

namespace downhill {

bool SearchState::changesPoint() const
{
    for (size_t d = 0; d < point.size(); ++d) {
        if (point[d] + stepLength * direction[d] != point[d])
            return true;
    }
    return false;
}

LineSearchFunction::LineSearchFunction(const StepProgram &program, Evaluator &evaluator)
    : m_program(program), m_evaluator(evaluator), m_points(size_t(program.dimension) * maxBatchSize),
      m_gradients(m_points.size()), m_values(maxBatchSize)
{
}

MutableBatchView LineSearchFunction::loadTrialPoints(SearchStates states)
{
    const auto points = viewBatch(m_points.data(), m_program.dimension, int(states.size()), maxBatchSize);
    for (int d = 0; d < m_program.dimension; ++d) {
        double *row = getRow(points, d).data();
        for (const SearchState *state : states)
            *row++ = state->point[d] + state->stepLength * state->direction[d];
    }
    return points;
}

void LineSearchFunction::storeTrials(SearchStates states)
{
    ++m_roundCount;
    for (size_t i = 0; i < states.size(); ++i) {
        SearchState &state = *states[i];
        state.trial.stepLength = state.stepLength;
        state.trial.value = m_program.sign * m_values[i];
        ++state.evaluations.valueCount;
        if (m_trials)
            m_trials->push_back({addScaled(state.point, state.stepLength, state.direction), m_values[i]});
    }
}

void LineSearchFunction::evaluateValues(SearchStates states)
{
    m_evaluator.evaluateValues(loadTrialPoints(states), m_values.data());
    storeTrials(states);
}

void LineSearchFunction::evaluateDerivatives(SearchStates states)
{
    if (m_program.options.differenceStep > 0)
        return estimateDerivatives(states);
    const auto gradients =
        viewBatch(m_gradients.data(), m_program.dimension, int(states.size()), maxBatchSize);
    m_evaluator.evaluateGradients(loadTrialPoints(states), m_values.data(), gradients);
    storeTrials(states);
    for (size_t i = 0; i < states.size(); ++i) {
        SearchState &state = *states[i];
        double derivative = 0;
        for (size_t d = 0; d < state.direction.size(); ++d)
            derivative += gradients[d, i] * state.direction[d];
        state.trial.derivative = m_program.sign * derivative;
        ++state.evaluations.gradientCount;
    }
}

void LineSearchFunction::estimateDerivatives(SearchStates states)
{
    const auto computeOffset = [&](size_t i) {
        return m_program.options.differenceStep / norm(states[i]->direction);
    };
    const auto evaluateAtOffset = [&](double side, double *values) {
        const MutableBatchView points = loadTrialPoints(states);
        for (size_t i = 0; i < states.size(); ++i) {
            const double offset = side * computeOffset(i);
            for (size_t d = 0; d < states[i]->direction.size(); ++d)
                points[d, i] += offset * states[i]->direction[d];
        }
        m_evaluator.evaluateValues(points, values);
    };
    computeCentralDifferences(int(states.size()), evaluateAtOffset, computeOffset, m_values.data());
    for (size_t i = 0; i < states.size(); ++i) {
        states[i]->trial.derivative = m_program.sign * m_values[i];
        states[i]->evaluations.valueCount += 2;
    }
    evaluateValues(states);
}

const std::vector<double> &LineSearchFunction::evaluateHessians(SearchStates states)
{
    const int count = int(states.size());
    const int dimension = m_program.dimension;
    const MutableBatchView points = viewBatch(m_points.data(), dimension, count);
    for (int i = 0; i < count; ++i) {
        assignLane(points, i, states[i]->point);
        states[i]->evaluations.gradientCount += dimension; // a Hessian counts as n gradients
    }
    m_evaluator.evaluateHessians(points, resizeBatch(m_hessians, dimension * dimension, count));
    for (double &entry : m_hessians)
        entry *= m_program.sign;
    return m_hessians;
}

} // namespace downhill
