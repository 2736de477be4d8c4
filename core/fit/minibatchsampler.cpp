#include "core/fit/minibatchsampler.h"

#include "core/base/random.h"

#include <algorithm>
#include <numeric>

namespace downhill {

int computeStepsPerEpoch(int sampleCount, int batchSize)
{
    return batchSize > 0 && batchSize < sampleCount ? (sampleCount + batchSize - 1) / batchSize : 1;
}

std::span<const int> MiniBatchSampler::sampleIndices(int sampleCount, const MiniBatch &batch)
{
    const int stepsPerEpoch = computeStepsPerEpoch(sampleCount, batch.size);
    const int epoch = batch.step / stepsPerEpoch;
    if (epoch != m_epoch || batch.seed != m_seed || sampleCount != m_permutation.size()) {
        m_epoch = epoch;
        m_seed = batch.seed;
        m_permutation.resize(sampleCount);
        std::ranges::iota(m_permutation, 0);
        m_shuffledCount = 0;
    }
    const int first = batch.step % stepsPerEpoch * batch.size;
    const int count = stepsPerEpoch == 1 ? sampleCount : std::min(batch.size, sampleCount - first);
    // Incremental Fisher–Yates shuffle. Bit 32 separates this random stream from that of the gradient noise.
    const std::uint64_t stream = batch.seed | (1ULL << 32);
    for (int &i = m_shuffledCount; i < first + count; ++i)
        std::swap(m_permutation[i], m_permutation[i + randomBits(stream, epoch, i) % (sampleCount - i)]);
    return std::span(m_permutation).subspan(first, count);
}

} // namespace downhill
