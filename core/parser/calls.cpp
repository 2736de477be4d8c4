// Desugars function calls, with or without parentheses.
#include "core/base/tr.h"
#include "core/parser/desugarer.h"

namespace downhill::parser {
namespace {

bool isMinusOne(TokenView tokens)
{
    if (tokens.size() == 1 && tokens[0].kind == Token::Kind::Group)
        tokens = tokens[0].children;
    return tokens.size() == 2 && tokens[0].isSymbol("-") && tokens[1].kind == Token::Kind::Number &&
           tokens[1].value == 1;
}

} // namespace

// Parses a call with an optional base or exponent: log_2 x, sin^2(x), max(a, b).
std::string Desugarer::parseCall(const Token &function, TokenStream &tokens)
{
    // LaTeX without its backslash: sqrt[3]{x}.
    if (function.text == "sqrt" && tokens.isAtGroup("[") &&
        TokenStream{tokens.remaining.subspan(1)}.isAtGroup("{"))
        return parseLatexOperand(function, tokens);

    QString name = function.text;
    std::optional<std::string> base;
    std::optional<std::string> power;
    if (name == "log" && tokens.isAtSymbol("_")) {
        const DepthGuard guard(m_powerDepth, tokens.takeToken().range);
        base = parseOperand(tokens);
    }
    if (tokens.isAtSymbol("^")) {
        const DepthGuard guard(m_powerDepth, tokens.takeToken().range);
        const TokenView exponent = tokens.remaining;
        const bool isNegative = tokens.takeSigns();
        power = applySign(isNegative, parseOperand(tokens));
        if (isMinusOne(exponent.first(exponent.size() - tokens.remaining.size()))) {
            name = resolveInverseName(name, function.range.extendTo(tokens.lastRange));
            power.reset();
        }
    }

    const bool isMathematicaLog = m_source.quoteRange(function.range) == "Log" && tokens.isAtGroup("[");
    auto arguments = tokens.isAtGroup() ? parseArguments(tokens.takeToken())
                                        : std::vector{parseBareArgument(function, tokens)};
    if (isMathematicaLog) // Log[b, x] has the base first
        std::ranges::reverse(arguments);
    if (base)
        arguments.push_back(*base);
    if (name == "log" && arguments.size() == 1)
        name = "ln";
    checkArgumentCount(*findFunction(name), int(arguments.size()), function.range);
    return power ? parenthesize(makeCall(name, arguments) + '^' + parenthesize(*power))
                 : makeCall(name, arguments);
}

QString Desugarer::resolveInverseName(const QString &name, SourceRange range)
{
    const Function *inverse = findFunction("arc" + name);
    if (!inverse)
        m_source.rejectRange(range, Tr::tr("%1 is ambiguous. Name the inverse, or write 1/%2(…)."), name);
    m_context.addNote(range, Tr::tr("%1 is read as the inverse function, %2."), inverse->name());
    return inverse->name();
}

std::vector<std::string> Desugarer::parseArguments(const Token &token)
{
    if (token.text == "{" && containsComparison(token.children))
        return {parseGroup(token)};
    std::vector<std::string> arguments;
    for (const TokenStream &item : splitList(enterGroup(token)))
        arguments.push_back(parseExpression(item, true));
    return arguments;
}

// An unparenthesized argument ends at an operator or at the next function.
std::string Desugarer::parseBareArgument(const Token &function, TokenStream &tokens)
{
    const DepthGuard guard(m_argumentDepth, function.range);
    const bool isNegative = tokens.takeSigns();
    if (!tokens.isAtOperand())
        m_source.rejectRange(function.range, Tr::tr("%1 needs an argument, as in %2(x)."), function.text);
    std::string code = applySign(isNegative, parseFactor(tokens));
    const SourceRange firstRange = tokens.lastRange;
    bool includesGroup = false;
    while (tokens.isAtOperand() && tokens.remaining[0].kind != Token::Kind::Function &&
           !tokens.remaining[0].isSymbol(sentinel::radical)) {
        includesGroup = includesGroup || tokens.isAtGroup("([");
        code += parseImplicitFactor(tokens);
    }
    if (includesGroup || (function.range.length == 1 && tokens.lastRange.position != firstRange.position))
        m_context.addNote(
            function.range.extendTo(tokens.lastRange),
            Tr::tr("In %1, %2 applies to the whole product. To end its argument, use brackets."),
            m_source.quoteRange(function.range));
    return code;
}

void Desugarer::checkArgumentCount(const Function &function, int count, SourceRange range) const
{
    if (count >= function.minArity && count <= function.maxArity)
        return;
    if (function.name() == "log")
        m_source.rejectRange(range, Tr::tr("%1 takes a number and an optional base, as in log(x, 2)."));
    if (function.maxArity == 1)
        m_source.rejectRange(range, Tr::tr("%1 takes one argument."));
    if (function.maxArity > function.minArity)
        m_source.rejectRange(range, Tr::tr("%1 takes two or more comma-separated arguments."));
    m_source.rejectRange(range,
                         Tr::tr("%1 takes %n comma-separated argument(s).", nullptr, function.maxArity));
}

} // namespace downhill::parser
