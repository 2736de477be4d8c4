// The passes from normalized text to a syntax tree, and their shared state. In order: signature, tokenize,
// resolve ambiguities, build the token tree, desugar to muparser's syntax, and parse.
#pragma once

#include "core/formula/syntaxtree.h"
#include "core/parser/normalizedsource.h"

#include <QRegularExpression>

#include <algorithm>
#include <string>

namespace downhill::parser {

struct Token
{
    enum class Kind { Number, Name, Constant, Function, Symbol, Group };

    Kind kind = Kind::Symbol;
    QString text; // a number's digits, a canonical name, a symbol or keyword, or a group's opening bracket
    SourceRange range;
    double value = 0;
    bool hasLeadingSpace = false;
    std::vector<Token> children; // for Kind::Group

    // True if this is any of `symbols`.
    bool isSymbol(const auto &...symbols) const
    {
        return kind == Kind::Symbol && ((text == QAnyStringView(symbols)) || ...);
    }
    bool isComparison() const { return isSymbol("<", "<=", ">", ">=", "==", "!=", "="); }
    bool startsOperand() const
    {
        return kind != Kind::Symbol || isSymbol(sentinel::fraction, sentinel::radical);
    }
    bool isInteger() const
    {
        return kind == Kind::Number && std::ranges::all_of(text, [](QChar c) { return c.isDigit(); });
    }
};
using Tokens = std::vector<Token>;
using TokenView = std::span<const Token>;

// Adjacent letters are a product in a formula or model, and a single name in a rule.
enum class Dialect { Formula, Model, Rule };

struct ParseContext
{
    const NormalizedSource &source;
    Dialect dialect = Dialect::Formula;
    QStringList declaredNames; // from the signature, or assigned by the rule
    QStringList notes;
    Tokens nameTokens; // in source order

    void addNote(const QString &text);
    // In `message`, %1 is the text of `range`, and `arguments` start at %2.
    void addNote(SourceRange range, const QString &message, const auto &...arguments)
    {
        addNote(message.arg(source.quoteRange(range), arguments...));
    }

    QRegularExpressionMatch matchAnchored(const QRegularExpression &pattern, int offset, int end) const;

    // Runs all passes on the range [begin, end) of `source.text`.
    SyntaxTree parseRange(int begin, int end);
};

// A regular expression for one name, such as x, beta1, x_max or θ_{0}.
QString namePattern();

// The optional prefix of a formula.
struct Signature
{
    QString name; // empty if omitted
    QStringList variables;
    QStringList parameters; // after a semicolon, as in f(x; a)
    int end = 0;            // offset of the formula body in the normalized text
    SourceRange range;
};
Signature parseSignature(const ParseContext &context);

Tokens tokenize(ParseContext &context, int begin, int end);
double parseNumberLiteral(const QString &digits, SourceRange range);

void resolveAmbiguities(ParseContext &context, Tokens &tokens, int begin, int end);

// Groups tokens by matching brackets and bars, and resolves decimal commas.
Tokens buildTokenTree(ParseContext &context, const Tokens &tokens);
Tokens matchBars(Tokens tokens);
size_t indexOfSymbol(TokenView tokens, QAnyStringView symbol); // tokens.size() if not found
bool containsSymbol(TokenView tokens, QAnyStringView symbol);
bool containsComparison(TokenView tokens);
[[noreturn]] void throwNestingError(SourceRange range);

// Text in muparser's syntax, in which every number, name and function is an alias for a syntax node.
struct DesugaredSource
{
    std::string text;
    std::vector<SyntaxNode> aliases;

    static std::string makeAliasName(int index);
};

// An error is reported at `range`.
SyntaxTree buildSyntaxTree(DesugaredSource source, SourceRange range);

} // namespace downhill::parser
