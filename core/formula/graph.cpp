#include "core/formula/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

bool isCommutative(Op op)
{
    return op == Op::Add || op == Op::Multiply || op == Op::Equal || op == Op::NotEqual;
}

// Peephole simplifications. They are bit-exact, except for the sign of zero.
std::optional<NodeId> applyIdentities(Graph &graph, Op op, NodeId a, NodeId b, NodeId c)
{
    const auto equals = [&](NodeId id, double value) { return graph.constantValue(id) == value; };
    const auto isNegation = [&](NodeId id) { return graph[id].op == Op::Negate; };
    const auto getOperand = [&](NodeId id) { return graph[id].operands[0]; };

    if (op == Op::Negate && isNegation(a))
        return getOperand(a);
    if (op == Op::Abs && isNegation(a))
        return graph.addNode(Op::Abs, getOperand(a));
    if ((op == Op::Add && equals(a, 0)) || (op == Op::Multiply && equals(a, 1)))
        return b;
    if ((op == Op::Add || op == Op::Subtract) && equals(b, 0))
        return a;
    if ((op == Op::Multiply || op == Op::Divide || op == Op::Power) && equals(b, 1))
        return a;
    if ((op == Op::Add || op == Op::Subtract) && isNegation(b))
        return graph.addNode(op == Op::Add ? Op::Subtract : Op::Add, a, getOperand(b));
    if (op == Op::Add && isNegation(a))
        return graph.addNode(Op::Subtract, b, getOperand(a));
    if (op == Op::Multiply && equals(a, -1))
        return graph.addNode(Op::Negate, b);
    if (op == Op::Multiply && graph.constantValue(a) && isNegation(b))
        return graph.addNode(Op::Multiply, graph.addConstant(-graph[a].value), getOperand(b));
    if (op == Op::Select && graph.constantValue(a))
        return std::isnan(graph[a].value) ? a : equals(a, 0) ? c : b;
    return std::nullopt;
}

} // namespace

NodeId Graph::addConstant(double value)
{
    return internNode({.op = Op::Constant, .value = value});
}

NodeId Graph::addInput(int index)
{
    return internNode({.op = Op::Input, .inputIndex = index});
}

NodeId Graph::addNode(Op op, NodeId a, NodeId b, NodeId c)
{
    const int operandCount = arity(op);
    b = operandCount > 1 ? b : -1;
    c = operandCount > 2 ? c : -1;
    const auto isConstant = [&](NodeId id) { return id < 0 || m_nodes[id].op == Op::Constant; };
    const auto getValue = [&](NodeId id) { return id < 0 ? 0 : m_nodes[id].value; };
    if (isConstant(a) && isConstant(b) && isConstant(c))
        return addConstant(evaluateOp(op, getValue(a), getValue(b), getValue(c)));

    // Canonical operand order, so that x·y and y·x share a node: a constant first, then the lower id.
    if (isCommutative(op) && std::pair(!isConstant(b), b) < std::pair(!isConstant(a), a))
        std::swap(a, b);
    if (const auto simplified = applyIdentities(*this, op, a, b, c))
        return *simplified;
    return internNode({.op = op, .operands = {a, b, c}});
}

std::vector<NodeId> Graph::importNodes(const Graph &source, std::span<const NodeId> roots,
                                       std::span<const NodeId> inputs)
{
    std::vector<NodeId> nodeMap(source.size(), -1);
    const auto mapNode = [&](NodeId id) { return id < 0 ? -1 : nodeMap[id]; };
    for (const NodeId id : source.listReachableNodes(roots)) {
        const Node node = source[id]; // copied, as `source` may be this graph
        if (node.op == Op::Constant)
            nodeMap[id] = addConstant(node.value);
        else if (node.op == Op::Input)
            nodeMap[id] = inputs[node.inputIndex];
        else
            nodeMap[id] = addNode(node.op, mapNode(node.operands[0]), mapNode(node.operands[1]),
                                  mapNode(node.operands[2]));
    }
    return roots | std::views::transform(mapNode) | std::ranges::to<std::vector>();
}

std::optional<double> Graph::constantValue(NodeId id) const
{
    if (id < 0 || m_nodes[id].op != Op::Constant)
        return std::nullopt;
    return m_nodes[id].value;
}

std::vector<bool> Graph::findReachableNodes(std::span<const NodeId> roots,
                                            const std::function<bool(NodeId)> &isLeaf) const
{
    std::vector<bool> isReachable(m_nodes.size());
    for (const NodeId root : roots)
        isReachable[root] = true;
    for (NodeId id = size() - 1; id >= 0; --id) {
        if (!isReachable[id] || (isLeaf && isLeaf(id)))
            continue;
        for (int i = 0; i < arity(m_nodes[id].op); ++i)
            isReachable[m_nodes[id].operands[i]] = true;
    }
    return isReachable;
}

std::vector<NodeId> Graph::listReachableNodes(std::span<const NodeId> roots) const
{
    const std::vector<bool> isReachable = findReachableNodes(roots);
    return std::views::iota(0, size()) | std::views::filter([&](NodeId id) { return isReachable[id]; }) |
           std::ranges::to<std::vector>();
}

NodeId Graph::internNode(const Node &node)
{
    const auto payload =
        node.op == Op::Input ? std::uint64_t(node.inputIndex) : std::bit_cast<std::uint64_t>(node.value);
    const auto [it, isNew] = m_nodeIds.try_emplace({node.op, node.operands, payload}, size());
    if (isNew)
        m_nodes.push_back(node);
    return it->second;
}

} // namespace downhill
