// Parses user-entered formulas and numbers.
#pragma once

#include "core/base/error.h"
#include "core/formula/names.h"
#include "core/formula/syntaxtree.h"

namespace downhill {

struct Formula
{
    QString name = "f";     // from a signature such as J(w,b) =
    QStringList variables;  // the graph's first inputs
    QStringList parameters; // the remaining inputs: slider parameters, or a model's x
    SyntaxTree syntax;      // as entered
    Graph graph;
    NodeId root = -1;
    QStringList notes; // tell the user how ambiguous input was interpreted
};

// Parses an objective. It has at least one variable: a constant is a function of x.
Expected<Formula> parseFormula(const QString &text);

// Parses a fit model: every name except x is a variable, in natural sort order, and x is the only parameter.
Expected<Formula> parseModel(const QString &text);

// Parses a formula whose only allowed name is `variable`: a schedule in n, or a target function in x.
Expected<Formula> parseUnivariateFormula(const QString &text, const QString &variable);

// Parses a finite number or constant expression: 0.3, 0,3, 3e-4, 1/9, pi/2.
Expected<double> parseNumber(const QString &text);

// Parses a list of such numbers, separated by commas, or by semicolons if commas are decimal separators.
Expected<std::vector<double>> parseNumberList(const QString &text);

// Returns the canonical form of a name, so that `--set θ=1` and `--set theta=1` are equivalent: θ₀, theta_0
// and \theta_{0} become theta0, and ε becomes eps.
QString canonicalizeName(const QString &name);

} // namespace downhill
