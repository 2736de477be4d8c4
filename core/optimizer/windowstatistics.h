// Per-lane statistics of a window of steps. Vectorized, since a basin map of non-converging runs spends most
// of its time here.
#pragma once

#include "core/optimizer/laneblock.h"
#include "core/termination/asymptotics.h"

namespace downhill {

class WindowStatistics
{
public:
    enum Scalar { MaxStepLength, MaxStepIndex, PathLength, MinValue, SquaredGradientSum };
    enum Vector { StartPoint, LowerBound, UpperBound, GradientSum };

    WindowStatistics(const LaneBlock &block, double sign);

    void beginWindow();
    void accumulateStep(int indexInWindow) { m_kernel(*this, indexInWindow); }
    WindowSummary summarizeWindow(int lane, int stepCount);
    void removeLane(int lane); // call just before LaneBlock::removeLane()

    double *row(Scalar scalar) { return getRow(m_rows, scalar).data(); }
    double *row(Vector vector, int d = 0)
    {
        return getRow(m_rows, scalarCount + vector * m_block.dimension() + d).data();
    }

    const LaneBlock &block() const { return m_block; }
    double sign() const { return m_sign; }

private:
    static constexpr int scalarCount = 5;
    static constexpr int vectorCount = 4;

    const LaneBlock &m_block;
    double m_sign;
    int m_rowCount;
    AlignedBuffer m_storage;
    MutableBatchView m_rows; // all of m_storage, with the stride of m_block
    void (*m_kernel)(WindowStatistics &, int indexInWindow);
};

} // namespace downhill
