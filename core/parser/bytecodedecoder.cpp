// Parses desugared text with muparser and decodes its bytecode into a syntax tree.
#include "core/base/tr.h"
#include "core/parser/parsecontext.h"

#include <muParserBase.h>

namespace downhill::parser {
namespace {

constexpr std::string_view aliasLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// muparser's grammar without its built-in functions, constants and number literals, whose semantics differ
// from the formula language's.
class Grammar final : public mu::ParserBase
{
public:
    Grammar()
    {
        Init();
        EnableOptimizer(false); // the optimizer would change results and the tree's structure
    }

private:
    void InitCharSets() override
    {
        DefineNameChars(std::string(aliasLetters).c_str());
        DefineOprtChars("+-*/^?<>=!&|");
        DefineInfixOprtChars("-");
    }
    void InitFun() override {}
    void InitConst() override {}
    void InitOprt() override
    {
        DefineInfixOprt("-", [](double value) { return -value; });
    }
};

SyntaxNode::Kind toSyntaxKind(mu::ECmdCode code)
{
    using enum SyntaxNode::Kind;
    static const std::map<mu::ECmdCode, SyntaxNode::Kind> kinds{
        {mu::cmADD, Add},        {mu::cmSUB, Subtract}, {mu::cmMUL, Multiply},
        {mu::cmDIV, Divide},     {mu::cmPOW, Power},    {mu::cmLT, Less},
        {mu::cmLE, LessOrEqual}, {mu::cmGT, Greater},   {mu::cmGE, GreaterOrEqual},
        {mu::cmEQ, Equal},       {mu::cmNEQ, NotEqual}, {mu::cmLAND, And},
        {mu::cmLOR, Or}};
    return kinds.at(code);
}

class BytecodeDecoder
{
public:
    void pushNode(SyntaxNode node, int operandCount)
    {
        node.operands.assign(m_stack.end() - operandCount, m_stack.end());
        m_stack.resize(m_stack.size() - operandCount);
        using enum SyntaxNode::Kind;
        if (node.kind == Call && (node.name == "where" || node.name == "pow"))
            node = {node.name == "pow" ? Power : Conditional, node.operands};
        // An unnamed call marks parentheses, which end a comparison chain.
        if (node.kind == Call && node.name.isEmpty()) {
            m_chainEnds.erase(node.operands[0]);
            m_stack.push_back(node.operands[0]);
        } else {
            m_stack.push_back(node.isComparison() ? addComparison(node) : m_syntax.addNode(node));
        }
    }

    SyntaxTree takeTree() { return std::move(m_syntax); }

private:
    // muparser parses 0 < x < 1 as (0 < x) < 1. Rewrites such a chain as a conjunction.
    int addComparison(SyntaxNode node)
    {
        const int left = node.operands[0];
        const int right = node.operands[1];
        if (const auto chain = m_chainEnds.find(left); chain != m_chainEnds.end()) {
            node.operands[0] = chain->second;
            node = {SyntaxNode::Kind::And, {left, m_syntax.addNode(node)}};
        }
        const int index = m_syntax.addNode(std::move(node));
        m_chainEnds[index] = right;
        return index;
    }

    SyntaxTree m_syntax;
    std::vector<int> m_stack;
    std::map<int, int> m_chainEnds; // unparenthesized comparison → its last operand
};

} // namespace

std::string DesugaredSource::makeAliasName(int index)
{
    std::string name;
    do {
        name += aliasLetters[index % aliasLetters.size()];
        index /= aliasLetters.size();
    } while (index > 0);
    return name;
}

SyntaxTree buildSyntaxTree(DesugaredSource source, SourceRange range)
{
    std::vector<SyntaxNode> &aliases = source.aliases;
    std::vector<double> variableStorage(aliases.size());
    Grammar parser;
    try {
        const mu::multfun_userdata_type placeholder = [](void *, const double *, int) { return 0.0; };
        for (size_t i = 0; i < aliases.size(); ++i) {
            if (aliases[i].kind == SyntaxNode::Kind::Call)
                parser.DefineFunUserData(DesugaredSource::makeAliasName(i), placeholder, &aliases[i], false);
            else
                parser.DefineVar(DesugaredSource::makeAliasName(i), &variableStorage[i]);
        }
        parser.SetExpr(source.text);
        parser.Eval(); // generates the bytecode
    } catch (const mu::ParserError &error) {
        if (error.GetCode() == mu::ecEXPRESSION_TOO_LONG)
            throwParseError({}, Tr::tr("With its implicit operators, the formula exceeds the length limit."));
        // Not expected: Desugarer reports every syntax error, with its cause.
        throwParseError(range, Tr::tr("The formula cannot be parsed."));
    }

    BytecodeDecoder decoder;
    for (const mu::SToken *token = parser.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) {
        if (token->Cmd == mu::cmVAR)
            decoder.pushNode(aliases[token->Val.ptr - variableStorage.data()], 0);
        else if (token->Cmd == mu::cmFUNC && token->Fun.cb._pUserData)
            decoder.pushNode(*static_cast<const SyntaxNode *>(token->Fun.cb._pUserData), -token->Fun.argc);
        else if (token->Cmd == mu::cmFUNC)
            decoder.pushNode({SyntaxNode::Kind::Negate}, 1);
        else if (token->Cmd == mu::cmENDIF)
            decoder.pushNode({SyntaxNode::Kind::Conditional}, 3);
        else if (token->Cmd != mu::cmIF && token->Cmd != mu::cmELSE)
            decoder.pushNode({toSyntaxKind(token->Cmd)}, 2);
    }
    return decoder.takeTree();
}

} // namespace downhill::parser
