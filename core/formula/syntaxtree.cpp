#include "core/formula/syntaxtree.h"

#include "core/formula/functions.h"

#include <QHash>

namespace downhill {
namespace {

NodeId lowerSyntaxNode(const SyntaxTree &syntax, const SyntaxNode &node, const std::vector<NodeId> &operands,
                       Graph &graph)
{
    using enum SyntaxNode::Kind;
    const auto addBinary = [&](Op op) { return graph.addNode(op, operands[0], operands[1]); };
    const auto addSwapped = [&](Op op) { return graph.addNode(op, operands[1], operands[0]); };
    const auto toBoolean = [&](int i) {
        const bool isBoolean = syntax.nodes[node.operands[i]].isCondition();
        return isBoolean ? operands[i] : graph.addNode(Op::NotEqual, operands[i], graph.addConstant(0));
    };
    // clang-format off
    switch (node.kind) {
    case Call:           return findFunction(node.name)->build(graph, operands);
    case Negate:         return graph.addNode(Op::Negate, operands[0]);
    case Add:            return addBinary(Op::Add);
    case Subtract:       return addBinary(Op::Subtract);
    case Multiply:       return addBinary(Op::Multiply);
    case Divide:         return addBinary(Op::Divide);
    case Power:          return buildRealPower(graph, operands[0], operands[1]);
    case Less:           return addBinary(Op::Less);
    case LessOrEqual:    return addBinary(Op::LessOrEqual);
    case Greater:        return addSwapped(Op::Less);
    case GreaterOrEqual: return addSwapped(Op::LessOrEqual);
    case Equal:          return addBinary(Op::Equal);
    case NotEqual:       return addBinary(Op::NotEqual);
    case And:            return graph.addNode(Op::Select, toBoolean(0), toBoolean(1), graph.addConstant(0));
    case Or:             return graph.addNode(Op::Select, toBoolean(0), graph.addConstant(1), toBoolean(1));
    case Conditional:    return graph.addNode(Op::Select, toBoolean(0), operands[1], operands[2]);
    default:             return graph.addConstant(node.value);
    }
    // clang-format on
}

} // namespace

NodeId lowerSyntax(const SyntaxTree &syntax, Graph &graph,
                   const std::function<NodeId(const QString &)> &resolveName)
{
    std::vector<NodeId> nodeIds;
    std::vector<NodeId> operands;
    for (const SyntaxNode &node : syntax.nodes) {
        operands.clear();
        for (const int operand : node.operands)
            operands.push_back(nodeIds[operand]);
        nodeIds.push_back(node.kind == SyntaxNode::Kind::Name
                              ? resolveName(node.name)
                              : lowerSyntaxNode(syntax, node, operands, graph));
    }
    return nodeIds.back();
}

NodeId lowerSyntax(const SyntaxTree &syntax, Graph &graph, const QStringList &inputNames)
{
    QHash<QString, NodeId> nodeIds;
    for (int i = 0; i < inputNames.size(); ++i)
        nodeIds.insert(inputNames[i], graph.addInput(i));
    return lowerSyntax(syntax, graph, [&](const QString &name) { return nodeIds.value(name); });
}

} // namespace downhill
