// Builds a token tree by matching brackets, and resolves decimal commas.
#include "core/base/limits.h"
#include "core/base/tr.h"
#include "core/formula/functions.h"
#include "core/parser/parsecontext.h"

namespace downhill::parser {
namespace {

// The meaning of a comma between two digits, given the enclosing brackets.
enum class CommaRole { Decimal, Separator, Ambiguous };

CommaRole classifyCommas(const Token &group, const Token *previous)
{
    if (containsSymbol(group.children, ";"))
        return CommaRole::Decimal;
    if (group.text == "{" && containsSymbol(group.children, ":") && !containsSymbol(group.children, "?"))
        return CommaRole::Separator;
    if (!previous || previous->kind != Token::Kind::Function || findFunction(previous->text)->maxArity == 1)
        return CommaRole::Decimal;
    return previous->text == "log" ? CommaRole::Ambiguous : CommaRole::Separator;
}

bool isDecimalComma(const ParseContext &context, TokenView tokens, size_t index, CommaRole role)
{
    if (index + 1 >= tokens.size() || !tokens[index].isSymbol(",", "{,}"))
        return false;
    const Token &integerPart = tokens[index - 1];
    const Token &fractionPart = tokens[index + 1];
    if (!integerPart.isInteger() || fractionPart.kind != Token::Kind::Number ||
        fractionPart.text.contains('.') || tokens[index].hasLeadingSpace || fractionPart.hasLeadingSpace)
        return false;
    if (tokens[index].isSymbol("{,}"))
        return true;
    if (role == CommaRole::Separator ||
        (role == CommaRole::Ambiguous && index > 1 && tokens[index - 2].isSymbol("^")))
        return false;

    const SourceRange range = integerPart.range.extendTo(fractionPart.range);
    if (role == CommaRole::Ambiguous && integerPart.value != 0 && index + 2 == tokens.size())
        context.source.rejectRange(
            range, Tr::tr("%1 could be one number or two. Use a decimal point, or a space before the base."));
    if (!integerPart.text.startsWith('0') && integerPart.text.size() <= 3 && fractionPart.isInteger() &&
        fractionPart.text.size() == 3)
        context.source.rejectRange(
            range, Tr::tr("The comma in %1 could mark decimals or thousands. Write %2.%3 or %2%3."),
            integerPart.text, fractionPart.text);
    return true;
}

Tokens mergeDecimalCommas(const ParseContext &context, Tokens tokens, CommaRole role)
{
    for (size_t i = 1; i < tokens.size(); ++i) {
        if (!isDecimalComma(context, tokens, i, role))
            continue;
        Token &number = tokens[i - 1];
        number.text += '.' + tokens[i + 1].text;
        number.range = number.range.extendTo(tokens[i + 1].range);
        number.value = parseNumberLiteral(number.text, number.range);
        tokens.erase(tokens.begin() + i, tokens.begin() + i + 2);
    }
    return tokens;
}

} // namespace

size_t indexOfSymbol(TokenView tokens, QAnyStringView symbol)
{
    return std::ranges::find_if(tokens, [&](const Token &t) { return t.isSymbol(symbol); }) - tokens.begin();
}

bool containsSymbol(TokenView tokens, QAnyStringView symbol)
{
    return indexOfSymbol(tokens, symbol) < tokens.size();
}

bool containsComparison(TokenView tokens)
{
    return std::ranges::any_of(tokens, &Token::isComparison);
}

void throwNestingError(SourceRange range)
{
    throwParseError(
        range, Tr::tr("The formula is nested too deeply. The limit is %n level(s) of brackets or powers.",
                      nullptr, limit::maxNestingDepth));
}

Tokens buildTokenTree(ParseContext &context, const Tokens &tokens)
{
    static const QString openers = QString("([{⌊⌈") + sentinel::openBar + sentinel::openCases;
    static const QString closers = QString(")]}⌋⌉") + sentinel::closeBar + sentinel::closeCases;
    const auto findBracket = [](const QString &brackets, const Token &token) {
        return token.kind == Token::Kind::Symbol ? brackets.indexOf(token.text) : -1;
    };
    const NormalizedSource &source = context.source;

    Tokens stack(1);
    for (const Token &token : tokens) {
        if (findBracket(openers, token) >= 0) {
            if (int(stack.size()) > limit::maxNestingDepth)
                throwNestingError(token.range);
            stack.push_back(token);
        } else if (const qsizetype bracketIndex = findBracket(closers, token); bracketIndex >= 0) {
            if (stack.size() == 1)
                source.rejectRange(token.range, Tr::tr("The bracket %1 has no opening bracket."));
            Token group = std::move(stack.back());
            stack.pop_back();
            if (group.text != openers[bracketIndex])
                source.rejectRange(token.range, Tr::tr("The bracket %1 does not match the %2 before it."),
                                   source.quoteRange(group.range));
            Tokens &siblings = stack.back().children;
            const CommaRole role = classifyCommas(group, siblings.empty() ? nullptr : &siblings.back());
            group.kind = Token::Kind::Group;
            group.range = group.range.extendTo(token.range);
            group.children = matchBars(mergeDecimalCommas(context, std::move(group.children), role));
            siblings.push_back(std::move(group));
        } else {
            stack.back().children.push_back(token);
        }
    }
    if (stack.size() > 1)
        source.rejectRange(stack.back().range, Tr::tr("The bracket %1 is never closed."));
    return matchBars(mergeDecimalCommas(context, std::move(stack[0].children), CommaRole::Decimal));
}

} // namespace downhill::parser
