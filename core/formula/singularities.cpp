// Finds the expressions whose zeros are the possible non-smooth points of a function.
#include "core/formula/derivative.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace downhill {
namespace {

// Splits products and powers into factors, because x changes sign at its zero whereas x² and |x| do not.
std::vector<NodeId> findFactorsWithZeros(const Graph &graph, std::vector<NodeId> stack)
{
    std::set<NodeId> visited;
    std::vector<NodeId> factors;
    while (!stack.empty()) {
        const NodeId id = stack.back();
        stack.pop_back();
        if (!visited.insert(id).second)
            continue;
        const Node &node = graph[id];
        using enum Op;
        if (node.op == Multiply)
            stack.insert(stack.end(), {node.operands[1], node.operands[0]});
        else if (std::ranges::contains(std::array{Negate, Abs, Sign, Sqrt, Cbrt, Divide, Power}, node.op))
            stack.push_back(node.operands[0]); // zero where its first operand is
        else if (!std::ranges::contains(std::array{Constant, Exp, Cosh, Sigmoid, Softplus}, node.op))
            factors.push_back(id); // the excluded operations have no isolated zero
    }
    return factors;
}

// Changes sign at each integer `a` and, unlike sin(πa) in floating point, is exactly zero there.
NodeId buildTriangleWave(Graph &graph, NodeId a)
{
    const NodeId nearest = graph.addNode(Op::Floor, graph.addNode(Op::Add, a, graph.addConstant(0.5)));
    const NodeId parity =
        graph.addNode(Op::Cos, graph.addNode(Op::Multiply, graph.addConstant(std::numbers::pi), nearest));
    return graph.addNode(Op::Multiply, graph.addNode(Op::Subtract, a, nearest), parity);
}

void addPowerSingularities(Singularities &result, NodeId base, std::optional<double> exponent)
{
    if (!exponent || *exponent < 0)
        result.poles.push_back(base);
    if (!exponent || (*exponent > 0 && *exponent != std::floor(*exponent)))
        result.kinks.push_back(base);
}

} // namespace

Singularities findSingularities(Graph &graph, NodeId root)
{
    Singularities result;
    std::vector<NodeId> triangleWaves;
    for (const NodeId id : graph.listReachableNodes({&root, 1})) {
        const Node node = graph[id];
        const NodeId a = node.operands[0];
        const NodeId b = node.operands[1];
        const auto buildOffset = [&](double level) {
            return graph.addNode(Op::Subtract, a, graph.addConstant(level));
        };
        const auto buildDifference = [&] {
            return graph.constantValue(a) == 0.0 ? b : graph.addNode(Op::Subtract, a, b);
        };
        // clang-format off
        switch (node.op) {
        case Op::Abs: case Op::Sqrt: case Op::Cbrt:
                                          result.kinks.push_back(a); break;
        case Op::Min: case Op::Max:       result.kinks.push_back(buildDifference()); break;
        case Op::Asin: case Op::Acos:     result.kinks.insert(result.kinks.end(), {buildOffset(1), buildOffset(-1)}); break;
        case Op::Acosh:                   result.kinks.push_back(buildOffset(1)); break;
        case Op::Sign: case Op::Atan2:    result.discontinuities.push_back(a); break;
        case Op::Floor: case Op::Ceil:    triangleWaves.push_back(buildTriangleWave(graph, a)); break;
        case Op::Less: case Op::LessOrEqual: case Op::Equal: case Op::NotEqual:
                                          result.discontinuities.push_back(buildDifference()); break;
        case Op::Divide:                  result.poles.push_back(b); break;
        case Op::Log:                     result.poles.push_back(a); break;
        case Op::Log1p:                   result.poles.push_back(buildOffset(-1)); break;
        case Op::Atanh:                   result.poles.insert(result.poles.end(), {buildOffset(1), buildOffset(-1)}); break;
        case Op::Tan:                     result.poles.push_back(graph.addNode(Op::Cos, a)); break;
        case Op::Power:                   addPowerSingularities(result, a, graph.constantValue(b)); break;
        default:                          break;
        }
        // clang-format on
    }
    for (std::vector<NodeId> *nodes : {&result.kinks, &result.discontinuities, &result.poles})
        *nodes = findFactorsWithZeros(graph, *nodes);
    result.discontinuities.append_range(triangleWaves);
    return result;
}

} // namespace downhill
