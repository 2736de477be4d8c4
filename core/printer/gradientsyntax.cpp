#include "core/printer/gradientsyntax.h"

#include "core/formula/derivative.h"
#include "core/formula/functions.h"
#include "core/printer/coefficient.h"
#include "core/printer/simplifier.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

namespace downhill {
namespace {

using namespace algebra;

constexpr int maxGradientSymbolCount = 1000; // total over all partial derivatives
constexpr int maxCommonDenominator = 999;    // a larger one is less readable than separate fractions

class SyntaxBuilder
{
public:
    // Matches the notation of `formula`: 0.5 or 1/2, exp(x) or e^x.
    SyntaxBuilder(const Simplifier &simplifier, const Formula &formula)
        : m_simplifier(simplifier), m_names(formula.variables + formula.parameters),
          m_preferExp(m_names.contains("e"))
    {
        for (const SyntaxNode &node : formula.syntax.nodes) {
            m_preferDecimals |= node.kind == Number && node.value != std::floor(node.value);
            m_preferExp |= node.kind == Call && node.name == "exp";
        }
    }

    SyntaxTree buildTree(const Polynomial &polynomial)
    {
        m_syntax = {};
        buildSum(polynomial);
        return std::move(m_syntax);
    }

private:
    using enum SyntaxNode::Kind;
    using Operands = std::vector<int>;

    int addNode(SyntaxNode::Kind kind, const Operands &operands)
    {
        return m_syntax.addNode({kind, operands});
    }
    int addNumber(double value) { return m_syntax.addNode({Number, {}, {}, value}); }
    int addConstant(const char *name, double value) { return m_syntax.addNode({Constant, {}, name, value}); }
    int addCall(const QString &name, const Operands &args) { return m_syntax.addNode({Call, args, name}); }
    Coefficient toCoefficient(double value) const
    {
        return recognizeCoefficient(std::abs(value), m_preferDecimals);
    }

    int buildKnownConstant(const KnownConstant &known)
    {
        if (known.argument == std::numbers::e && m_preferExp)
            return addCall("exp", {addNumber(1)});
        const bool isPi = known.argument == std::numbers::pi;
        const int argument = isPi || !known.function ? addConstant(isPi ? "pi" : "e", known.argument)
                                                     : buildTerm({}, known.argument);
        const int value = known.function ? addCall(known.function, {argument}) : argument;
        return known.exponent == 2 ? addNode(Power, {value, addNumber(2)}) : value;
    }

    // Returns the lowest input index that `monomial` depends on. Without an input, returns the input count,
    // plus 1 for the empty monomial, so that the constant term sorts last.
    int findMinInputIndex(const Monomial &monomial) const
    {
        int minIndex = int(m_names.size()) + monomial.empty();
        for (const int index : monomial | std::views::keys) {
            const Atom &atom = m_simplifier.atom(index);
            if (atom.op == Op::Input)
                minIndex = std::min(minIndex, atom.payload);
            for (const auto &term : atom.arguments | std::views::join)
                minIndex = std::min(minIndex, findMinInputIndex(term.first));
        }
        return minIndex;
    }

    // Sorts by variable, then by descending degree, with the constant last; but prefers 1 − x to −x + 1.
    std::vector<Term> sortTerms(const Polynomial &polynomial) const
    {
        const auto makeSortKey = [&](const Term &term) {
            double degree = 0;
            for (const auto &[index, exponent] : term.first)
                degree += m_simplifier.atom(index).op == Op::Input ? exponent : 0;
            return std::pair(findMinInputIndex(term.first), -degree);
        };
        std::vector<Term> terms(polynomial.begin(), polynomial.end());
        std::ranges::stable_sort(terms, {}, makeSortKey);
        const auto firstPositive =
            std::ranges::find_if(terms, [](const Term &term) { return term.second > 0; });
        if (firstPositive != terms.end() && (terms.size() == 2 || !firstPositive->first.empty()))
            std::rotate(terms.begin(), firstPositive, firstPositive + 1);
        return terms;
    }

    int findCommonDenominator(const Polynomial &polynomial) const
    {
        int common = 1;
        for (const auto &[monomial, coefficient] : polynomial) {
            const int denominator = toCoefficient(coefficient).denominator;
            if (denominator == 1 || common > maxCommonDenominator ||
                std::ranges::any_of(monomial, [](const auto &f) { return f.second < 0; }))
                return 1;
            common = std::lcm(common, denominator);
        }
        return polynomial.size() > 1 ? common : 1;
    }

    int buildSum(const Polynomial &polynomial)
    {
        if (polynomial.empty())
            return addNumber(0);
        const int denominator = findCommonDenominator(polynomial);
        int result = -1;
        for (const auto &[monomial, coefficient] : sortTerms(polynomial)) {
            const int termIndex = buildTerm(monomial, std::abs(coefficient) * denominator);
            if (result < 0)
                result = coefficient < 0 ? addNode(Negate, {termIndex}) : termIndex;
            else
                result = addNode(coefficient < 0 ? Subtract : Add, {result, termIndex});
        }
        return denominator == 1 ? result : addNode(Divide, {result, addNumber(denominator)});
    }

