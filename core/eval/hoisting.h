// Queries on a graph that need no tape: invariant subexpressions for hoisting, and scalar evaluation.
#pragma once

#include "core/formula/graph.h"

#include <functional>

namespace downhill {

// Returns the maximal subexpressions of `roots` that depend on at least one input, and only on inputs that
// satisfy `isInvariantInput`.
std::vector<NodeId> findHoistableNodes(const Graph &graph, std::span<const NodeId> roots,
                                       const std::function<bool(int inputIndex)> &isInvariantInput);

std::vector<NodeId> concatenateNodes(std::initializer_list<std::vector<NodeId>> lists);

bool usesInput(const Graph &graph, std::span<const NodeId> roots, int inputIndex);

// Scalar reference interpreter, for display and diagnostics. A tape is much faster.
std::vector<double> evaluateAllNodes(const Graph &graph, std::span<const double> inputs);

} // namespace downhill
