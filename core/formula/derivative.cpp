#include "core/formula/derivative.h"

#include "core/formula/adjointaccumulator.h"

#include <cmath>
#include <numbers>

namespace downhill {
namespace {

// Reverse-mode differentiation (Griewank and Walther, 2008): one sweep from the root gives all partial
// derivatives at a small multiple of the cost of f.
class Differentiator
{
public:
    // Can differentiate any node with an id up to `lastNode`.
    Differentiator(Graph &graph, NodeId lastNode, int variableCount, bool handlesEdgeCases)
        : m_graph(graph), m_adjoints(graph), m_dependsOnVariable(lastNode + 1),
          m_variableCount(variableCount), m_handlesEdgeCases(handlesEdgeCases)
    {
        for (NodeId id = 0; id <= lastNode; ++id) {
            const Node &node = graph[id];
            m_dependsOnVariable[id] = node.op == Op::Input && node.inputIndex < variableCount;
            for (const NodeId operand : node.usedOperands())
                m_dependsOnVariable[id] = m_dependsOnVariable[id] || m_dependsOnVariable[operand];
        }
    }

    std::vector<NodeId> differentiate(NodeId root)
    {
        std::vector<NodeId> result(m_variableCount, addConstant(0));
        if (m_dependsOnVariable[root])
            m_adjoints.addContribution(root, {});
        for (NodeId id = m_adjoints.nextNode(); id >= 0; id = m_adjoints.nextNode()) {
            if (m_graph[id].op == Op::Input) {
                const int inputIndex = m_graph[id].inputIndex;
                result[inputIndex] = m_adjoints.finalizeAdjoint(id);
            } else if (m_handlesEdgeCases) {
                backpropagate(m_adjoints.sumContributions(id), id);
            } else { // for display, differentiate each branch separately, even if they share a node
                for (const Adjoint &adjoint : m_adjoints.sumByGuard(id))
                    backpropagate(adjoint, id);
            }
        }
        return result;
    }

private:
    NodeId addConstant(double value) { return m_graph.addConstant(value); }
    NodeId addNode(Op op, NodeId a, NodeId b = -1, NodeId c = -1) { return m_graph.addNode(op, a, b, c); }
    NodeId buildSquare(NodeId a) { return addNode(Op::Power, a, addConstant(2)); }
    NodeId buildOnePlus(NodeId a) { return addNode(Op::Add, addConstant(1), a); }
    NodeId buildOneMinus(NodeId a) { return addNode(Op::Subtract, addConstant(1), a); }

    Adjoint propagateUnary(const Adjoint &adjoint, NodeId resultId, const Node &node)
    {
        const NodeId a = node.operands[0];
        const auto multiply = [&](NodeId operand, double factor = 1) {
            return m_adjoints.multiply(adjoint.scaled(factor), operand);
        };
        const auto divide = [&](NodeId operand, double factor = 1) {
            return m_adjoints.divide(adjoint.scaled(factor), operand);
        };
        // clang-format off
        switch (node.op) {
        case Op::Negate:   return adjoint.scaled(-1);
        case Op::Sqrt:     return divide(resultId, 0.5);
        case Op::Cbrt:     return divide(buildSquare(resultId), 1.0 / 3);
        case Op::Exp:      return multiply(resultId);
        case Op::Log:      return divide(a);
        case Op::Log1p:    return divide(buildOnePlus(a));
        case Op::Sin:      return multiply(addNode(Op::Cos, a));
        case Op::Cos:      return multiply(addNode(Op::Sin, a), -1);
        case Op::Tan:      return multiply(buildOnePlus(buildSquare(resultId)));
        case Op::Asin:     return divide(addNode(Op::Sqrt, buildOneMinus(buildSquare(a))));
        case Op::Acos:     return divide(addNode(Op::Sqrt, buildOneMinus(buildSquare(a))), -1);
        case Op::Atan:     return divide(buildOnePlus(buildSquare(a)));
        case Op::Sinh:     return multiply(addNode(Op::Cosh, a));
        case Op::Cosh:     return multiply(addNode(Op::Sinh, a));
        case Op::Tanh:     return multiply(buildOneMinus(buildSquare(resultId)));
        case Op::Asinh:    return divide(addNode(Op::Sqrt, buildOnePlus(buildSquare(a))));
        case Op::Acosh:    return divide(addNode(Op::Sqrt, addNode(Op::Subtract, buildSquare(a), addConstant(1))));
        case Op::Atanh:    return divide(buildOneMinus(buildSquare(a)));
        case Op::Erf:      return multiply(addNode(Op::Exp, addNode(Op::Negate, buildSquare(a))), 2 * std::numbers::inv_sqrtpi);
        case Op::Sigmoid:  return m_adjoints.multiply(multiply(resultId), // σ(−a), as 1 − σ(a) rounds to 0 for a ≥ 37
                                                   m_handlesEdgeCases ? addNode(Op::Sigmoid, addNode(Op::Negate, a)) : buildOneMinus(resultId));
        case Op::Softplus: return multiply(addNode(Op::Sigmoid, a));
        case Op::Abs:      return multiply(addNode(Op::Sign, a));
        default:           return {0}; // piecewise constant, as are the comparisons
        }
        // clang-format on
    }

