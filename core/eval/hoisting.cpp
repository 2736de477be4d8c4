#include "core/eval/hoisting.h"

#include <ranges>

namespace downhill {

std::vector<NodeId> findHoistableNodes(const Graph &graph, std::span<const NodeId> roots,
                                       const std::function<bool(int inputIndex)> &isInvariantInput)
{
    constexpr int invariantFlag = 1, variantFlag = 2;
    std::vector<NodeId> nodes = graph.listReachableNodes(roots);
    std::vector<int> dependencyFlags(graph.size());
    std::vector<bool> isCandidate(graph.size());
    for (const NodeId root : roots)
        isCandidate[root] = true;
    for (const NodeId id : nodes) {
        const Node &node = graph[id];
        if (node.op == Op::Input)
            dependencyFlags[id] = isInvariantInput(node.inputIndex) ? invariantFlag : variantFlag;
        for (const NodeId operand : node.usedOperands())
            dependencyFlags[id] |= dependencyFlags[operand];
        for (const NodeId operand : node.usedOperands())
            isCandidate[operand] = isCandidate[operand] || dependencyFlags[id] != invariantFlag;
    }
    std::erase_if(nodes, [&](NodeId id) { return !isCandidate[id] || dependencyFlags[id] != invariantFlag; });
    return nodes;
}

std::vector<NodeId> concatenateNodes(std::initializer_list<std::vector<NodeId>> lists)
{
    return {std::from_range, std::views::join(lists)};
}

bool usesInput(const Graph &graph, std::span<const NodeId> roots, int inputIndex)
{
    return !findHoistableNodes(graph, roots, [inputIndex](int other) { return other == inputIndex; }).empty();
}

std::vector<double> evaluateAllNodes(const Graph &graph, std::span<const double> inputs)
{
    std::vector<double> values(graph.size());
    for (NodeId id = 0; id < graph.size(); ++id) {
        const Node &node = graph[id];
        const auto getOperand = [&](int i) { return i < arity(node.op) ? values[node.operands[i]] : 0; };
        if (node.op == Op::Input)
            values[id] = inputs[node.inputIndex];
        else if (node.op == Op::Constant)
            values[id] = node.value;
        else
            values[id] = evaluateOp(node.op, getOperand(0), getOperand(1), getOperand(2));
    }
    return values;
}

} // namespace downhill
