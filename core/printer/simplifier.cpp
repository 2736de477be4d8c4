#include "core/printer/simplifier.h"

#include "core/formula/functions.h"
#include "core/printer/coefficient.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill::algebra {
namespace {

constexpr int maxSymbolCount = 400;          // per expression
constexpr int maxTotalSymbolCount = 100'000; // over all nodes; bounds the run time to a few milliseconds
constexpr size_t maxExpandedTermCount = 40;

Polynomial makeConstantPolynomial(double value)
{
    return value == 0 ? Polynomial() : Polynomial{{{}, value}};
}

Polynomial makeAtomPolynomial(int atom, double exponent = 1)
{
    return {{{{atom, exponent}}, 1}};
}

// Snaps to a nearby rational, so that 2/3 − 1 and −1/3 compare equal.
double snapExponent(double exponent)
{
    constexpr double denominator = 720720; // lcm(1, …, 16)
    const double numerator = std::round(exponent * denominator);
    // Below 1e3, the product's rounding error is within the tolerance.
    const bool isClose = std::abs(exponent) < 1e3 && std::abs(exponent * denominator - numerator) < 1e-7;
    return isClose ? numerator / denominator : exponent;
}

void multiplyByAtom(Monomial &monomial, int atom, double exponent)
{
    monomial[atom] = snapExponent(monomial[atom] + exponent);
    if (monomial[atom] == 0)
        monomial.erase(atom);
}

// Returns whether u^exponent is an odd function, or nullopt if it is undefined for u < 0.
std::optional<bool> isOddPower(double exponent)
{
    const auto ratio = findRationalApproximation(exponent);
    if (!ratio || ratio->denominator % 2 == 0)
        return std::nullopt;
    return std::fmod(ratio->numerator, 2) != 0;
}

bool isFinitePolynomial(const Polynomial &polynomial)
{
    const auto isFinite = [](const auto &entry) { return std::isfinite(entry.second); };
    return std::ranges::all_of(polynomial, isFinite) &&
           std::ranges::all_of(polynomial | std::views::keys | std::views::join, isFinite);
}

} // namespace

std::optional<double> getConstantValue(const Polynomial &polynomial)
{
    if (polynomial.empty())
        return 0;
    const auto &[monomial, coefficient] = *polynomial.begin();
    return polynomial.size() == 1 && monomial.empty() ? std::optional(coefficient) : std::nullopt;
}

std::optional<std::pair<int, double>> getAtomPower(const Polynomial &polynomial)
{
    if (polynomial.size() != 1 || polynomial.begin()->second != 1 || polynomial.begin()->first.size() != 1)
        return std::nullopt;
    return *polynomial.begin()->first.begin();
}

std::optional<Polynomial> Simplifier::simplify(NodeId root)
{
    for (const NodeId id : m_graph.listReachableNodes({&root, 1})) {
        if (m_polynomials[id])
            continue;
        Polynomial polynomial = convertNode(m_graph[id]);
        m_totalSymbolCount += countSymbols(polynomial);
        if (!isFinitePolynomial(polynomial) || countSymbols(polynomial) > maxSymbolCount ||
            m_totalSymbolCount > maxTotalSymbolCount)
            return std::nullopt;
        m_polynomials[id] = std::move(polynomial);
    }
    Polynomial best = *m_polynomials[root];
    for (const Polynomial &candidate : {expandProducts(best), extractCommonFactor(best)}) {
        if (isFinitePolynomial(candidate) && countSymbols(candidate) < countSymbols(best))
            best = candidate;
    }
    return best;
}

Polynomial Simplifier::convertNode(const Node &node)
{
    std::vector<Polynomial> arguments;
    for (const NodeId operand : node.usedOperands())
        arguments.push_back(*m_polynomials[operand]);

    switch (node.op) {
    case Op::Constant:
        if (std::isfinite(node.value))
            return makeConstantPolynomial(node.value);
        return {{{{internAtom({Op::Constant, std::isinf(node.value)}), 1}}, node.value < 0 ? -1 : 1}};
    case Op::Input:
        return makeAtomPolynomial(internAtom({Op::Input, node.inputIndex}));
    case Op::Add:
    case Op::Subtract:
        addPolynomial(arguments[0], arguments[1], node.op == Op::Add ? 1 : -1);
        return std::move(arguments[0]);
    case Op::Negate:
        return multiply(makeConstantPolynomial(-1), arguments[0]);
    case Op::Multiply:
        return multiply(arguments[0], arguments[1]);
    case Op::Divide:
        return multiply(arguments[0], raiseToPower(arguments[1], -1));
    case Op::Sqrt:
        return raiseToPower(arguments[0], 0.5);
    case Op::Cbrt:
        return raiseToPower(arguments[0], 1.0 / 3);
    case Op::Power:
        if (const auto exponent = getConstantValue(arguments[1]))
            return raiseToPower(arguments[0], *exponent);
        break;
    case Op::Select:
        if (arguments[1] == arguments[2])
            return arguments[1];
        break;
    default:
        break;
    }
    return makeAtomPolynomial(internAtom({node.op, 0, arguments}));
}

