// The order of the inputs of a fit's graphs: the parameters, the data inputs, the target and the weight. A
// model reads only the first two groups.
#pragma once

#include "core/parser/formula.h"

namespace downhill {

// The nodes that are substituted for a model's inputs.
struct ModelInputs
{
    std::vector<NodeId> parameters;
    std::vector<NodeId> data;

    // Copies the subgraph of `source` under `roots` into `graph`, and returns the new roots.
    std::vector<NodeId> importNodes(Graph &graph, const Graph &source, std::span<const NodeId> roots) const;
    NodeId importModel(Graph &graph, const Formula &model) const;
};

struct InputLayout
{
    int parameterCount = 0;
    int dataInputCount = 1;

    int dataInputIndex(int i) const { return parameterCount + i; }
    int targetIndex() const { return dataInputIndex(dataInputCount); }
    int weightIndex() const { return targetIndex() + 1; }
    int inputCount() const { return weightIndex() + 1; }

    ModelInputs addModelInputs(Graph &graph) const;
};

} // namespace downhill
