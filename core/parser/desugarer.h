// Desugars a token tree to muparser's syntax: inserts implicit multiplication and the parentheses around
// arguments and exponents. muparser handles operator precedence.
#pragma once

#include "core/base/limits.h"
#include "core/formula/functions.h"
#include "core/parser/parsecontext.h"

namespace downhill::parser {

inline std::string parenthesize(const std::string &code)
{
    return '(' + code + ')';
}

// The unconsumed tokens, and the source range of the last consumed one.
struct TokenStream
{
    TokenView remaining;
    SourceRange lastRange;

    bool isAtSymbol(const char *symbol) const { return !remaining.empty() && remaining[0].isSymbol(symbol); }
    bool isAtOperand() const { return !remaining.empty() && remaining[0].startsOperand(); }
    bool isAtGroup(const QString &brackets = "([{") const
    {
        return !remaining.empty() && remaining[0].kind == Token::Kind::Group &&
               brackets.contains(remaining[0].text);
    }
    bool takeSigns(); // consumes unary + and −; true if they negate
    const Token &takeToken()
    {
        const Token &token = remaining[0];
        remaining = remaining.subspan(1);
        lastRange = token.range;
        return token;
    }
};

// A part's `lastRange` is the preceding separator, which is the error location if the part is empty.
std::vector<TokenStream> splitTokens(TokenStream tokens, QAnyStringView separator);
std::vector<TokenStream> splitList(TokenStream list); // at semicolons if there are any, else at commas

class Desugarer
{
public:
    explicit Desugarer(ParseContext &context) : m_context(context), m_source(context.source) {}

    DesugaredSource desugar(TokenStream tokens) { return {parseExpression(tokens), std::move(m_aliases)}; }

private:
    // Increments `depth` for its lifetime and enforces the nesting limit.
    class DepthGuard
    {
    public:
        DepthGuard(int &depth, SourceRange range) : m_depth(depth)
        {
            if (++depth > limit::maxNestingDepth)
                throwNestingError(range);
        }
        ~DepthGuard() { --m_depth; }
        Q_DISABLE_COPY_MOVE(DepthGuard)

    private:
        int &m_depth;
    };

    std::string makeAlias(SyntaxNode::Kind kind, const QString &name, double value = 0);
    std::string makeCall(const QString &name, const std::vector<std::string> &arguments);
    std::string parseOperators(TokenStream tokens, bool isCondition);
    std::string translateOperator(const Token &symbol, bool isCondition) const;
    std::string parseImplicitFactor(TokenStream &tokens);
    static std::string applySign(bool isNegative, const std::string &code);
    std::string parseSignedFactor(TokenStream &tokens);
    std::string parseFactor(TokenStream &tokens);
    std::string parseOperand(TokenStream &tokens);
    std::string parseLatexOperand(const Token &command, TokenStream &tokens);
    static TokenStream enterGroup(const Token &group);
    std::string parseGroup(const Token &token);

    // Defined in conditionals.cpp.
    std::string parseExpression(TokenStream tokens, bool isCondition = false);
    std::string parsePiecewise(const Token &token);
    std::string parseCases(const Token &token);

    // Defined in calls.cpp.
    std::string parseCall(const Token &function, TokenStream &tokens);
    QString resolveInverseName(const QString &name, SourceRange range);
    std::vector<std::string> parseArguments(const Token &token);
    std::string parseBareArgument(const Token &function, TokenStream &tokens);
    void checkArgumentCount(const Function &function, int count, SourceRange range) const;

    ParseContext &m_context;
    const NormalizedSource &m_source;
    std::vector<SyntaxNode> m_aliases;
    std::map<std::pair<SyntaxNode::Kind, QString>, int> m_aliasIndices;
    int m_powerDepth = 0;
    int m_argumentDepth = 0;
    int m_conditionalDepth = 0;
};

} // namespace downhill::parser
