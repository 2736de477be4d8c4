// Fuzzes the formula parsers, differentiation and the printers.
#include "core/eval/hoisting.h"
#include "core/formula/derivative.h"
#include "core/parser/formula.h"
#include "core/parser/updaterule.h"
#include "core/printer/gradientsyntax.h"
#include "core/printer/layout.h"
#include "core/printer/pythongenerator.h"

#include <cmath>

using namespace downhill;

namespace {

void checkInvariant(bool condition, const char *invariant, const QString &details)
{
    if (!condition)
        qFatal("Invariant violated: %s\n%s", invariant, qPrintable(details));
}

template <typename T>
bool checkParseResult(const Expected<T> &result, const QString &text)
{
    if (result)
        return true;
    const Error &error = result.error();
    checkInvariant(!error.message.isEmpty() && !error.message.contains("cannot be parsed"),
                   "an error names its cause", text);
    checkInvariant(error.position >= -1 && error.length >= 0 && error.position + error.length <= text.size(),
                   "an error's range is within the text", error.message);
    return false;
}

// Returns false if any intermediate value is huge or tiny, since the printed formula may round differently.
bool hasValueMismatch(const Formula &formula, NodeId node, const Formula &reparsed, double baseInput)
{
    std::vector<double> inputs(reparsed.variables.size());
    for (size_t i = 0; i < inputs.size(); ++i)
        inputs[i] = baseInput + 0.0371 * double(i);
    const std::vector<double> values = evaluateAllNodes(formula.graph, inputs);
    const auto isWellScaled = [](double value) {
        return value == 0 || (std::abs(value) > 1e-6 && std::abs(value) < 1e6);
    };
    return std::ranges::all_of(values, isWellScaled) &&
           !(std::abs(evaluateAllNodes(reparsed.graph, inputs)[reparsed.root] - values[node]) < 1e-3);
}

void checkRoundTrip(const Formula &formula, NodeId node, const SyntaxTree &syntax)
{
    const QStringList names = formula.variables + formula.parameters;
    const QString text = "unused(" + names.join(',') + ") = (" + toPlainText(syntax) + ") + 0";
    const Expected<Formula> reparsed = parseFormula(text);
    checkInvariant(reparsed || reparsed.error().message.contains("limit"), "printed text parses", text);
    if (!reparsed)
        return;
    checkInvariant(reparsed->variables == names && reparsed->parameters.isEmpty(),
                   "printed text has the same names", text);
    checkInvariant(!hasValueMismatch(formula, node, *reparsed, 0.7317) ||
                       !hasValueMismatch(formula, node, *reparsed, 1.2913),
                   "printed text is the same function", text);
}

void checkFormula(Formula formula)
{
    const int variableCount = int(formula.variables.size());
    const QStringList names = formula.variables + formula.parameters;
    const std::vector<SyntaxTree> partials = buildGradientSyntax(formula);
    const std::vector<NodeId> gradient = buildDisplayGradient(formula.graph, formula.root, variableCount);
    checkRoundTrip(formula, formula.root, formula.syntax);
    if (!partials.empty())
        checkRoundTrip(formula, gradient.back(), partials.back());

    buildGradient(formula.graph, buildGradient(formula.graph, formula.root, variableCount)[0], variableCount);
    findSingularities(formula.graph, formula.root);
    generatePython(formula.graph, gradient, makePythonIdentifiers(names));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const QString text = QString::fromUtf8(data, qsizetype(size));
    for (const Expected<Formula> &formula : {parseFormula(text), parseModel(text)}) {
        if (checkParseResult(formula, text))
            checkFormula(*formula);
    }
    if (const Expected<UpdateRule> rule = parseUpdateRule(text); checkParseResult(rule, text)) {
        for (const UpdateRule::Statement &statement : rule->statements)
            toPlainText(statement.syntax);
        generatePython(rule->graph, {&rule->nextX, 1}, makePythonIdentifiers(rule->inputNames()));
    }
    if (const auto numbers = parseNumberList(text); checkParseResult(numbers, text))
        checkInvariant(std::ranges::all_of(*numbers, [](double value) { return std::isfinite(value); }),
                       "numbers are finite", text);
    formatName(canonicalizeName(text));
    return 0;
}
