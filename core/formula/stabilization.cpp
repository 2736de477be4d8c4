#include "core/formula/stabilization.h"

#include <cmath>

namespace downhill {
namespace {

// c + k·e^u = c·(1 + e^shiftedExponent), for positive c and k.
struct LogisticSum
{
    double c;
    double k;
    NodeId exponential;
    NodeId shiftedExponent; // u + ln(k/c)
};

std::optional<LogisticSum> matchLogisticSum(Graph &graph, NodeId id)
{
    const Node sum = graph[id];
    const auto c = sum.op == Op::Add ? graph.constantValue(sum.operands[0]) : std::nullopt;
    if (!c || !(*c > 0))
        return std::nullopt;
    const Node term = graph[sum.operands[1]];
    const auto k = term.op == Op::Multiply ? graph.constantValue(term.operands[0]) : std::nullopt;
    const NodeId exponential = k ? term.operands[1] : sum.operands[1];
    const double shift = std::log(k.value_or(1) / *c);
    if (graph[exponential].op != Op::Exp || !std::isfinite(shift))
        return std::nullopt;
    const NodeId exponent = graph[exponential].operands[0];
    const NodeId shiftedExponent = graph.addNode(Op::Add, exponent, graph.addConstant(shift));
    return LogisticSum{*c, k.value_or(1), exponential, shiftedExponent};
}

NodeId buildLogisticQuotient(Graph &graph, NodeId numerator, const LogisticSum &denominator)
{
    const auto buildScaledSigmoid = [&](NodeId factor, double divisor, NodeId exponent) {
        const NodeId amplitude = graph.addNode(Op::Divide, factor, graph.addConstant(divisor));
        return graph.addNode(Op::Multiply, amplitude, graph.addNode(Op::Sigmoid, exponent));
    };
    if (numerator == denominator.exponential)
        return buildScaledSigmoid(graph.addConstant(1), denominator.k, denominator.shiftedExponent);
    const Node product = graph[numerator];
    for (int side = 0; side < 2 && product.op == Op::Multiply; ++side) {
        if (product.operands[side] == denominator.exponential)
            return buildScaledSigmoid(product.operands[1 - side], denominator.k, denominator.shiftedExponent);
    }
    return buildScaledSigmoid(numerator, denominator.c,
                              graph.addNode(Op::Negate, denominator.shiftedExponent));
}

NodeId addStabilizedNode(Graph &graph, Op op, const std::array<NodeId, 3> &operands)
{
    const auto [a, b, c] = operands;
    if (op == Op::Log1p && graph[a].op == Op::Exp)
        return graph.addNode(Op::Softplus, graph[a].operands[0]);
    if (const auto sum = op == Op::Log ? matchLogisticSum(graph, a) : std::nullopt)
        return graph.addNode(Op::Add, graph.addConstant(std::log(sum->c)),
                             graph.addNode(Op::Softplus, sum->shiftedExponent));
    if (const auto sum = op == Op::Divide ? matchLogisticSum(graph, b) : std::nullopt)
        return buildLogisticQuotient(graph, a, *sum);
    return graph.addNode(op, a, b, c);
}

} // namespace

NodeId stabilizeExponentials(const Graph &source, NodeId root, Graph &target)
{
    std::vector<NodeId> nodeMap;
    for (NodeId id = 0; id < source.size(); ++id) {
        Node node = source[id];
        for (int i = 0; i < arity(node.op); ++i)
            node.operands[i] = nodeMap[node.operands[i]];
        nodeMap.push_back(node.op == Op::Constant ? target.addConstant(node.value)
                          : node.op == Op::Input  ? target.addInput(node.inputIndex)
                                                  : addStabilizedNode(target, node.op, node.operands));
    }
    return nodeMap[root];
}

} // namespace downhill
