// The state of up to maxBatchSize runs at the same step, one per lane, as rows of tape inputs and outputs.
#pragma once

#include "core/optimizer/stepprogram.h"

namespace downhill {

class LaneBlock
{
public:
    LaneBlock(const StepProgram &program, int capacity);

    int laneCount = 0;
    std::vector<int> runIndices; // index of each lane's run in the batch
    std::vector<SearchStatus> searchStatuses;

    int dimension() const { return m_dimension; }
    int stride() const { return m_stride; } // distance between consecutive rows

    // The optimizer state. Its first dimension() rows are the iterate.
    double *previousState(int row = 0) const { return stateRow(m_phase == 0 ? 2 : m_phase - 1, row); }
    double *currentState(int row = 0) const { return stateRow(m_phase, row); }
    double *nextState(int row = 0) const { return stateRow(m_phase == 2 ? 0 : m_phase + 1, row); }

    double *learningRate() const { return auxiliaryRow(0); }
    // sign·f at the last checkpoint, or −∞ once any checkpoint has failed to improve on the one before.
    double *checkpointValue() const { return auxiliaryRow(1); }
    // Non-finite if the iterate, f or the gradient is non-finite, or if the search failed.
    double *squaredGradientNorm() const { return auxiliaryRow(2); }
    double *value() const { return auxiliaryRow(3); }
    double *gradient(int d = 0) const { return auxiliaryRow(scalarRowCount + d); }
    double *gradientEstimate(int d = 0) const { return auxiliaryRow(scalarRowCount + m_dimension + d); }

    // Inputs: currentState, learningRate, value, gradientEstimate.
    // Outputs: nextState, squaredGradientNorm, value, gradient.
    const double *const *tapeInputs() const { return m_inputs[m_phase].data(); }
    double *const *tapeOutputs() const { return m_outputs[m_phase].data(); }

    // Views the occupied lanes of the rows that begin at `firstRow`.
    auto viewRows(auto *firstRow, int rowCount) const
    {
        return viewBatch(firstRow, rowCount, laneCount, m_stride);
    }
    auto viewPoints(auto *firstRow) const { return viewRows(firstRow, m_dimension); }

    // Both read `lane` of viewPoints(rows).
    Point gatherPoint(const double *rows, int lane) const { return copyLane(viewPoints(rows), lane); }
    bool isFinite(const double *rows, int lane) const;
    double squaredStepLength(int lane) const;

    void rotateStates() { m_phase = m_phase == 2 ? 0 : m_phase + 1; }

    // Overwrites `lane` with the last lane.
    void removeLane(int lane) { assignLaneFrom(*this, --laneCount, lane); }
    // Moves lanes from the end of `other` until this block is full or `other` is empty.
    void refillFrom(LaneBlock &other);

private:
    static constexpr int scalarRowCount = 4; // learningRate() to value()

    int countRows() const { return 3 * m_stateSize + scalarRowCount + 2 * m_dimension; }
    double *stateRow(int phase, int row) const { return getRow(m_rows, phase * m_stateSize + row).data(); }
    double *auxiliaryRow(int row) const { return stateRow(3, row); }
    void assignLaneFrom(const LaneBlock &source, int sourceLane, int targetLane);

    int m_dimension;
    int m_stateSize;
    int m_stride;
    int m_phase = 0; // rotates the three state buffers, so that a step copies nothing
    AlignedBuffer m_storage;
    MutableBatchView m_rows; // all of m_storage: the three state buffers, then the auxiliary rows
    std::array<std::vector<const double *>, 3> m_inputs;
    std::array<std::vector<double *>, 3> m_outputs;
};

} // namespace downhill
