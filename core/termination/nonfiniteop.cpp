#include "core/termination/nonfiniteop.h"

#include "core/eval/hoisting.h"

#include <cmath>

namespace downhill {

std::optional<NonFiniteOp> findFirstNonFiniteOp(const SymbolicObjective &symbolic, PointView point)
{
    const Graph &graph = symbolic.graph;
    const std::vector<double> values = evaluateAllNodes(graph, point);
    for (NodeId id = symbolic.value; !std::isfinite(values[id]);) {
        const Node &node = graph[id];
        const auto getOperand = [&](int i) { return i < arity(node.op) ? values[node.operands[i]] : 0; };
        if (node.op == Op::Select && !std::isnan(getOperand(0))) {
            id = node.operands[getOperand(0) != 0 ? 1 : 2];
        } else if (!std::isfinite(getOperand(0)) || !std::isfinite(getOperand(1))) {
            id = node.operands[std::isfinite(getOperand(0)) ? 1 : 0];
        } else {
            const bool isPole = (node.op == Op::Divide && getOperand(1) == 0) ||
                                (node.op == Op::Power && getOperand(0) == 0) || node.op == Op::Log ||
                                node.op == Op::Log1p || node.op == Op::Atanh || node.op == Op::Constant;
            return NonFiniteOp{node.op, getOperand(0), getOperand(1), std::isinf(values[id]) && !isPole};
        }
    }
    return std::nullopt;
}

} // namespace downhill
