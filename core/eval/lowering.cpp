#include "core/eval/lowering.h"

#include <cassert>
#include <cmath>

namespace downhill {
namespace {

// Exponentiation by squaring loses up to one ULP per factor, so larger exponents use pow.
constexpr double maxExpandedExponent = 32;

NodeId expandIntegerPower(Graph &graph, NodeId base, int exponent)
{
    if (exponent == 1)
        return base;
    if (exponent % 2 == 1)
        return graph.addNode(Op::Multiply, expandIntegerPower(graph, base, exponent - 1), base);
    const NodeId halfPower = expandIntegerPower(graph, base, exponent / 2);
    return graph.addNode(Op::Multiply, halfPower, halfPower);
}

NodeId expandConstantPower(Graph &graph, NodeId base, double exponent)
{
    if (exponent < 0)
        return graph.addNode(Op::Divide, graph.addConstant(1), expandConstantPower(graph, base, -exponent));
    if (exponent == std::floor(exponent))
        return expandIntegerPower(graph, base, int(exponent));
    const NodeId root = graph.addNode(Op::Sqrt, base);
    return exponent < 1 ? root
                        : graph.addNode(Op::Multiply, expandIntegerPower(graph, base, int(exponent)), root);
}

NodeId reduceStrength(Graph &graph, Op op, const std::array<NodeId, 3> &operands)
{
    const auto [a, b, c] = operands;
    const double rightConstant = arity(op) == 2 ? graph.constantValue(b).value_or(0) : 0;
    if (op == Op::Power && rightConstant != 0 && std::abs(rightConstant) <= maxExpandedExponent &&
        2 * rightConstant == std::floor(2 * rightConstant))
        return expandConstantPower(graph, a, rightConstant);
    int binaryExponent = 0; // the reciprocal of a power of two is exact
    if (op == Op::Divide && std::abs(std::frexp(rightConstant, &binaryExponent)) == 0.5 &&
        std::isnormal(1 / rightConstant))
        return graph.addNode(Op::Multiply, a, graph.addConstant(1 / rightConstant));
    return graph.addNode(op, a, b, c);
}

} // namespace

LoweredGraph lowerGraph(const Graph &graph, std::span<const NodeId> outputs, std::span<const NodeId> leaves)
{
    LoweredGraph lowered;
    std::vector<NodeId> nodeMap(graph.size(), -1);
    for (size_t i = 0; i < leaves.size(); ++i) {
        if (leaves[i] >= 0)
            nodeMap[leaves[i]] = lowered.graph.addInput(int(i));
    }

    const std::vector<bool> isReachable =
        graph.findReachableNodes(outputs, [&](NodeId id) { return nodeMap[id] >= 0; });
    for (NodeId id = 0; id < graph.size(); ++id) {
        if (!isReachable[id] || nodeMap[id] >= 0)
            continue;
        const Node &node = graph[id];
        assert(node.op != Op::Input && "every input that is used must be a leaf");
        std::array<NodeId, 3> operands{-1, -1, -1};
        for (int i = 0; i < arity(node.op); ++i)
            operands[i] = nodeMap[node.operands[i]];
        nodeMap[id] = node.op == Op::Constant ? lowered.graph.addConstant(node.value)
                                              : reduceStrength(lowered.graph, node.op, operands);
    }
    for (const NodeId output : outputs)
        lowered.outputs.push_back(nodeMap[output]);
    return lowered;
}

} // namespace downhill
