#include "core/printer/layout.h"

#include <QHash>

#include <algorithm>
#include <utility>

namespace downhill {
namespace {

// Lowest precedence first.
enum class Precedence { Or, And, Comparison, Sum, Product, Power, Atom };

struct LayoutFragment
{
    MathBox box;
    Precedence precedence = Precedence::Atom;
    bool isNegative = false; // starts with a minus sign
};

enum class EdgeKind { Digit, Letter, Word, Bracket, Other };

// Classifies the first or last glyph of `box`, which determines the multiplication sign next to it.
EdgeKind classifyEdge(const MathBox &box, bool atStart)
{
    using enum MathBox::Kind;
    switch (box.kind) {
    case Row:
        if (!box.plainText.isNull()) // a number in scientific notation
            return EdgeKind::Digit;
        return classifyEdge(atStart ? box.children.front() : box.children.back(), atStart);
    case Power:
    case Subscript:
        return classifyEdge(box.children[0], atStart);
    case Italic:
    case Bold:
        return EdgeKind::Letter;
    case Upright:
        return box.text[0].isDigit() || box.text[0] == u'−' ? EdgeKind::Digit : EdgeKind::Word;
    case Fence:
        return box.text == "()" ? EdgeKind::Bracket : EdgeKind::Other;
    case Fraction:
        return atStart ? EdgeKind::Digit : EdgeKind::Other;
    default:
        return EdgeKind::Other;
    }
}

// Chains such as a + b + c + … are traversed iteratively, so recursion depth is bounded by nesting depth.
class LayoutBuilder
{
public:
    LayoutBuilder(const SyntaxTree &syntax, const LayoutOptions &options)
        : m_nodes(syntax.nodes), m_options(options)
    {
        m_isEShadowed = std::ranges::any_of(m_nodes, [](auto &n) { return n.kind == Name && n.name == "e"; });
    }

    LayoutFragment layOutNode(int index)
    {
        const SyntaxNode &node = m_nodes[index];
        switch (node.kind) {
        case Number:
            return makeValueFragment(makeNumberBox(node.value, m_options.digits));
        case Name:
            return makeValueFragment(m_options.substituteName ? m_options.substituteName(node.name)
                                                              : makeNameBox(node.name));
        case Constant:
            if (node.name == "e" && m_isEShadowed)
                return {makeCallBox({Box::Upright, "exp"}, makeNumberBox(1))};
            return {node.name == "pi" || node.name == "e"
                        ? makeNameBox(node.name)
                        : makeTextBox(Box::Upright, makeNumberBox(node.value).text, node.name)};
        case Call:
            return {layOutCall(node)};
        case Negate:
            return negateBox(layOutOperand(node.operands[0], Precedence::Product));
        case Add:
        case Subtract:
            return layOutSum(index);
        case Multiply:
        case Divide:
            return layOutProduct(index);
        case Power:
            return {layOutPower(node), Precedence::Power};
        case And:
        case Or:
            return layOutLogical(index);
        case Conditional:
            return {layOutCases(index)};
        default:
            return {joinBoxes(layOutSumOperand(node.operands[0]), layOutRelation(node)),
                    Precedence::Comparison};
        }
    }

private:
    using enum SyntaxNode::Kind;
    using Box = MathBox::Kind;

    const SyntaxNode &getFirstOperand(const SyntaxNode &node) const { return m_nodes[node.operands[0]]; }

    static LayoutFragment makeValueFragment(MathBox box)
    {
        const bool isScientific = box.kind == Box::Row && !box.plainText.isNull();
        const bool isNegative = (isScientific ? box.children[0] : box).text.startsWith(u'−');
        return {std::move(box), isScientific ? Precedence::Power : Precedence::Atom, isNegative};
    }

    static LayoutFragment negateBox(MathBox box)
    {
        return {joinBoxes(makeTextBox(Box::Upright, "−", "-"), std::move(box)), Precedence::Product, true};
    }

    MathBox layOutOperand(int index, Precedence minPrecedence, bool allowNegative = false)
    {
        LayoutFragment fragment = layOutNode(index);
        const bool canOmitParentheses =
            fragment.precedence >= minPrecedence && (allowNegative || !fragment.isNegative);
        return canOmitParentheses ? std::move(fragment.box) : addDelimiters(std::move(fragment.box));
    }

    MathBox layOutSumOperand(int index) { return layOutOperand(index, Precedence::Sum, true); }

    // Returns the left-associative chain of nodes of kinds `a` and `b` at `index`, in source order.
    std::vector<const SyntaxNode *> collectChain(int index, SyntaxNode::Kind a, SyntaxNode::Kind b) const
    {
        std::vector<const SyntaxNode *> operators;
        for (; m_nodes[index].kind == a || m_nodes[index].kind == b; index = m_nodes[index].operands[0])
            operators.push_back(&m_nodes[index]);
        std::ranges::reverse(operators);
        return operators;
    }

