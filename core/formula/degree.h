// Polynomial degree analysis of a graph. It is structural, so a degree is an upper bound: (a + 1)² − a²
// counts as nonlinear.
#pragma once

#include "core/formula/graph.h"

#include <functional>

namespace downhill {

// Linear means homogeneous: Affine with no constant term.
enum class Degree { Constant, Linear, Affine, Nonlinear };

// Returns the degree of each node.
std::vector<Degree> computeDegrees(const Graph &graph,
                                   const std::function<Degree(int inputIndex)> &getInputDegree);

// The same, in the first `variableCount` inputs.
std::vector<Degree> computeDegrees(const Graph &graph, int variableCount);

} // namespace downhill
