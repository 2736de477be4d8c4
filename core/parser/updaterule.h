// Parses an update rule: assignments in the formula language that advance one coordinate by one step.
#pragma once

#include "core/base/error.h"
#include "core/formula/syntaxtree.h"

namespace downhill {

struct UpdateRule
{
    // Graph inputs: these, then `states` from the previous step, then `hyperparameters`.
    enum Input { X, G, GNorm, F, Alpha, N, FirstState };
    static QStringList fixedInputNames() { return {"x", "g", "gnorm", "f", "alpha", "n"}; }

    struct Statement
    {
        QString name;      // assignment target
        NodeId result;     // in terms of the inputs
        SyntaxTree syntax; // as entered
    };

    QStringList states;          // names read before their assignment; only these persist between steps
    QStringList hyperparameters; // names never assigned, in canonical form: beta, eps
    Graph graph;
    std::vector<Statement> statements; // in order, excluding `init` and `at`
    NodeId nextX = -1;
    std::vector<NodeId> nextStates;
    std::vector<NodeId> initialStates;   // depend only on x, alpha and hyperparameters
    std::optional<NodeId> gradientPoint; // `at`: where g is evaluated; independent of g, gnorm and f
    SyntaxTree gradientPointSyntax;
    QStringList notes; // tell the user how ambiguous input was interpreted

    int inputCount() const { return FirstState + int(states.size() + hyperparameters.size()); }
    QStringList inputNames() const { return fixedInputNames() + states + hyperparameters; }
};

// A semicolon or newline ends a statement, and # starts a comment.
Expected<UpdateRule> parseUpdateRule(const QString &text);

} // namespace downhill