    void backpropagate(const Adjoint &adjoint, NodeId resultId)
    {
        const Node node = m_graph[resultId];
        for (int i = 0; adjoint.factor != 0 && i < arity(node.op); ++i) {
            if (m_dependsOnVariable[node.operands[i]])
                m_adjoints.addContribution(node.operands[i], propagateOperand(adjoint, resultId, node, i));
        }
    }

    Adjoint propagateOperand(const Adjoint &adjoint, NodeId resultId, const Node &node, int operandIndex)
    {
        const NodeId a = node.operands[0];
        const NodeId b = node.operands[1];
        const NodeId other = operandIndex == 0 ? b : a;
        const Adjoint signedAdjoint = adjoint.scaled(operandIndex == 0 ? 1 : -1);
        switch (node.op) {
        case Op::Add:
            return adjoint;
        case Op::Subtract:
            return signedAdjoint;
        case Op::Multiply:
            return m_adjoints.multiply(adjoint, other);
        case Op::Divide: // ∂/∂b is computed as −(a/b)/b, because b² can overflow
            return operandIndex == 0 ? m_adjoints.divide(adjoint, b)
                                     : m_adjoints.divide(m_adjoints.multiply(signedAdjoint, resultId), b);
        case Op::Power:
            return operandIndex == 0 ? propagateBase(adjoint, a, b) : propagateExponent(adjoint, resultId, a);
        case Op::Atan2:
            return m_adjoints.divide(m_adjoints.multiply(signedAdjoint, other),
                                     addNode(Op::Add, buildSquare(a), buildSquare(b)));
        case Op::Min:
        case Op::Max:
            return propagateMinMax(adjoint, node, operandIndex);
        case Op::Select:
            return operandIndex == 0 ? Adjoint{0} : m_adjoints.addGuard(adjoint, a, operandIndex == 1);
        default:
            return propagateUnary(adjoint, resultId, node);
        }
    }

    Adjoint propagateBase(const Adjoint &adjoint, NodeId base, NodeId exponent)
    {
        if (m_graph.constantValue(exponent) == 0.0)
            return {0};
        NodeId reducedExponent = addNode(Op::Subtract, exponent, addConstant(1));
        // If the parameter a is 0, x^a has derivative 0 even at x = 0, where 0 · x^−1 is NaN.
        if (m_handlesEdgeCases && !m_dependsOnVariable[exponent])
            reducedExponent = addNode(Op::Select, addNode(Op::Equal, exponent, addConstant(0)),
                                      addConstant(0), reducedExponent);
        return m_adjoints.multiply(m_adjoints.multiply(adjoint, exponent),
                                   addNode(Op::Power, base, reducedExponent));
    }