    int buildTerm(const Monomial &monomial, double magnitude)
    {
        const Coefficient coefficient = toCoefficient(magnitude);
        std::vector<std::pair<int, double>> factors(monomial.begin(), monomial.end());
        std::ranges::stable_sort(factors, {}, [&](const auto &factor) { // inputs, sums, then the rest
            const Atom &atom = m_simplifier.atom(factor.first);
            const bool isExponential = atom.op == Op::Exp || atom.op == Op::Power;
            const int rank = atom.op == Op::Input ? 0 : atom.op == Op::Add ? 1 : isExponential ? 2 : 3;
            return std::pair(rank, rank == 0 ? m_names[atom.payload] : QString());
        });

        int numerator = -1;
        int denominator = -1;
        const auto appendFactor = [&](bool inDenominator, int factor) {
            int &product = inDenominator ? denominator : numerator;
            product = product < 0 ? factor : addNode(Multiply, {product, factor});
        };
        const KnownConstant *known = coefficient.constant;
        const bool isLogarithm = known && known->function == QLatin1String("ln");
        if (coefficient.numerator != 1)
            appendFactor(false, addNumber(coefficient.numerator));
        if (coefficient.denominator != 1)
            appendFactor(true, addNumber(coefficient.denominator));
        if (known && !isLogarithm)
            appendFactor(known->exponent < 0, buildKnownConstant(*known));
        for (const auto &[index, exponent] : factors)
            appendFactor(exponent < 0, buildPower(index, std::abs(exponent)));
        if (isLogarithm)
            appendFactor(known->exponent < 0, buildKnownConstant(*known));
        if (numerator < 0)
            numerator = addNumber(1);
        return denominator < 0 ? numerator : addNode(Divide, {numerator, denominator});
    }

    int buildPower(int index, double exponent)
    {
        const int base = buildAtom(m_simplifier.atom(index));
        if (exponent == 1)
            return base;
        if (exponent == 0.5)
            return addCall("sqrt", {base});
        return addNode(
            Power, {base, toCoefficient(exponent).constant ? addNumber(exponent) : buildTerm({}, exponent)});
    }

    // The graph represents "and" and "or" as Select nodes.
    bool isCondition(const Polynomial &polynomial) const
    {
        const auto power = getAtomPower(polynomial);
        if (!power)
            return false;
        const Atom &atom = m_simplifier.atom(power->first);
        return (atom.op >= Op::Less && atom.op <= Op::NotEqual) ||
               (atom.op == Op::Select && classifySelect(atom) != Conditional);
    }
    SyntaxNode::Kind classifySelect(const Atom &select) const
    {
        if (getConstantValue(select.arguments[2]) == 0.0 && isCondition(select.arguments[1]))
            return And;
        const bool isOr = getConstantValue(select.arguments[1]) == 1.0 && isCondition(select.arguments[2]);
        return isOr ? Or : Conditional;
    }

    int buildAtom(const Atom &atom)
    {
        const auto buildArgument = [&](int i) { return buildSum(atom.arguments[i]); };
        const auto buildComparison = [&](SyntaxNode::Kind kind, SyntaxNode::Kind mirrored) {
            return getConstantValue(atom.arguments[0])
                       ? addNode(mirrored, {buildArgument(1), buildArgument(0)})
                       : addNode(kind, {buildArgument(0), buildArgument(1)});
        };
        switch (atom.op) {
        case Op::Constant:
            return atom.payload == 1 ? addConstant("inf", qInf()) : addConstant("undefined", qQNaN());
        case Op::Input:
            return m_syntax.addNode({Name, {}, m_names[atom.payload]});
        case Op::Add:
            return buildArgument(0);
        case Op::Power:
            return addNode(Power, {buildArgument(0), buildArgument(1)});
        case Op::Exp:
            return m_preferExp ? addCall("exp", {buildArgument(0)})
                               : addNode(Power, {addConstant("e", std::numbers::e), buildArgument(0)});
        case Op::Less:
            return buildComparison(Less, Greater);
        case Op::LessOrEqual:
            return buildComparison(LessOrEqual, GreaterOrEqual);
        case Op::Equal:
            return buildComparison(Equal, Equal);
        case Op::NotEqual:
            return buildComparison(NotEqual, NotEqual);
        case Op::Select:
            if (const SyntaxNode::Kind kind = classifySelect(atom); kind != Conditional)
                return addNode(kind, {buildArgument(0), buildArgument(kind == And ? 1 : 2)});
            return addNode(Conditional, {buildArgument(0), buildArgument(1), buildArgument(2)});
        default:
            Operands operands;
            for (const Polynomial &argument : atom.arguments)
                operands.push_back(buildSum(argument));
            return addCall(findFunctionByOp(atom.op)->name(), operands);
        }
    }

    const Simplifier &m_simplifier;
    QStringList m_names;
    bool m_preferExp;
    bool m_preferDecimals = false;
    SyntaxTree m_syntax;
};

} // namespace

std::vector<SyntaxTree> buildGradientSyntax(const Formula &formula)
{
    // `formula.graph` is rewritten for numerical stability and may not match the entered structure.
    Graph graph;
    const NodeId root = lowerSyntax(formula.syntax, graph, formula.variables + formula.parameters);
    const std::vector<NodeId> gradient = buildDisplayGradient(graph, root, int(formula.variables.size()));
    Simplifier simplifier(graph);
    simplifier.simplify(root); // assigns atom indices, which set the print order, in source order
    SyntaxBuilder builder(simplifier, formula);
    std::vector<SyntaxTree> partials;
    int symbolCount = 0;
    for (const NodeId partial : gradient) {
        const std::optional<Polynomial> polynomial = simplifier.simplify(partial);
        symbolCount += polynomial ? simplifier.countSymbols(*polynomial) : 0;
        if (!polynomial || symbolCount > maxGradientSymbolCount)
            return {};
        partials.push_back(builder.buildTree(*polynomial));
    }
    return partials;
}

} // namespace downhill
