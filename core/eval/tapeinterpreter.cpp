#include "core/eval/program.h"
#include "core/eval/tape.h"

#include <algorithm>
#include <utility>

namespace downhill {

TapeInterpreter::TapeInterpreter(const Tape &tape)
    : m_program(tape.m_program ? tape.m_program : std::make_shared<Program>()),
      m_scalars(m_program->slotCount()), m_rows(m_program->slotCount()),
      m_uniforms(m_scalars.data() + m_program->firstUniformSlot()),
      m_storage(size_t(m_program->firstTemporarySlot()) * maxSimdWidth +
                size_t(m_program->temporaryCount) * maxBatchSize)
{
    // Inputs and outputs are in the caller's memory. Their rows in `m_storage` are one vector long, and hold
    // the last laneCount % maxSimdWidth lanes, padded.
    const Program &program = *m_program;
    double *row = m_storage.data();
    for (int slot = 0; slot < program.slotCount(); ++slot) {
        m_rows[slot] = row;
        row += slot < program.firstTemporarySlot() ? maxSimdWidth : maxBatchSize;
    }
    std::ranges::copy(program.constants, m_uniforms + program.uniformCount);
    broadcastSlots(program.firstConstantSlot(), program.firstTemporarySlot());
}

void TapeInterpreter::broadcastSlots(int firstSlot, int endSlot)
{
    for (int slot = firstSlot; slot < endSlot; ++slot)
        std::fill_n(m_rows[slot], maxSimdWidth, m_scalars[slot]);
}

void TapeInterpreter::runLane(auto getInputRow, auto getOutputRow, int lane)
{
    const Program &program = *m_program;
    double *scalars = m_scalars.data();
    for (int i = 0; i < program.varyingCount; ++i)
        scalars[i] = getInputRow(i)[lane];
    for (const Instruction &instruction : program.instructions)
        instruction.scalarKernel(instruction, scalars);
    for (int i = 0; i < program.outputCount; ++i)
        getOutputRow(i)[lane] = scalars[program.varyingCount + i];
}

void TapeInterpreter::runLanes(auto getInputRow, auto getOutputRow, int laneCount)
{
    const Program &program = *m_program;
    if (laneCount > 1 && std::exchange(m_needsBroadcast, false))
        broadcastSlots(program.firstUniformSlot(), program.firstConstantSlot());
    double **rows = m_rows.data();
    const auto runBlock = [&](int blockSize) {
        for (const Instruction &instruction : program.instructions)
            instruction.blockKernel(instruction, rows, blockSize);
    };

    const int remainder = laneCount % maxSimdWidth;
    const int unpaddedCount = laneCount - remainder;
    for (int firstLane = 0; firstLane < unpaddedCount; firstLane += maxBatchSize) {
        for (int i = 0; i < program.varyingCount; ++i)
            rows[i] = const_cast<double *>(getInputRow(i)) + firstLane; // input slots are never written
        for (int i = 0; i < program.outputCount; ++i)
            rows[program.varyingCount + i] = getOutputRow(i) + firstLane;
        runBlock(std::min(maxBatchSize, unpaddedCount - firstLane));
    }

    if (remainder == 1) {
        runLane(getInputRow, getOutputRow, unpaddedCount);
    } else if (remainder > 1) {
        // Pad to one vector by repeating the last lane.
        for (int slot = 0; slot < program.firstUniformSlot(); ++slot)
            rows[slot] = m_storage.data() + ptrdiff_t(slot) * maxSimdWidth;
        for (int i = 0; i < program.varyingCount; ++i) {
            for (int lane = 0; lane < maxSimdWidth; ++lane)
                rows[i][lane] = getInputRow(i)[unpaddedCount + std::min(lane, remainder - 1)];
        }
        runBlock(maxSimdWidth);
        for (int i = 0; i < program.outputCount; ++i)
            std::copy_n(rows[program.varyingCount + i], remainder, getOutputRow(i) + unpaddedCount);
    }
}

void TapeInterpreter::runScalar(const double *inputs, double *outputs)
{
    runLane([=](int i) { return inputs + i; }, [=](int i) { return outputs + i; }, 0);
}

void TapeInterpreter::run(const double *const *inputs, double *const *outputs, int laneCount)
{
    runLanes([=](int i) { return inputs[i]; }, [=](int i) { return outputs[i]; }, laneCount);
}

void TapeInterpreter::run(const BatchView &inputs, const MutableBatchView &outputs)
{
    runLanes([&](int i) { return getRow(inputs, i).data(); },
             [&](int i) { return getRow(outputs, i).data(); }, countLanes(inputs));
}

} // namespace downhill
