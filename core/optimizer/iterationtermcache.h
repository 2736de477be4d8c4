// Caches the terms that depend only on the step index, such as Adam's 1 − βⁿ, the schedule and the noise.
// They are computed in pages of maxBatchSize steps and shared by all lanes.
#pragma once

#include "core/optimizer/stepprogram.h"

namespace downhill {

class IterationTermCache
{
public:
    explicit IterationTermCache(const StepProgram &program) : m_program(program) {}

    // Sets the uniform inputs of a StepProgram tape for step `n`.
    void loadUniforms(TapeInterpreter &interpreter, int n)
    {
        for (int i = 0; i < m_uniformCount; ++i)
            interpreter.setUniform(i, getEntry(i < m_program.iterationTermCount ? i : i + 1, n));
    }

    double scheduleFactor(int n) { return getEntry(m_program.iterationTermCount, n); }

private:
    double getEntry(int row, int n)
    {
        if (n < m_firstStep || n >= m_firstStep + maxBatchSize)
            fillPage(n - n % maxBatchSize);
        return m_entries[row * maxBatchSize + n - m_firstStep];
    }
    void fillPage(int firstStep);

    const StepProgram &m_program;
    TapeInterpreter m_interpreter{m_program.iterationTermTape};
    int m_noiseCount = m_program.options.noiseDeviation > 0 ? m_program.dimension : 0;
    int m_uniformCount = m_program.iterationTermCount + m_noiseCount;
    int m_firstStep = -maxBatchSize;
    std::vector<double> m_entries = std::vector<double>(size_t(m_uniformCount + 1) * maxBatchSize);
};

} // namespace downhill
