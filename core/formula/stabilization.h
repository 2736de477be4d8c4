// Numerical stabilization. 1/(1 + e^−x), e^x/(1 + e^x) and ln(1 + e^x) are finite everywhere, but evaluated
// literally the exponential overflows, giving ∞/∞ in the value or 0·∞ in the derivative.
#pragma once

#include "core/formula/graph.h"

namespace downhill {

// Copies `source` into `target`, rewriting those patterns as sigmoid and softplus. Returns the new `root`.
NodeId stabilizeExponentials(const Graph &source, NodeId root, Graph &target);

} // namespace downhill
