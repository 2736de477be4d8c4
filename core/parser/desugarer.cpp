#include "core/parser/desugarer.h"

#include "core/base/tr.h"

#include <ranges>

namespace downhill::parser {

bool TokenStream::takeSigns()
{
    bool isNegative = false;
    while (isAtSymbol("-") || isAtSymbol("+"))
        isNegative ^= takeToken().isSymbol("-");
    return isNegative;
}

std::vector<TokenStream> splitTokens(TokenStream tokens, QAnyStringView separator)
{
    std::vector<TokenStream> parts;
    for (size_t index = 0; (index = indexOfSymbol(tokens.remaining, separator)) < tokens.remaining.size();) {
        parts.push_back({tokens.remaining.first(index), tokens.lastRange});
        tokens = {tokens.remaining.subspan(index + 1), tokens.remaining[index].range};
    }
    parts.push_back(tokens);
    return parts;
}

std::vector<TokenStream> splitList(TokenStream list)
{
    return splitTokens(list, containsSymbol(list.remaining, ";") ? ";" : ",");
}

std::string Desugarer::makeAlias(SyntaxNode::Kind kind, const QString &name, double value)
{
    const auto [it, isNew] = m_aliasIndices.try_emplace({kind, name}, int(m_aliases.size()));
    if (isNew)
        m_aliases.push_back({kind, {}, kind == SyntaxNode::Kind::Number ? QString() : name, value});
    return DesugaredSource::makeAliasName(it->second);
}

std::string Desugarer::makeCall(const QString &name, const std::vector<std::string> &arguments)
{
    return makeAlias(SyntaxNode::Kind::Call, name) +
           parenthesize(arguments | std::views::join_with(',') | std::ranges::to<std::string>());
}

// Parses operands separated by binary, ternary or implicit operators.
std::string Desugarer::parseOperators(TokenStream tokens, bool isCondition)
{
    std::string code = parseSignedFactor(tokens);
    std::vector<SourceRange> openConditionals;
    std::optional<SourceRange> dividendRange;
    while (!tokens.remaining.empty()) {
        if (tokens.isAtOperand()) {
            code += parseImplicitFactor(tokens);
            if (dividendRange)
                m_context.addNote(dividendRange->extendTo(tokens.lastRange),
                                  Tr::tr("In %1 the division comes first, as on a calculator. To divide by a "
                                         "product, put it in brackets."));
            dividendRange.reset();
            continue;
        }
        const SourceRange leftRange = tokens.lastRange;
        const Token &symbol = tokens.takeToken();
        if (symbol.isSymbol("?"))
            openConditionals.push_back(symbol.range);
        else if (symbol.isSymbol(":") && openConditionals.empty())
            throwParseError(symbol.range, Tr::tr("This : has no ? before it. To divide, write /."));
        else if (symbol.isSymbol(":"))
            openConditionals.pop_back();
        m_conditionalDepth += symbol.isSymbol("?") - symbol.isSymbol(":");
        if (m_conditionalDepth > limit::maxNestingDepth)
            throwNestingError(symbol.range);
        dividendRange = symbol.isSymbol("/") && !tokens.isAtGroup() ? std::optional(leftRange) : std::nullopt;
        // An = with a later ? is part of a condition, so it is a comparison.
        const bool precedesBranch = symbol.isSymbol("=") && containsSymbol(tokens.remaining, "?");
        code += translateOperator(symbol, isCondition || precedesBranch);
        code += parseSignedFactor(tokens);
    }
    if (!openConditionals.empty())
        throwParseError(openConditionals.back(),
                        Tr::tr("This ? has no : after it. Write “condition ? a : b”."));
    return code;
}

std::string Desugarer::translateOperator(const Token &symbol, bool isCondition) const
{
    if (symbol.isSymbol("=") && !isCondition)
        throwParseError(symbol.range, Tr::tr("This is an equation, not a function. Type it without the =."));
    if (symbol.isSymbol("="))
        return "==";
    if (symbol.isSymbol("and", "&"))
        return "&&";
    if (symbol.isSymbol("or"))
        return "||";
    if (symbol.isComparison() || symbol.isSymbol("+", "-", "*", "/", "?", ":"))
        return symbol.text.toStdString();
    if (symbol.isSymbol(","))
        throwParseError(symbol.range, Tr::tr("This comma starts a second formula. Type only one."));
    if (symbol.isSymbol(";"))
        throwParseError(symbol.range, Tr::tr("This semicolon starts a second formula. Type only one."));
    if (symbol.isSymbol("_"))
        throwParseError(symbol.range, Tr::tr("A subscript is digits or letters after a name, as in x_1."));
    m_source.rejectRange(symbol.range, Tr::tr("%1 is not allowed here."));
}

std::string Desugarer::parseImplicitFactor(TokenStream &tokens)
{
    const Token &previous = *(tokens.remaining.data() - 1);
    const Token &next = tokens.remaining[0];
    const SourceRange range = previous.range.extendTo(next.range);
    if (next.kind == Token::Kind::Number && previous.kind != Token::Kind::Group)
        m_source.rejectRange(range, Tr::tr("An operator is missing in “%1”. Put * or ^ before the number."));
    const auto isIntegerGroup = [](const Token &group) {
        return group.children.size() == 1 && group.children[0].isInteger();
    };
    if (previous.isInteger() && next.isSymbol(sentinel::fraction) && tokens.remaining.size() > 2 &&
        isIntegerGroup(tokens.remaining[1]) && isIntegerGroup(tokens.remaining[2]))
        throwParseError(range, Tr::tr("A mixed number is ambiguous. Put + or * before %1.")
                                   .arg(m_source.quoteRange(next.range)));
    return '*' + parseFactor(tokens);
}

std::string Desugarer::applySign(bool isNegative, const std::string &code)
{
    return isNegative ? parenthesize('-' + code) : code;
}

std::string Desugarer::parseSignedFactor(TokenStream &tokens)
{
    const bool isNegative = tokens.takeSigns();
    return applySign(isNegative, parseFactor(tokens));
}

std::string Desugarer::parseFactor(TokenStream &tokens)
{
    const Token *base = tokens.remaining.data();
    std::string code = parseOperand(tokens);
    if (!tokens.isAtSymbol("^"))
        return code;
    const DepthGuard guard(m_powerDepth, tokens.takeToken().range);
    const bool isBareExponent = !tokens.isAtGroup();
    code += '^' + parenthesize(parseSignedFactor(tokens));
    const bool isExponential = base->kind == Token::Kind::Constant && base->text == "e";
    if (isBareExponent && isExponential && tokens.isAtOperand() && !tokens.remaining[0].hasLeadingSpace &&
        tokens.remaining[0].kind == Token::Kind::Name)
        m_context.addNote(base->range.extendTo(tokens.remaining[0].range),
                          Tr::tr("In %1, %2 is not part of the exponent. To include it, use brackets."),
                          m_source.quoteRange(tokens.remaining[0].range));
    return code;
}

std::string Desugarer::parseOperand(TokenStream &tokens)
{
    if (tokens.remaining.empty())
        m_source.rejectRange(tokens.lastRange, Tr::tr("A value is missing after %1."));
    if (!tokens.isAtOperand())
        m_source.rejectRange(tokens.remaining[0].range, Tr::tr("A value is missing before %1."));
    const Token &token = tokens.takeToken();
    switch (token.kind) {
    case Token::Kind::Number:
        return makeAlias(SyntaxNode::Kind::Number, token.text, token.value);
    case Token::Kind::Name:
        return makeAlias(SyntaxNode::Kind::Name, token.text);
    case Token::Kind::Constant:
        return makeAlias(SyntaxNode::Kind::Constant, token.text, token.value);
    case Token::Kind::Function:
        return parseCall(token, tokens);
    case Token::Kind::Group:
        return parseGroup(token);
    default:
        return parseLatexOperand(token, tokens);
    }
}

std::string Desugarer::parseLatexOperand(const Token &command, TokenStream &tokens)
{
    const DepthGuard guard(m_argumentDepth, command.range);
    if (command.isSymbol(sentinel::fraction)) {
        const std::string numerator = parseOperand(tokens);
        return parenthesize(numerator + '/' + parseOperand(tokens));
    }
    if (!tokens.isAtGroup("["))
        return makeCall("sqrt", {parseOperand(tokens)});
    const std::string degree = parseOperand(tokens);
    return makeCall("root", {parseOperand(tokens), degree});
}

TokenStream Desugarer::enterGroup(const Token &group)
{
    if (group.children.empty())
        throwParseError(group.range, Tr::tr("These brackets are empty."));
    return {group.children, {group.range.position, 1}};
}

std::string Desugarer::parseGroup(const Token &token)
{
    const TokenStream contents = enterGroup(token);
    if (token.text == sentinel::openCases)
        return parseCases(token);
    const bool hasComparison = containsComparison(contents.remaining);
    const auto contains = [&](const char *symbol) { return containsSymbol(contents.remaining, symbol); };
    if (token.text == "{" && (hasComparison || contains(":")) && !contains("?") && !contains("if"))
        return parsePiecewise(token);
    const std::string code = parseExpression(contents, true);
    if (token.text == sentinel::openBar)
        return makeCall("abs", {code});
    if (token.text == u"⌊" || token.text == u"⌈")
        return makeCall(token.text == u"⌊" ? "floor" : "ceil", {code});
    // The bytecode drops parentheses, so an unnamed call marks that (a < b) < c is not a chained comparison.
    return hasComparison ? makeCall({}, {code}) : parenthesize(code);
}

} // namespace downhill::parser
