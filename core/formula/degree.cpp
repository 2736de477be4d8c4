#include "core/formula/degree.h"

#include <algorithm>

namespace downhill {
namespace {

Degree propagateDegree(Op op, Degree a, Degree b, Degree c)
{
    using enum Degree;
    const Degree highest = std::max({a, b, c});
    if (highest == Constant || op == Op::Negate)
        return highest;
    if (op == Op::Add || op == Op::Subtract)
        return a == b ? a : std::max(highest, Affine);
    if (op == Op::Select && a == Constant)
        return std::max(highest, Affine);
    const bool isScaling =
        op == Op::Multiply ? std::min(a, b) == Constant : op == Op::Divide && b == Constant;
    return isScaling ? highest : Nonlinear;
}

} // namespace

std::vector<Degree> computeDegrees(const Graph &graph,
                                   const std::function<Degree(int inputIndex)> &getInputDegree)
{
    std::vector<Degree> degrees(graph.size());
    for (NodeId id = 0; id < graph.size(); ++id) {
        const Node &node = graph[id];
        const auto getDegree = [&](int i) {
            return i < arity(node.op) ? degrees[node.operands[i]] : Degree::Constant;
        };
        degrees[id] = node.op == Op::Input
                          ? getInputDegree(node.inputIndex)
                          : propagateDegree(node.op, getDegree(0), getDegree(1), getDegree(2));
    }
    return degrees;
}

std::vector<Degree> computeDegrees(const Graph &graph, int variableCount)
{
    return computeDegrees(
        graph, [&](int index) { return index < variableCount ? Degree::Linear : Degree::Constant; });
}

} // namespace downhill
