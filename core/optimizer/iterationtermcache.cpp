#include "core/optimizer/iterationtermcache.h"

#include "core/base/random.h"

#include <numeric>

namespace downhill {

void IterationTermCache::fillPage(int firstStep)
{
    m_firstStep = firstStep;
    std::array<double, maxBatchSize> stepIndices{};
    std::iota(stepIndices.begin(), stepIndices.end(), firstStep);
    const MutableBatchView entries = viewBatch(m_entries, m_uniformCount + 1);
    m_interpreter.run(viewBatch(stepIndices, 1), entries);
    for (int d = 0; d < m_noiseCount; ++d) {
        for (int i = 0; i < maxBatchSize; ++i)
            entries[m_program.iterationTermCount + 1 + d, i] =
                m_program.options.noiseDeviation * randomGaussian(m_program.options.seed, firstStep + i, d);
    }
}

} // namespace downhill