    LayoutFragment layOutSum(int index)
    {
        const auto operators = collectChain(index, Add, Subtract);
        MathBox row = joinBoxes(layOutSumOperand(operators[0]->operands[0]));
        for (const SyntaxNode *node : operators)
            row << (node->kind == Add ? makeTextBox(Box::Operator, "+")
                                      : makeTextBox(Box::Operator, "−", " - "))
                << layOutOperand(node->operands[1], Precedence::Product);
        return {std::move(row), Precedence::Sum};
    }

    // The multiplication sign, visible or not, between `row` and `factor`.
    MathBox makeProductSign(const MathBox &row, const MathBox &factor) const
    {
        const EdgeKind left = classifyEdge(row, false);
        const EdgeKind right = classifyEdge(factor, true);
        if (row.children.size() > 1 && row.children.end()[-2].text == u"÷")
            return makeTextBox(Box::Operator, "×", "*");
        if (right == EdgeKind::Digit || left == EdgeKind::Word || m_options.isNumeric)
            return makeTimesBox();
        // Plain text omits the * only in 2x and 2(…), and not in 2e-x, which resembles scientific notation.
        const bool isCoefficient =
            row.children.size() == 1 && row.children[0].kind == Box::Upright && left == EdgeKind::Digit;
        const bool canOmitAsterisk =
            isCoefficient &&
            (right == EdgeKind::Bracket ||
             (right == EdgeKind::Letter && !toPlainText(factor).startsWith('e', Qt::CaseInsensitive)));
        const bool needsSpace =
            right == EdgeKind::Word || right == EdgeKind::Other || left == EdgeKind::Other;
        return makeTextBox(Box::Gap, needsSpace ? " " : "", canOmitAsterisk ? "" : "*");
    }

    void appendFactor(MathBox &row, MathBox factor) const
    {
        if (!row.children.empty())
            row << makeProductSign(row, factor);
        row << std::move(factor);
    }

    LayoutFragment layOutProduct(int index)
    {
        const auto operators = collectChain(index, Multiply, Divide);
        int first = operators[0]->operands[0];
        const bool isNegative = m_nodes[first].kind == Negate;
        first = isNegative ? m_nodes[first].operands[0] : first;

        MathBox row;       // up to the last fraction
        MathBox numerator; // the factors after the last fraction
        const auto addFactor = [&](int factor, size_t nextIndex) {
            const bool isWholeNumerator = numerator.children.empty() && nextIndex < operators.size() &&
                                          operators[nextIndex]->kind == Divide;
            appendFactor(numerator, isWholeNumerator ? layOutNode(factor).box
                                                     : layOutOperand(factor, Precedence::Product));
        };
        addFactor(first, 0);
        for (size_t i = 0; i < operators.size(); ++i) {
            const int next = operators[i]->operands[1];
            if (operators[i]->kind == Multiply)
                addFactor(next, i + 1);
            else if (!numerator.children.empty())
                appendFactor(row, makeBox(Box::Fraction, std::exchange(numerator, {}), layOutNode(next).box));
            else // a/b/c; avoids stacked fractions
                row << makeTextBox(Box::Operator, "÷", "/") << layOutOperand(next, Precedence::Power);
        }
        if (!numerator.children.empty())
            appendFactor(row, std::move(numerator));
        return isNegative ? negateBox(std::move(row)) : LayoutFragment{std::move(row), Precedence::Product};
    }

    static MathBox makeCallBox(MathBox name, MathBox arguments)
    {
        return makeBox(Box::Row, std::move(name), addDelimiters(std::move(arguments)));
    }

    MathBox layOutPower(const SyntaxNode &node)
    {
        if (m_isEShadowed && getFirstOperand(node).isConstant("e"))
            return makeCallBox({Box::Upright, "exp"}, layOutNode(node.operands[1]).box);
        MathBox base = layOutOperand(node.operands[0], Precedence::Atom);
        if (base.kind == Box::Root || base.kind == Box::Cases)
            base = addDelimiters(std::move(base));
        const SyntaxNode &exponent = m_nodes[node.operands[1]];
        const bool isCall =
            base.kind == Box::Row && base.children.size() == 2 && base.children[0].kind == Box::Upright;
        const bool isSingleDigitExponent = exponent.kind == Number && exponent.value > 0 &&
                                           exponent.value == int(std::min(exponent.value, 9.0));
        if (isCall && isSingleDigitExponent && getFirstOperand(node).operands.size() == 1) { // sin²(x)
            base.children[0] = makeBox(Box::Power, base.children[0], makeNumberBox(exponent.value));
            return base;
        }
        if (isCall)
            base = addDelimiters(std::move(base));
        return makeBox(Box::Power, std::move(base), layOutExponent(node.operands[1]));
    }

