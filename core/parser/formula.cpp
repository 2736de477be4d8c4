#include "core/parser/formula.h"

#include "core/base/limits.h"
#include "core/base/tr.h"
#include "core/formula/stabilization.h"
#include "core/parser/parsecontext.h"

namespace downhill {
namespace {

using namespace parser;

QStringList filterNames(QStringList names, const auto &predicate)
{
    names.removeIf(std::not_fn(predicate));
    return names;
}

// For `stem` x, returns names such as x0, x1, x2.
QStringList findIndexedNames(const QStringList &names, const QString &stem)
{
    return filterNames(names, [&](const QString &name) {
        return name.size() > stem.size() && name.startsWith(stem) && name[stem.size()].isDigit();
    });
}

// Parses the text after `signature`. Stores all names in `parameters`, for the caller to partition.
Formula parseBody(ParseContext &context, const Signature &signature)
{
    context.declaredNames += signature.variables + signature.parameters;
    Formula formula;
    formula.syntax = context.parseRange(signature.end, context.source.text.size());
    for (const Token &token : context.nameTokens)
        formula.parameters << token.text;
    formula.parameters.removeDuplicates();
    sortNaturally(formula.parameters);
    formula.notes = context.notes;
    if (!signature.name.isEmpty())
        formula.name = signature.name;

    if (formula.parameters.contains(signature.name) || signature.variables.contains(signature.name) ||
        (signature.name == "x" && formula.parameters.isEmpty()))
        throwParseError(signature.range,
                        Tr::tr("This is an equation in %1, not a function. To compare, write ==.")
                            .arg(formatName(signature.name)));
    const SyntaxNode &root = formula.syntax.nodes.back();
    const SourceRange bodyRange = context.source.mapRange(signature.end, context.source.text.size());
    if (root.kind == SyntaxNode::Kind::Equal)
        throwParseError(bodyRange, Tr::tr("This is an equation, not a function. Type it without the =."));
    if (root.isCondition())
        throwParseError(bodyRange,
                        Tr::tr("This is an inequality, not a function. Add values: x < 0 ? 0 : 1."));
    return formula;
}

void buildGraph(Formula &formula, const QStringList &variables, const QStringList &parameters)
{
    if (variables.size() > limit::maxVariableCount)
        throwParseError(
            {}, Tr::tr("The formula has %n variable(s), and the limit is %1.", nullptr, variables.size())
                    .arg(limit::maxVariableCount));
    formula.variables = variables;
    formula.parameters = parameters;
    Graph literalGraph;
    const NodeId root = lowerSyntax(formula.syntax, literalGraph, variables + parameters);
    formula.root = stabilizeExponentials(literalGraph, root, formula.graph);
}

QStringList inferVariables(const ParseContext &context, const Signature &signature, const QStringList &names)
{
    if (!signature.variables.isEmpty()) {
        const QStringList undeclared =
            filterNames(names, [&](const QString &name) { return !context.declaredNames.contains(name); });
        QStringList variables;
        for (const QString &name : signature.variables) { // f(x) = x[0]² + x[1]² has two variables
            const QStringList indexedNames = findIndexedNames(undeclared, name);
            variables += names.contains(name) || indexedNames.isEmpty() ? QStringList{name} : indexedNames;
        }
        variables.removeDuplicates();
        return variables;
    }
    const auto filterUsed = [&](const QStringList &letters) {
        return filterNames(letters, [&](const QString &letter) { return names.contains(letter); });
    };
    if (names.isEmpty())
        return {"x"};
    if (QStringList lowercase = filterUsed({"x", "y", "z"}); !lowercase.isEmpty())
        return lowercase;
    if (names.size() <= 2)
        return names;
    if (QStringList uppercase = filterUsed({"X", "Y", "Z"}); !uppercase.isEmpty())
        return uppercase;
    if (QStringList indexedNames = findIndexedNames(names, "x"); indexedNames.size() > 1)
        return indexedNames;
    if (std::ranges::all_of(names, [](const QString &name) { return name.back().isDigit(); }) &&
        splitSubscript(names.first()).stem == splitSubscript(names.last()).stem)
        return names; // w0, w1, w2
    throwParseError(
        context.nameTokens.front().range.extendTo(context.nameTokens.back().range),
        Tr::tr("Declare which names are the variables, as in f(%1) = …").arg(names.mid(0, 6).join(", ")));
}

} // namespace

Expected<Formula> parseFormula(const QString &text)
{
    return runParser<Formula>(text, [](const NormalizedSource &source) {
        ParseContext context{source};
        const Signature signature = parseSignature(context);
        Formula formula = parseBody(context, signature);
        const QStringList variables = inferVariables(context, signature, formula.parameters);
        const auto isParameter = [&](const QString &name) { return !variables.contains(name); };
        buildGraph(formula, variables, filterNames(formula.parameters, isParameter));
        return formula;
    });
}

Expected<Formula> parseModel(const QString &text)
{
    return runParser<Formula>(text, [](const NormalizedSource &source) {
        ParseContext context{source, Dialect::Model};
        const Signature signature = parseSignature(context);
        Formula formula = parseBody(context, signature);
        QStringList variables = formula.parameters;
        if (variables.removeAll("x") == 0 && signature.variables.size() == 1 && signature.variables[0] != "x")
            throwParseError(signature.range, Tr::tr("A model is a formula in x. Write x instead of %1.")
                                                 .arg(formatName(signature.variables[0])));
        if (variables.isEmpty())
            throwParseError(source.fullRange(),
                            Tr::tr("The model has no parameter to fit. Add some, as in a*x + b."));
        if (!formula.parameters.contains("x"))
            formula.notes << Tr::tr("This model has no x, so it is a constant. Write x for the input.");
        buildGraph(formula, variables, {"x"});
        return formula;
    });
}

Expected<Formula> parseUnivariateFormula(const QString &text, const QString &variable)
{
    return runParser<Formula>(text, [&](const NormalizedSource &source) {
        ParseContext context{source, Dialect::Formula, {variable}};
        Formula formula = parseBody(context, parseSignature(context));
        for (const Token &token : context.nameTokens) {
            if (token.text != variable)
                source.rejectRange(token.range, Tr::tr("%1 is not defined. Only %2 can be used here."),
                                   variable);
        }
        buildGraph(formula, {variable}, {});
        return formula;
    });
}

QString canonicalizeName(const QString &name)
{
    const auto normalized = runParser<QString>(name, std::mem_fn(&NormalizedSource::text));
    return canonicalizeNormalizedName(normalized.value_or(name));
}

} // namespace downhill
