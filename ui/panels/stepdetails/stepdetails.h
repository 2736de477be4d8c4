// Formats the arithmetic of one step: the update formula, its substituted values and the result.
#pragma once

#include "core/optimizer/optimizer.h"
#include "ui/typesetting/mathview.h"

namespace downhill {

struct StepDetailsOptions
{
    int coordinateIndex = -1; // -1 for all coordinates
    bool hideResult = false;  // shows "?" for the next iterate
};

// Formats the step from iterate `n` to `n` + 1. `trace` is the trace of that step from `optimizer`.
std::vector<MathLine> formatStepDetails(const Optimizer &optimizer, const Run &run, int n,
                                        const StepTrace &trace, const StepDetailsOptions &options);

} // namespace downhill
