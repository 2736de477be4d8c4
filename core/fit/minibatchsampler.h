// Samples mini-batches without replacement. Each epoch reshuffles, so every sample is used once per epoch and
// the last batch may be smaller. A seed gives the same batches on every platform.
#pragma once

#include "core/objective/objective.h"

namespace downhill {

// Returns 1 if `batchSize` is 0 or at least `sampleCount`.
int computeStepsPerEpoch(int sampleCount, int batchSize);

class MiniBatchSampler
{
public:
    // The result is valid until the next call. Consecutive batches of an epoch share one shuffle.
    std::span<const int> sampleIndices(int sampleCount, const MiniBatch &batch);

private:
    std::vector<int> m_permutation;
    std::uint32_t m_seed = 0;
    int m_epoch = -1;
    int m_shuffledCount = 0; // length of the finalized prefix of m_permutation
};

} // namespace downhill
