// The abstract syntax tree of a formula. It preserves the structure and names of the input and is used for
// printing; evaluation uses the graph lowered from it.
#pragma once

#include "core/formula/graph.h"

#include <QStringList>

#include <functional>

namespace downhill {

struct SyntaxNode
{
    enum class Kind {
        Number,
        Name,
        Constant, // pi, e, inf or undefined, with its value
        Call,
        Negate,
        Add,
        Subtract,
        Multiply,
        Divide,
        Power,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
        And, // a < b < c is the And of two comparisons that share the node b
        Or,
        Conditional, // operands: condition, then, else
    };

    Kind kind = Kind::Number;
    std::vector<int> operands;
    QString name; // for Name, Constant and Call
    double value = 0;

    bool isComparison() const { return kind >= Kind::Less && kind <= Kind::NotEqual; }
    bool isCondition() const { return kind >= Kind::Less && kind <= Kind::Or; }
    bool isConstant(const char *constantName) const { return kind == Kind::Constant && name == constantName; }
};

// Nodes are in topological order with the root last, so traversal needs no recursion.
struct SyntaxTree
{
    std::vector<SyntaxNode> nodes;

    int rootIndex() const { return int(nodes.size()) - 1; }
    int addNode(SyntaxNode node)
    {
        nodes.push_back(std::move(node));
        return rootIndex();
    }
};

// Adds the expression to `graph`, operation by operation. `resolveName` maps each name to its node.
NodeId lowerSyntax(const SyntaxTree &syntax, Graph &graph,
                   const std::function<NodeId(const QString &)> &resolveName);

// As above, mapping inputNames[i] to graph input i.
NodeId lowerSyntax(const SyntaxTree &syntax, Graph &graph, const QStringList &inputNames);

} // namespace downhill
