// Detects input that parses but may not mean what the user intended, and adds a note or rejects it.
#include "core/base/tr.h"
#include "core/parser/parsecontext.h"

namespace downhill::parser {
namespace {

bool usesName(const Tokens &tokens, const QString &name)
{
    return std::ranges::any_of(tokens,
                               [&](const Token &t) { return t.kind == Token::Kind::Name && t.text == name; });
}

// In a + bx + cx² + dx³ + ex⁴, e is a coefficient.
void resolveLetterE(ParseContext &context, Tokens &tokens)
{
    if (!usesName(tokens, "d"))
        return;
    for (size_t i = 0; i < tokens.size(); ++i) {
        Token &token = tokens[i];
        const bool hasExponent = i + 1 < tokens.size() && tokens[i + 1].isSymbol("^");
        if (token.kind != Token::Kind::Constant || context.source.quoteRange(token.range) != "e" ||
            hasExponent)
            continue;
        if (context.dialect == Dialect::Model) {
            token.kind = Token::Kind::Name;
            context.addNote(Tr::tr("e is a parameter here, like d. For Euler's number, write exp(1)."));
        } else {
            context.addNote(Tr::tr("e is Euler's number, 2.718… For a slider, use another letter."));
        }
    }
}

// If b is used and a is not, asin(bx) may mean a·sin(bx).
void checkInverseFunctionPrefix(ParseContext &context, const Tokens &tokens)
{
    if (!usesName(tokens, "b") || usesName(tokens, "a"))
        return;
    for (const Token &token : tokens) {
        const QString excerpt = context.source.quoteRange(token.range);
        if (token.kind != Token::Kind::Function || !token.text.startsWith("ar") || !excerpt.startsWith('a') ||
            excerpt.startsWith("ar"))
            continue;
        const QString suffix = excerpt.mid(1);
        if (context.dialect == Dialect::Model)
            context.source.rejectRange(token.range,
                                       Tr::tr("%1 is ambiguous. Write a*%2, or %3 for the inverse."), suffix,
                                       token.text);
        context.addNote(token.range, Tr::tr("%1 is the inverse function. For a product, write a*%2."),
                        suffix);
    }
}

// Checks for notation that has a different meaning in other programs or in textbooks.
void checkForeignNotation(ParseContext &context, const Tokens &tokens, int begin, int end)
{
    static const QRegularExpression derivativePattern(R"((?<!\p{L})d(?:\}\{|/)d[xyzt](?!\p{L}))");
    const auto match = derivativePattern.match(context.source.text.left(end), begin);
    if (match.hasMatch() && context.dialect == Dialect::Formula)
        throwParseError(context.source.mapRange(match.capturedStart(), match.capturedEnd()),
                        Tr::tr("Type the function without d/dx. Downhill computes the derivative."));
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (context.source.quoteRange(tokens[i].range) == "\\log" && !tokens[i + 1].isSymbol("_"))
            context.addNote(Tr::tr("log is the natural logarithm here. For Desmos's base 10, write log10."));
        if (tokens[i].kind == Token::Kind::Name && tokens[i].text == "E" && tokens[i + 1].isSymbol("^") &&
            !context.declaredNames.contains("E"))
            context.addNote(Tr::tr("E is a name. Euler's number is a lowercase e."));
    }
}

// Pasting often turns x² into x2.
void checkMissingCarets(ParseContext &context, const Tokens &tokens)
{
    static const QRegularExpression powerPattern("^[xyz][2-9]$");
    for (const Token &token : tokens) {
        const QString stem = token.text.left(1);
        // If the formula also uses x1, then x2 is an indexed name.
        if (powerPattern.match(token.text).hasMatch() &&
            context.source.quoteRange(token.range) == token.text && !usesName(tokens, stem + '1') &&
            !context.declaredNames.contains(token.text))
            return context.addNote(token.range, Tr::tr("%1 is a name. For a power, write %2^%3."), stem,
                                   token.text.mid(1));
    }
}

} // namespace

void resolveAmbiguities(ParseContext &context, Tokens &tokens, int begin, int end)
{
    resolveLetterE(context, tokens);
    checkInverseFunctionPrefix(context, tokens);
    checkForeignNotation(context, tokens, begin, end);
    checkMissingCarets(context, tokens);
}

} // namespace downhill::parser