int Simplifier::internAtom(const Atom &atom)
{
    const auto [it, isNew] = m_atomIndices.try_emplace(atom, int(m_atoms.size()));
    if (isNew) {
        int symbolCount = atom.op == Op::Add ? 0 : 1;
        for (const Polynomial &argument : atom.arguments)
            symbolCount += countSymbols(argument);
        m_atoms.push_back(atom);
        m_atomSymbolCounts.push_back(symbolCount);
    }
    return it->second;
}

int Simplifier::toAtomIndex(const Polynomial &polynomial)
{
    const auto power = getAtomPower(polynomial);
    return power && power->second == 1 ? power->first : internAtom({Op::Add, 0, {polynomial}});
}

// Converts a sum to one term by wrapping it in an Add atom. `polynomial` must not be zero.
Term Simplifier::toSingleTerm(const Polynomial &polynomial)
{
    if (polynomial.size() == 1)
        return *polynomial.begin();
    // −(a + b) rather than (−a − b)
    const double sign = std::ranges::any_of(polynomial, [](const auto &t) { return t.second > 0; }) ? 1 : -1;
    Polynomial sum = polynomial;
    for (auto &term : sum)
        term.second *= sign;
    return {{{internAtom({Op::Add, 0, {sum}}), 1}}, sign};
}

void Simplifier::addPolynomial(Polynomial &sum, const Polynomial &addend, double factor)
{
    for (const auto &[monomial, coefficient] : addend)
        addTerm(sum, monomial, factor * coefficient);
}

Polynomial Simplifier::multiply(const Polynomial &a, const Polynomial &b)
{
    Polynomial result;
    if (a.empty() || b.empty())
        return result;
    auto [monomial, coefficient] = toSingleTerm(a);
    const Term rhs = toSingleTerm(b);
    for (const auto &[atom, exponent] : rhs.first)
        multiplyByAtom(monomial, atom, exponent);
    addTerm(result, std::move(monomial), coefficient * rhs.second);
    return result;
}

// (x²)^½ ≠ x, so only an integer exponent distributes over a monomial.
Polynomial Simplifier::raiseToPower(const Polynomial &base, double exponent)
{
    Polynomial result;
    Monomial monomial;
    const double coefficient = base.size() == 1 ? std::pow(base.begin()->second, exponent) : 0;
    const bool distributes = exponent == std::floor(exponent) && std::isnormal(coefficient);
    for (const auto &[atom, innerExponent] :
         distributes ? base.begin()->first : Monomial{{toAtomIndex(base), 1}})
        multiplyByAtom(monomial, atom, innerExponent * exponent);
    addTerm(result, monomial, distributes ? coefficient : 1);
    return result;
}

void Simplifier::addTerm(Polynomial &polynomial, Monomial monomial, double coefficient)
{
    mergeSigns(monomial);
    mergePowers(monomial);
    if (monomial.size() == 1 && monomial.begin()->second == 1) {
        const Atom atom = m_atoms[monomial.begin()->first];
        if (atom.op == Op::Add && (std::abs(coefficient) == 1 || atom.arguments[0].size() < 2))
            return addPolynomial(polynomial, atom.arguments[0], coefficient);
    }
    const auto term = polynomial.try_emplace(std::move(monomial)).first;
    term->second += coefficient;
    if (std::isfinite(term->second) && std::abs(term->second) <= roundingTolerance * std::abs(coefficient))
        polynomial.erase(term);
}

std::vector<int> Simplifier::findAtoms(const Monomial &monomial, std::initializer_list<Op> ops) const
{
    const auto hasOp = [&](int index) { return std::ranges::contains(ops, m_atoms[index].op); };
    return monomial | std::views::keys | std::views::filter(hasOp) | std::ranges::to<std::vector>();
}

