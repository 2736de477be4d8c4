// Desugars piecewise functions in Python, Desmos and LaTeX notation to muparser's c ? a : b.
#include "core/base/tr.h"
#include "core/parser/desugarer.h"

namespace downhill::parser {

static std::string makeBranch(const std::string &condition, const std::string &value)
{
    return parenthesize(condition) + '?' + parenthesize(value) + ':';
}

// Parses a full expression, including Python's `a if c else b`.
std::string Desugarer::parseExpression(TokenStream tokens, bool isCondition)
{
    std::string code;
    for (size_t ifIndex = 0; (ifIndex = indexOfSymbol(tokens.remaining, "if")) < tokens.remaining.size();) {
        const SourceRange keywordRange = tokens.remaining[ifIndex].range;
        const TokenView tail = tokens.remaining.subspan(ifIndex + 1);
        const size_t elseIndex = indexOfSymbol(tail, "else");
        if (ifIndex == 0 || elseIndex == tail.size())
            throwParseError(keywordRange, Tr::tr("Write “a if condition else b”, or “condition ? a : b”."));
        code += makeBranch(parseOperators({tail.first(elseIndex), keywordRange}, true),
                           parseOperators({tokens.remaining.first(ifIndex), tokens.lastRange}, false));
        tokens = {tail.subspan(elseIndex + 1), tail[elseIndex].range};
    }
    return code + parseOperators(tokens, isCondition);
}

// Desmos: {x < 0: −x, x < 1: 0, x}. A condition without a value yields 1; the default value is undefined.
std::string Desugarer::parsePiecewise(const Token &token)
{
    const std::vector<TokenStream> clauses = splitList(enterGroup(token));
    std::string code;
    for (const TokenStream &clause : clauses) {
        const std::vector<TokenStream> fields = splitTokens(clause, ":");
        if (fields.size() == 2)
            code += makeBranch(parseExpression(fields[0], true), parseExpression(fields[1]));
        else if (fields.size() == 1 && containsComparison(clause.remaining))
            code += makeBranch(parseExpression(clause, true), makeAlias(SyntaxNode::Kind::Number, "1", 1));
        else if (fields.size() == 1 && &clause == &clauses.back())
            return parenthesize(code + parseExpression(clause));
        else
            throwParseError(token.range,
                            Tr::tr("Write {condition: value, condition: value, default value}."));
    }
    return parenthesize(code + makeAlias(SyntaxNode::Kind::Constant, "undefined", qQNaN()));
}

// LaTeX: rows of "value & condition".
std::string Desugarer::parseCases(const Token &token)
{
    std::vector<TokenStream> rows = splitTokens(enterGroup(token), sentinel::caseSeparator);
    std::erase_if(rows, [](const TokenStream &row) { return row.remaining.empty(); });
    std::string code;
    for (const TokenStream &row : rows) {
        std::vector<TokenStream> cells = splitTokens(row, "&");
        if (cells.size() != 2)
            throwParseError(token.range,
                            Tr::tr("Each row of cases needs a value, then &, then a condition."));
        for (TokenStream &cell : cells) {
            if (!cell.remaining.empty() && cell.remaining.back().isSymbol(","))
                cell.remaining = cell.remaining.first(cell.remaining.size() - 1);
        }
        if (cells[1].isAtSymbol("else") && cells[1].remaining.size() == 1 && &row == &rows.back())
            return parenthesize(code + parseExpression(cells[0]));
        if (cells[1].isAtSymbol("if"))
            cells[1].takeToken();
        code += makeBranch(parseExpression(cells[1], true), parseExpression(cells[0]));
    }
    return parenthesize(code + makeAlias(SyntaxNode::Kind::Constant, "undefined", qQNaN()));
}

} // namespace downhill::parser
