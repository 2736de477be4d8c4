// Parses the optional prefix of a formula: y =, J(w, b) =, lambda x:, def f(x): return, (x, y) →, MATLAB's
// @(x), or a spreadsheet's =.
#include "core/base/tr.h"
#include "core/formula/functions.h"
#include "core/parser/formula.h"
#include "core/parser/parsecontext.h"

namespace downhill::parser {
namespace {

// Each pattern optionally captures `name` and a variable `list`.
std::vector<QRegularExpression> makeSignaturePatterns()
{
    const QString name = namePattern();
    const QString list = R"((?<list>NAME(?:\s*[,;]\s*NAME)*))";
    const QString python =
        R"(\s*def\s+(?<name>NAME)\s*\(\s*(?<list>NAME(?:TYPE)?(?:\s*,\s*NAME(?:TYPE)?)*)\s*\))"
        R"((?:\s*->\s*[\w.]+)?\s*:\s*(?:"""[^"]*"""\s*)?return\b)";
    const QStringList templates{python,
                                R"(\s*lambda\s+LIST\s*:)",
                                R"(\s*(?<name>NAME)\s*(?:\(\s*LIST\s*\))?\s*[:&]?=(?![=>]))",
                                R"(\s*(?:(?<name>NAME)\s*:\s*)?\(?\s*LIST\s*\)?\s*(?:→|->|=>))",
                                R"(\s*@\(\s*LIST\s*\))",
                                R"(\s*(?:return\b|=(?![=>])))"};
    std::vector<QRegularExpression> patterns;
    for (QString pattern : templates) {
        pattern.replace("LIST", list).replace("NAME", name).replace("TYPE", R"(\s*:\s*[\w.]+)");
        // Possessive quantifiers avoid slow backtracking over long runs of whitespace.
        patterns.emplace_back(pattern.replace(R"(\s*)", R"(\s*+)"));
    }
    return patterns;
}

// sin(x) = 1 and xy = 1 are equations, not signatures.
bool isValidFunctionName(const QString &name, bool hasList)
{
    static const QRegularExpression productPattern("^(?!f)(?=.*[xyz])[a-z]{2,3}$");
    return !findFunction(name) && (hasList || !productPattern.match(name).hasMatch());
}

void parseVariableList(Signature &signature, const QString &list)
{
    signature.variables.clear();
    signature.parameters.clear();
    QStringList *names = &signature.variables;
    for (const QString &group : list.split(';')) {
        for (const QString &item : group.split(',')) {
            const QString name = canonicalizeName(item.section(':', 0, 0)); // strips a Python type annotation
            if (signature.variables.contains(name) || signature.parameters.contains(name))
                throwParseError(signature.range, Tr::tr("%1 is listed twice.").arg(formatName(name)));
            if (findFunction(name) || name == "pi")
                throwParseError(signature.range,
                                Tr::tr("%1 is reserved and cannot be a variable.").arg(name));
            names->append(name);
        }
        names = &signature.parameters;
    }
}

} // namespace

Signature parseSignature(const ParseContext &context)
{
    static const std::vector<QRegularExpression> patterns = makeSignaturePatterns();
    Signature signature;
    // Two signatures can be chained: y = f(x) = … and f = lambda x: …
    for (int count = 0; count < 2; ++count) {
        for (const QRegularExpression &pattern : patterns) {
            const auto match = context.matchAnchored(pattern, signature.end, context.source.text.size());
            const QString name = canonicalizeName(match.captured("name"));
            const bool hasList = match.hasCaptured("list");
            if (!match.hasMatch() || !isValidFunctionName(name, hasList) || (count > 0 && !hasList))
                continue;
            signature.end = match.capturedEnd();
            signature.range = context.source.mapRange(0, signature.end);
            if (!name.isEmpty())
                signature.name = name;
            if (hasList)
                parseVariableList(signature, match.captured("list"));
            break;
        }
    }
    return signature;
}

} // namespace downhill::parser