// Minimizes the number of factors in u^a·|u|^b·sign(u)^c: x·sign(x) is |x|, and sign(x)·|x|^⅓ is x^⅓.
void Simplifier::mergeSigns(Monomial &monomial)
{
    for (const int index : findAtoms(monomial, {Op::Abs, Op::Sign})) {
        if (!monomial.contains(index))
            continue;
        const Atom atom = m_atoms[index];
        const int baseAtom = toAtomIndex(atom.arguments[0]);
        const int absAtom = internAtom({Op::Abs, 0, atom.arguments});
        const int signAtom = internAtom({Op::Sign, 0, atom.arguments});
        const auto getExponent = [&](int key) { return monomial.contains(key) ? monomial[key] : 0; };
        const auto isBaseOdd = isOddPower(getExponent(baseAtom));
        const auto isSignOdd = isOddPower(getExponent(signAtom));
        const double exponent = snapExponent(getExponent(baseAtom) + getExponent(absAtom));
        if (!isBaseOdd || !isSignOdd || (exponent == 0 && getExponent(absAtom) == 0 && !*isSignOdd))
            continue;

        const bool isOdd = *isBaseOdd != *isSignOdd;
        for (const int merged : {baseAtom, absAtom, signAtom})
            monomial.erase(merged);
        const auto isPowerOdd = isOddPower(exponent);
        multiplyByAtom(monomial, isPowerOdd == isOdd || isPowerOdd == false ? baseAtom : absAtom, exponent);
        if (isOdd && isPowerOdd != true)
            multiplyByAtom(monomial, signAtom, 1);
    }
}

// x·x^(x − 1) is x^x.
void Simplifier::mergePowers(Monomial &monomial)
{
    for (const int index : findAtoms(monomial, {Op::Power})) {
        if (!monomial.contains(index) || monomial[index] != 1)
            continue;
        Atom power = m_atoms[index];
        const auto base = monomial.find(toAtomIndex(power.arguments[0]));
        if (base == monomial.end() || base->second != std::floor(base->second))
            continue;
        addTerm(power.arguments[1], {}, base->second);
        monomial.erase(base);
        monomial.erase(index);
        multiplyByAtom(monomial, internAtom(power), 1);
    }
}

// Expands parenthesized sums with exponent 1, 2 or 3. Returns `polynomial` unchanged if a product would
// exceed `maxExpandedTermCount` terms.
Polynomial Simplifier::expandProducts(const Polynomial &polynomial)
{
    Polynomial result;
    for (const auto &[monomial, coefficient] : polynomial) {
        Polynomial terms = makeConstantPolynomial(coefficient);
        for (const auto &[index, exponent] : monomial) {
            const Atom atom = m_atoms[index];
            const bool isExpandable = atom.op == Op::Add && (exponent == 1 || exponent == 2 || exponent == 3);
            const Polynomial factor =
                isExpandable ? expandProducts(atom.arguments[0]) : makeAtomPolynomial(index, exponent);
            for (int i = 0; i < (isExpandable ? exponent : 1); ++i) {
                if (terms.size() * factor.size() > maxExpandedTermCount)
                    return polynomial;
                Polynomial next;
                for (const auto &[left, right] : std::views::cartesian_product(terms, factor))
                    addPolynomial(next, multiply({left}, {right}));
                terms = next;
            }
        }
        addPolynomial(result, terms);
    }
    return result;
}

// Factors out the lowest power of each atom, which also gives fractions a common denominator.
Polynomial Simplifier::extractCommonFactor(const Polynomial &polynomial)
{
    auto common = polynomial | std::views::keys | std::views::join | std::ranges::to<Monomial>();
    for (auto &[index, minExponent] : common) {
        for (const auto &term : polynomial)
            minExponent = std::min(minExponent, term.first.contains(index) ? term.first.at(index) : 0);
    }
    std::erase_if(common, [](const auto &factor) { return factor.second == 0; });
    // Leave an ordinary polynomial such as 3x² + 2x unfactored.
    const auto isInputPower = [&](const auto &factor) { return m_atoms[factor.first].op == Op::Input; };
    if (polynomial.size() < 2 || std::ranges::all_of(common, isInputPower))
        return polynomial;

    Polynomial quotient;
    for (const auto &[monomial, coefficient] : polynomial) {
        Monomial remainder = monomial;
        for (const auto &[index, minExponent] : common)
            multiplyByAtom(remainder, index, -minExponent);
        addTerm(quotient, remainder, coefficient);
    }
    const Polynomial expanded = expandProducts(quotient);
    const Polynomial &shorter = countSymbols(expanded) < countSymbols(quotient) ? expanded : quotient;
    return isFinitePolynomial(shorter) ? multiply(shorter, {{common, 1}}) : polynomial;
}

int Simplifier::countSymbols(const Polynomial &polynomial) const
{
    int symbolCount = std::max(0, int(polynomial.size()) - 1);
    for (const auto &[monomial, coefficient] : polynomial) {
        symbolCount += monomial.empty() || std::abs(coefficient) != 1;
        for (const auto &[index, exponent] : monomial)
            symbolCount += m_atomSymbolCounts[index] + (exponent != 1);
    }
    return symbolCount;
}

} // namespace downhill::algebra
