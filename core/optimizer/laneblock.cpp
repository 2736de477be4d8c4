#include "core/optimizer/laneblock.h"

#include <cmath>

namespace downhill {

LaneBlock::LaneBlock(const StepProgram &program, int capacity)
    : m_dimension(program.dimension), m_stateSize(program.stateSize), m_stride(roundUpToSimdWidth(capacity)),
      m_storage(size_t(countRows()) * m_stride), m_rows(viewBatch(m_storage.data(), countRows(), m_stride))
{
    runIndices.resize(m_stride);
    searchStatuses.resize(m_stride);
    for (int phase = 0; phase < 3; ++phase, rotateStates()) {
        for (int row = 0; row < m_stateSize; ++row) {
            m_inputs[phase].push_back(currentState(row));
            m_outputs[phase].push_back(nextState(row));
        }
        m_inputs[phase].insert(m_inputs[phase].end(), {learningRate(), value()});
        m_outputs[phase].insert(m_outputs[phase].end(), {squaredGradientNorm(), value()});
        for (int d = 0; d < m_dimension; ++d) {
            m_inputs[phase].push_back(gradientEstimate(d));
            m_outputs[phase].push_back(gradient(d));
        }
    }
}

bool LaneBlock::isFinite(const double *rows, int lane) const
{
    for (int d = 0; d < m_dimension; ++d) {
        if (!std::isfinite(viewPoints(rows)[d, lane]))
            return false;
    }
    return true;
}

double LaneBlock::squaredStepLength(int lane) const
{
    double sum = 0;
    for (int d = 0; d < m_dimension; ++d) {
        const double step = nextState(d)[lane] - currentState(d)[lane];
        sum += step * step;
    }
    return sum;
}

void LaneBlock::refillFrom(LaneBlock &other)
{
    while (laneCount < m_stride && other.laneCount > 0)
        assignLaneFrom(other, --other.laneCount, laneCount++);
}

void LaneBlock::assignLaneFrom(const LaneBlock &source, int sourceLane, int targetLane)
{
    runIndices[targetLane] = source.runIndices[sourceLane];
    searchStatuses[targetLane] = source.searchStatuses[sourceLane];
    for (int row = 0; row < m_stateSize; ++row) {
        previousState(row)[targetLane] = source.previousState(row)[sourceLane];
        currentState(row)[targetLane] = source.currentState(row)[sourceLane];
        nextState(row)[targetLane] = source.nextState(row)[sourceLane];
    }
    for (int row = 0; row < scalarRowCount + m_dimension; ++row)
        auxiliaryRow(row)[targetLane] = source.auxiliaryRow(row)[sourceLane];
}

} // namespace downhill
