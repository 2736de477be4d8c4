// Strength reduction: rewrites a graph into cheaper operations.
#pragma once

#include "core/formula/graph.h"

namespace downhill {

struct LoweredGraph
{
    Graph graph; // input i corresponds to leaves[i]
    std::vector<NodeId> outputs;
};

// Expands small integer and half-integer powers into products and square roots. Rewriting is context-free, so
// a subexpression gives bit-identical results in every tape.
LoweredGraph lowerGraph(const Graph &graph, std::span<const NodeId> outputs, std::span<const NodeId> leaves);

} // namespace downhill
