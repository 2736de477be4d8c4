// Determines whether f is differentiable at a singularity of its formula: at 0, |x| is not but |x|² is.
#pragma once

#include "core/base/geometry.h"

#include <functional>

namespace downhill {

// Returns f at `point` and writes the gradient of the branch that is active there.
using BranchEvaluator = std::function<double(PointView point, std::span<double> gradient)>;

// Returns the limit of the gradient at `point`, or all NaN if the limit does not exist or f is discontinuous.
Point computeLimitingGradient(const BranchEvaluator &evaluateBranch, PointView point);

} // namespace downhill
