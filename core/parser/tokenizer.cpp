// Splits normalized text into number, identifier and symbol tokens.
#include "core/base/tr.h"
#include "core/parser/identifierlexer.h"

#include <QHash>

namespace downhill::parser {
namespace {

QString canonicalizeSymbol(const QString &symbol)
{
    static const QHash<QString, QString> synonyms{{"**", "^"},   {".^", "^"}, {".*", "*"}, {"./", "/"},
                                                  {"&&", "and"}, {"‖", "|"},  {"<>", "!="}};
    return synonyms.value(symbol, symbol);
}

void checkSymbol(const ParseContext &context, const QString &symbol, SourceRange range)
{
    if (symbol == "%")
        throwParseError(range,
                        Tr::tr("% is not supported. Write mod(a, b) for a remainder, or /100 for percent."));
    if (symbol == "//")
        throwParseError(range, Tr::tr("// is not supported. To divide and round down, write floor(a/b)."));
    if (symbol == "!")
        throwParseError(range, Tr::tr("A factorial has no derivative. For “not equal”, write !=."));
    if (symbol == "'")
        throwParseError(range,
                        Tr::tr("Type the function without a prime. Downhill computes the derivative."));
    if (symbol == ".")
        throwParseError(range, Tr::tr("This point is not part of a number. To multiply, write *."));
    if (symbol == u"‖" && context.dialect == Dialect::Rule)
        throwParseError(range,
                        Tr::tr("A rule updates each coordinate separately. Its only norm is ‖g‖ (gnorm)."));
    if (QStringView(u"\"@`~\\←→∇").contains(symbol))
        context.source.rejectRange(range, Tr::tr("%1 is not allowed here."));
}

// Lexes mathematical notation for a rule's g and gnorm, such as ∇f and ‖g‖.
int lexGradientSymbol(const ParseContext &context, int offset, int end, Tokens &tokens)
{
    static const QRegularExpression pattern(
        R"((?:‖|\|\|)\s*(?:g|∇\s*f(?:\(x\))?)\s*(?:‖|\|\|)|(?:np\.linalg\.)?norm\(g\)|(∇\s*f(?:\(x\))?))");
    const auto match = context.matchAnchored(pattern, offset, end);
    if (!match.hasMatch())
        return offset;
    tokens.push_back({Token::Kind::Name, match.hasCaptured(1) ? "g" : "gnorm",
                      context.source.mapRange(offset, match.capturedEnd())});
    return match.capturedEnd();
}

// A pasted formula, or a row of a cases environment, may end with its sentence's period.
bool isTrailingPeriod(const ParseContext &context, int offset, int end)
{
    static const QRegularExpression pattern(
        QString(R"(\.\s*+(?:$|[%1%2]))").arg(sentinel::caseSeparator, sentinel::closeCases));
    return context.source.charAt(offset) == '.' && context.matchAnchored(pattern, offset, end).hasMatch();
}

int lexToken(ParseContext &context, int offset, int end, Tokens &tokens)
{
    static const QRegularExpression pattern(
        R"(((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|\*\*|\.[*/^]|[<>=!]=|&&|<>|//|\{,\}|.)");
    if (context.dialect == Dialect::Rule) {
        if (const int nextOffset = lexGradientSymbol(context, offset, end, tokens); nextOffset > offset)
            return nextOffset;
    }
    if (context.source.charAt(offset).isLetter())
        return IdentifierLexer(context, offset, end, tokens).lex();

    const auto match = context.matchAnchored(pattern, offset, end);
    const QString text = match.captured();
    const SourceRange range = context.source.mapRange(offset, match.capturedEnd());
    if (match.hasCaptured(1)) {
        tokens.push_back({Token::Kind::Number, text, range, parseNumberLiteral(text, range)});
    } else if (text == u"√" || text == u"∛") {
        tokens.push_back({Token::Kind::Function, text == u"√" ? "sqrt" : "cbrt", range});
    } else if (text == u"∜") {
        tokens.insert(tokens.end(), 2, {Token::Kind::Function, "sqrt", range});
    } else {
        checkSymbol(context, text, range);
        tokens.push_back({Token::Kind::Symbol, canonicalizeSymbol(text), range});
    }
    return match.capturedEnd();
}

} // namespace

double parseNumberLiteral(const QString &digits, SourceRange range)
{
    bool isInRange = false;
    const double value = digits.toDouble(&isInRange);
    if (!isInRange)
        throwParseError(range,
                        Tr::tr("This number is too large or too small. The range is 1e-308 to 1e308."));
    return value;
}

Tokens tokenize(ParseContext &context, int begin, int end)
{
    Tokens tokens;
    for (int offset = begin; offset < end;) {
        if (context.source.charAt(offset).isSpace() || isTrailingPeriod(context, offset, end)) {
            ++offset;
            continue;
        }
        const size_t firstIndex = tokens.size();
        const bool hasLeadingSpace = offset > begin && context.source.charAt(offset - 1).isSpace();
        offset = lexToken(context, offset, end, tokens);
        tokens[firstIndex].hasLeadingSpace = hasLeadingSpace;
    }
    while (!tokens.empty() && tokens.back().isSymbol(";", ",", sentinel::caseSeparator))
        tokens.pop_back();
    return tokens;
}

} // namespace downhill::parser
