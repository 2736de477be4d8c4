// The built-in functions of the formula language: their names, arity and lowering to graph operations.
#pragma once

#include "core/formula/graph.h"

#include <QStringList>

#include <functional>

namespace downhill {

struct Function
{
    QStringList aliases; // lowercase; the first is the canonical name
    int minArity = 1;
    int maxArity = 1;
    // Null for pow and where, which the parser converts to operators.
    std::function<NodeId(Graph &, std::span<const NodeId>)> build;
    std::optional<Op> op; // set if the function maps directly to one operation

    const QString &name() const { return aliases.first(); }
};

const std::vector<Function> &builtinFunctions();
const Function *findFunction(const QString &alias); // null if not found
const Function *findFunctionByOp(Op op);            // null for an operator

struct Ratio
{
    double numerator;
    int denominator;
};
// Returns the reduced fraction that equals `value` up to rounding error, if its denominator is at most
// `maxDenominator`.
std::optional<Ratio> findRationalApproximation(double value, int maxDenominator = 999);

// Builds base^exponent, taking the real root if `exponent` is a constant p/q with odd q.
NodeId buildRealPower(Graph &graph, NodeId base, NodeId exponent);

} // namespace downhill
