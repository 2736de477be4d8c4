#include "core/printer/pythongenerator.h"

#include "core/base/numberformat.h"
#include "core/formula/functions.h"

#include <QRegularExpression>

#include <cmath>

namespace downhill {
namespace {

enum class PythonPrecedence { Comparison, Sum, Product, Unary, Power, Atom };

struct PythonExpression
{
    QString text;
    PythonPrecedence precedence = PythonPrecedence::Atom;
    bool isBoolean = false;

    QString parenthesize(PythonPrecedence minPrecedence) const
    {
        return precedence >= minPrecedence ? text : '(' + text + ')';
    }
    // NumPy cannot subtract Booleans, and adds them as logical or.
    PythonExpression toNumber() const
    {
        using enum PythonPrecedence;
        return isBoolean ? PythonExpression{"1.0 * " + parenthesize(Unary), Product} : *this;
    }
};

PythonExpression formatPythonNumber(double value)
{
    const QString text = std::isnan(value) ? "np.nan" : formatRoundTrip(value).replace("inf", "np.inf");
    return {text, value < 0 ? PythonPrecedence::Unary : PythonPrecedence::Atom};
}

QString getNumpyName(Op op)
{
    static const std::map<Op, QString> overrides{
        {Op::Log, "np.log"},       {Op::Atan2, "np.arctan2"},          {Op::Asinh, "np.arcsinh"},
        {Op::Acosh, "np.arccosh"}, {Op::Atanh, "np.arctanh"},          {Op::Min, "np.minimum"},
        {Op::Max, "np.maximum"},   {Op::Erf, "np.vectorize(math.erf)"}};
    return overrides.contains(op) ? overrides.at(op) : "np." + findFunctionByOp(op)->name();
}

PythonExpression formatPythonOperation(const Node &node, const std::vector<PythonExpression> &expressions)
{
    using enum PythonPrecedence;
    const auto getOperand = [&](int i) { return expressions[node.operands[i]].toNumber(); };
    // The right operand keeps its parentheses, as in a + (b + c), because floating-point addition is not
    // associative.
    const auto formatInfix = [&](const char *symbol, PythonPrecedence precedence, PythonPrecedence left,
                                 PythonPrecedence right) {
        return PythonExpression{getOperand(0).parenthesize(left) + symbol + getOperand(1).parenthesize(right),
                                precedence, precedence == Comparison};
    };
    const auto formatBranch = [&](int i) { // np.where(c, 1, 0) would have an integer dtype
        const QString text = getOperand(i).text;
        bool isInteger = false;
        text.toLongLong(&isInteger);
        return isInteger ? text + ".0" : text;
    };
    // clang-format off
    switch (node.op) {
    case Op::Add:         return formatInfix(" + ", Sum, Sum, Product);
    case Op::Subtract:    return formatInfix(" - ", Sum, Sum, Product);
    case Op::Multiply:    return formatInfix(" * ", Product, Product, Unary);
    case Op::Divide:      return formatInfix(" / ", Product, Product, Unary);
    case Op::Power:       return formatInfix("**", Power, Atom, Unary);
    case Op::Less:        return formatInfix(" < ", Comparison, Sum, Sum);
    case Op::LessOrEqual: return formatInfix(" <= ", Comparison, Sum, Sum);
    case Op::Equal:       return formatInfix(" == ", Comparison, Sum, Sum);
    case Op::NotEqual:    return formatInfix(" != ", Comparison, Sum, Sum);
    case Op::Negate:      return {'-' + getOperand(0).parenthesize(Power), Unary};
    case Op::Sigmoid:     return {"1 / (1 + np.exp(-" + getOperand(0).parenthesize(Power) + "))", Product};
    case Op::Softplus:    return {"np.logaddexp(0, " + getOperand(0).text + ')'};
    case Op::Select:      return {"np.where(" + expressions[node.operands[0]].text + ", " + formatBranch(1) + ", " + formatBranch(2) + ')'};
    default:              break;
    }
    // clang-format on
    return {getNumpyName(node.op) + '(' + getOperand(0).text +
            (arity(node.op) == 2 ? ", " + getOperand(1).text : "") + ')'};
}

} // namespace

PythonCode generatePython(const Graph &graph, std::span<const NodeId> roots, const QStringList &identifiers)
{
    // A longer expression is assigned to a temporary.
    constexpr int maxSingleUseLength = 70;
    constexpr int maxSharedLength = 8;
    const std::vector<NodeId> reachable = graph.listReachableNodes(roots);
    std::vector<int> useCounts(graph.size());
    for (const NodeId id : reachable) {
        for (const NodeId operand : graph[id].usedOperands())
            ++useCounts[operand];
    }
    for (const NodeId root : roots)
        ++useCounts[root];

    PythonCode code;
    std::vector<PythonExpression> expressions(graph.size());
    for (const NodeId id : reachable) {
        const Node &node = graph[id];
        if (arity(node.op) == 0) {
            expressions[id] = node.op == Op::Input ? PythonExpression{identifiers[node.inputIndex]}
                                                   : formatPythonNumber(node.value);
            continue;
        }
        PythonExpression &expression = expressions[id] = formatPythonOperation(node, expressions);
        if (expression.text.size() > (useCounts[id] > 1 ? maxSharedLength : maxSingleUseLength)) {
            const QString name = '_' + QString::number(code.lines.size() + 1);
            code.lines.append(name + " = " + expression.text);
            expression = {name, PythonPrecedence::Atom, expression.isBoolean};
        }
    }
    for (const NodeId root : roots)
        code.results.append(expressions[root].toNumber().text);
    return code;
}

QStringList makePythonIdentifiers(const QStringList &names, QStringList reserved)
{
    static const QRegularExpression invalidCharacters("[^A-Za-z0-9_]");
    reserved +=
        QString("np math typing False None True and as assert async await break class continue def del "
                "elif else except finally for from global if import in is lambda nonlocal not or pass "
                "raise return try while with yield")
            .split(' ');
    QStringList identifiers;
    for (QString name : names) {
        name.replace(invalidCharacters, "_");
        if (name.isEmpty() || !name[0].isLetter())
            name.prepend('v');
        while (reserved.contains(name))
            name += '_';
        reserved.append(name);
        identifiers.append(name);
    }
    return identifiers;
}

} // namespace downhill
