// Grid search for the order of magnitude of a model's parameters. For example, with x in the thousands, a
// exp(−b x) is numerically constant unless b is about 0.001.
#pragma once

#include "core/objective/objective.h"

namespace downhill {

// Returns round values, such as 3,000 and 0.001, whose loss on a subsample is at most that of `start`. Takes
// up to about 500 ms.
Point estimateInitialParameters(const Objective &fit, Point start, const TaskContext &task = {});

} // namespace downhill