    // ∂(0^y)/∂y is 0, although ln 0 is infinite.
    Adjoint propagateExponent(const Adjoint &adjoint, NodeId resultId, NodeId base)
    {
        if (m_handlesEdgeCases)
            base = addNode(Op::Select, addNode(Op::Equal, base, addConstant(0)), addConstant(1), base);
        return m_adjoints.multiply(m_adjoints.multiply(adjoint, resultId), addNode(Op::Log, base));
    }

    // A tie splits the adjoint equally, except that a constant operand takes all of it: relu has derivative 0
    // at 0.
    Adjoint propagateMinMax(const Adjoint &adjoint, const Node &node, int operandIndex)
    {
        const NodeId operand = node.operands[operandIndex];
        const NodeId other = node.operands[1 - operandIndex];
        const auto compare = [&](Op comparison, NodeId lhs, NodeId rhs) {
            return node.op == Op::Min ? addNode(comparison, lhs, rhs) : addNode(comparison, rhs, lhs);
        };
        if (!m_dependsOnVariable[other])
            return m_adjoints.addGuard(adjoint, compare(Op::Less, operand, other));
        if (!m_handlesEdgeCases)
            return m_adjoints.addGuard(adjoint, compare(Op::Less, node.operands[0], node.operands[1]),
                                       operandIndex == 0);
        const NodeId weight =
            addNode(Op::Select, addNode(Op::Equal, operand, other), addConstant(0.5), addConstant(1));
        return m_adjoints.addGuard(m_adjoints.multiply(adjoint, weight),
                                   compare(Op::LessOrEqual, operand, other));
    }

    Graph &m_graph;
    AdjointAccumulator m_adjoints;
    std::vector<bool> m_dependsOnVariable; // indexed by node id
    int m_variableCount;
    bool m_handlesEdgeCases; // ties in min and max, zeros in powers, and sigmoid saturation
};

} // namespace

std::vector<NodeId> buildGradient(Graph &graph, NodeId root, int variableCount)
{
    return Differentiator(graph, root, variableCount, true).differentiate(root);
}

// H·v is the gradient of g·v (Pearlmutter, 1994).
std::vector<NodeId> buildHessianVectorProduct(Graph &graph, std::span<const NodeId> gradient)
{
    const int variableCount = int(gradient.size());
    NodeId dotProduct = graph.addConstant(0);
    for (int d = 0; d < variableCount; ++d) {
        const NodeId term = graph.addNode(Op::Multiply, gradient[d], graph.addInput(variableCount + d));
        dotProduct = graph.addNode(Op::Add, dotProduct, term);
    }
    return buildGradient(graph, dotProduct, variableCount);
}

// Differentiates term by term: one sweep over the whole sum would factor across terms, unlike a textbook
// derivation.
std::vector<NodeId> buildDisplayGradient(Graph &graph, NodeId root, int variableCount)
{
    Differentiator differentiator(graph, root, variableCount, false);
    std::vector<NodeId> gradient(variableCount, graph.addConstant(0));
    std::vector<std::pair<NodeId, bool>> stack{{root, false}}; // (node, is negated)
    while (!stack.empty()) {
        const auto [id, isNegated] = stack.back();
        stack.pop_back();
        const Node node = graph[id];
        if (node.op == Op::Add || node.op == Op::Subtract) {
            stack.emplace_back(node.operands[1], isNegated != (node.op == Op::Subtract));
            stack.emplace_back(node.operands[0], isNegated);
            continue;
        }
        const std::vector<NodeId> partials = differentiator.differentiate(id);
        for (int d = 0; d < variableCount; ++d)
            gradient[d] = graph.addNode(isNegated ? Op::Subtract : Op::Add, gradient[d], partials[d]);
    }
    return gradient;
}

} // namespace downhill