    // A fraction in an exponent is laid out inline.
    MathBox layOutExponent(int index)
    {
        const SyntaxNode &node = m_nodes[index];
        if (node.kind == Negate && getFirstOperand(node).kind == Divide &&
            getFirstOperand(getFirstOperand(node)).kind != Negate)
            return negateBox(layOutExponent(node.operands[0])).box;
        if (node.kind != Divide || getFirstOperand(node).kind == Divide)
            return layOutNode(index).box;
        return joinBoxes(layOutOperand(node.operands[0], Precedence::Product, true),
                         makeTextBox(Box::Upright, "/"), layOutOperand(node.operands[1], Precedence::Power));
    }

    MathBox layOutCall(const SyntaxNode &node)
    {
        std::vector<MathBox> arguments;
        arguments.reserve(node.operands.size());
        for (const int argument : node.operands)
            arguments.push_back(layOutNode(argument).box);

        static const QHash<QString, QString> delimiters{{"abs", "||"}, {"floor", "⌊⌋"}, {"ceil", "⌈⌉"}};
        if (delimiters.contains(node.name))
            return addDelimiters(std::move(arguments[0]), delimiters[node.name]);
        if (node.name == "cbrt")
            arguments.push_back(makeNumberBox(3));
        if (node.name == "sqrt" || node.name == "cbrt" || node.name == "root")
            return {Box::Root, {}, {}, std::move(arguments)};

        MathBox name = makeTextBox(Box::Upright, node.name);
        if (node.name == "log2" || node.name == "log10")
            arguments.push_back(makeNumberBox(node.name.mid(3).toInt()));
        if (node.name.startsWith("log") && arguments.size() == 2) {
            name = makeBox(Box::Subscript, makeTextBox(Box::Upright, "log"), std::move(arguments[1]));
            name.plainText = "log_{" + toPlainText(name.children[1]) + '}';
            arguments.pop_back();
        }
        return makeCallBox(std::move(name), makeCommaList(std::move(arguments)));
    }

    // The relation and the right-hand side of a comparison.
    MathBox layOutRelation(const SyntaxNode &node)
    {
        const int index = std::to_underlying(node.kind) - std::to_underlying(Less);
        const QString plainText = std::array{" < ", " <= ", " > ", " >= ", " == ", " != "}[index];
        return joinBoxes(makeTextBox(Box::Relation, QString("<≤>≥=≠")[index], plainText),
                         layOutSumOperand(node.operands[1]));
    }

    LayoutFragment layOutLogical(int index)
    {
        const SyntaxNode::Kind kind = m_nodes[index].kind;
        const auto operators = collectChain(index, kind, kind);
        const Precedence operandPrecedence = kind == And ? Precedence::Comparison : Precedence::And;
        MathBox row = joinBoxes(layOutOperand(operators[0]->operands[0], operandPrecedence, true));
        const SyntaxNode *previous = &getFirstOperand(*operators[0]);
        for (const SyntaxNode *operatorNode : operators) {
            const SyntaxNode &next = m_nodes[operatorNode->operands[1]];
            if (kind == And && previous->isComparison() && next.isComparison() &&
                next.operands[0] == previous->operands[1])
                row << layOutRelation(next); // a < b < c
            else
                row << makeTextBox(Box::Relation, kind == And ? "and" : "or")
                    << layOutOperand(operatorNode->operands[1], operandPrecedence, true);
            previous = &next;
        }
        return {std::move(row), kind == And ? Precedence::And : Precedence::Or};
    }

    MathBox layOutCases(int index)
    {
        MathBox box{Box::Cases};
        for (; m_nodes[index].kind == Conditional; index = m_nodes[index].operands[2]) {
            box.children.push_back(layOutNode(m_nodes[index].operands[0]).box);
            box.children.push_back(layOutNode(m_nodes[index].operands[1]).box);
        }
        if (!m_nodes[index].isConstant("undefined"))
            box.children.push_back(layOutNode(index).box);
        return box;
    }

    const std::vector<SyntaxNode> &m_nodes;
    const LayoutOptions &m_options;
    bool m_isEShadowed; // e is a name, so Euler's number is printed with exp
};

} // namespace

MathBox layOutSyntax(const SyntaxTree &syntax, const LayoutOptions &options)
{
    return LayoutBuilder(syntax, options).layOutNode(syntax.rootIndex()).box;
}

QString toPlainText(const SyntaxTree &syntax)
{
    return toPlainText(layOutSyntax(syntax));
}

MathBox makeSignatureBox(const QString &name, QStringList variables)
{
    constexpr int maxListedVariableCount = 4;
    if (variables.size() > maxListedVariableCount)
        variables = {variables.first(), {}, variables.last()};
    std::vector<MathBox> boxes;
    for (const QString &variable : variables)
        boxes.push_back(variable.isEmpty() ? MathBox{MathBox::Kind::Upright, "…"} : makeNameBox(variable));
    return makeBox(MathBox::Kind::Row, makeNameBox(name), addDelimiters(makeCommaList(boxes)));
}

} // namespace downhill
