// The central difference (φ(h) − φ(−h)) / 2h for a batch of lanes. Its truncation error is O(h²).
#pragma once

#include "core/eval/tape.h"

namespace downhill {

// `evaluate(side, values)` must write each lane's φ(side·h), where side is ±1 and h is `getStep(lane)`.
void computeCentralDifferences(int laneCount, auto evaluate, auto getStep, double *derivatives)
{
    std::array<double, maxBatchSize> backwardValues;
    evaluate(1.0, derivatives);
    evaluate(-1.0, backwardValues.data());
    for (int lane = 0; lane < laneCount; ++lane)
        derivatives[lane] = (derivatives[lane] - backwardValues[lane]) / (2 * getStep(lane));
}

} // namespace downhill
