// The default starting point of an objective.
#pragma once

#include "core/objective/objective.h"

namespace downhill {

// Returns round coordinates near 0 with a finite value and a nonzero gradient, if any are found. A linear fit
// starts at 0; a nonlinear fit to very large or small data starts at the estimated scale of its parameters.
Point suggestStart(const Objective &objective);

} // namespace downhill
