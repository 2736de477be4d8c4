#include "core/objective/inputlayout.h"

#include "core/eval/hoisting.h"

namespace downhill {

std::vector<NodeId> ModelInputs::importNodes(Graph &graph, const Graph &source,
                                             std::span<const NodeId> roots) const
{
    return graph.importNodes(source, roots, concatenateNodes({parameters, data}));
}

NodeId ModelInputs::importModel(Graph &graph, const Formula &model) const
{
    return importNodes(graph, model.graph, {&model.root, 1}).front();
}

ModelInputs InputLayout::addModelInputs(Graph &graph) const
{
    ModelInputs inputs;
    for (int i = 0; i < parameterCount; ++i)
        inputs.parameters.push_back(graph.addInput(i));
    for (int i = 0; i < dataInputCount; ++i)
        inputs.data.push_back(graph.addInput(dataInputIndex(i)));
    return inputs;
}

} // namespace downhill
