// Determines from context whether each | opens an absolute value, closes one, or is a logical or.
#include "core/base/limits.h"
#include "core/base/tr.h"
#include "core/parser/parsecontext.h"

#include <bitset>

namespace downhill::parser {
namespace {

bool endsOperand(const Token &token)
{
    return token.kind != Token::Kind::Symbol && token.kind != Token::Kind::Function;
}

bool isBracketedCondition(const Token &token)
{
    return token.kind == Token::Kind::Group && token.text == "(" && containsComparison(token.children);
}

// x < 0 || x > 1 as in C, and (x < 0) | (x > 1) as in NumPy.
void resolveOrOperators(Tokens &tokens)
{
    int barCount = 0;
    bool hasComparison = false;
    for (size_t i = 0; i < tokens.size(); ++i) {
        hasComparison = (hasComparison || tokens[i].isComparison() || isBracketedCondition(tokens[i])) &&
                        !tokens[i].isSymbol("?", ":", ",");
        if (!tokens[i].isSymbol("|"))
            continue;
        const bool isInfix = hasComparison && barCount % 2 == 0 && i + 1 < tokens.size() &&
                             (endsOperand(tokens[i - 1]) || tokens[i - 1].isSymbol("|"));
        if (isInfix && tokens[i + 1].isSymbol("|") && !tokens[i + 1].hasLeadingSpace) {
            tokens[i].range = tokens[i].range.extendTo(tokens[i + 1].range);
            tokens[i].text = "or";
            tokens.erase(tokens.begin() + i + 1);
        } else if (isInfix && isBracketedCondition(tokens[i - 1]) && isBracketedCondition(tokens[i + 1])) {
            tokens[i].text = "or";
        } else {
            ++barCount;
        }
    }
}

// Bit d is set if, with d bars open before this bar, all remaining bars can be matched.
using DepthSet = std::bitset<limit::maxNestingDepth + 2>;
struct FeasibleDepths
{
    DepthSet opening; // if this bar opens
    DepthSet closing; // if this bar closes
};

std::vector<FeasibleDepths> computeFeasibleDepths(const Tokens &tokens)
{
    std::vector<FeasibleDepths> feasibleDepths(tokens.size());
    FeasibleDepths next{{}, 1};
    for (int i = int(tokens.size()) - 1; i >= 0; --i) {
        if (!tokens[i].isSymbol("|"))
            continue;
        const Token *nextToken = i + 1 < int(tokens.size()) ? &tokens[i + 1] : nullptr;
        const bool isNextBar = nextToken && nextToken->isSymbol("|");
        if (nextToken && (nextToken->startsOperand() || nextToken->isSymbol("|", "-", "+")))
            feasibleDepths[i].opening = (isNextBar ? next.opening : next.opening | next.closing) >> 1;
        if (i > 0 && (endsOperand(tokens[i - 1]) || tokens[i - 1].isSymbol("|")))
            feasibleDepths[i].closing = (next.opening | next.closing) << 1;
        next = feasibleDepths[i];
    }
    return feasibleDepths;
}

} // namespace

Tokens matchBars(Tokens tokens)
{
    resolveOrOperators(tokens);
    const std::vector<FeasibleDepths> feasibleDepths = computeFeasibleDepths(tokens);
    const auto barCount = std::ranges::count_if(tokens, [](const Token &t) { return t.isSymbol("|"); });

    Tokens stack(1);
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].isSymbol("|")) {
            stack.back().children.push_back(std::move(tokens[i]));
            continue;
        }
        const size_t depth = stack.size() - 1;
        const Tokens &children = stack.back().children;
        const bool canOpen = feasibleDepths[i].opening[depth];
        const bool canClose = feasibleDepths[i].closing[depth] && !children.empty();
        if (int(depth) > limit::maxNestingDepth ||
            (!canOpen && !canClose && barCount > 2 * limit::maxNestingDepth && barCount % 2 == 0))
            throwNestingError(tokens[i].range);
        if (!canOpen && !canClose)
            throwParseError(tokens[i].range,
                            Tr::tr("This | has no pair. Add the missing bar, or write abs(…)."));

        // Close as early as possible, unless the bars would enclose only a number: in |2|x| − 1| the second
        // bar opens.
        const bool isOnlyNumber = children.size() == 1 && children[0].kind == Token::Kind::Number;
        if (canClose && !(canOpen && isOnlyNumber)) {
            Token group = std::move(stack.back());
            stack.pop_back();
            group.range = group.range.extendTo(tokens[i].range);
            stack.back().children.push_back(std::move(group));
        } else {
            stack.push_back(
                {Token::Kind::Group, sentinel::openBar, tokens[i].range, 0, tokens[i].hasLeadingSpace});
        }
    }
    return std::move(stack[0].children);
}

} // namespace downhill::parser
