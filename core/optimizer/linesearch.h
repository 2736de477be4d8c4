// A bracketing line search for the first minimum along a direction. It locates the minimum by the directional
// derivative, which stays accurate where differences of f are lost to rounding.
#pragma once

#include "core/optimizer/linesearchfunction.h"

namespace downhill {

// Brackets the first minimum of φ(t) = f(x + t·d) in each lane, starting from its stepLength, then zooms by
// safeguarded secant steps until |φ′(t)| ≤ curvatureTolerance·|φ′(0)|, the strong Wolfe curvature condition
// (Nocedal and Wright, 2006, algorithms 3.5 and 3.6, with simple decrease in place of the Armijo condition).
void runLineSearches(LineSearchFunction &function, SearchStates states, double curvatureTolerance);

// Returns a step length short enough not to skip the nearest minimum along `state.direction`.
double computeInitialStepLength(const SearchState &state);

} // namespace downhill
