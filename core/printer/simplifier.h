// An algebraic simplifier for derivatives, over sums of monomials in opaque atoms. A result equals its input
// wherever the input is smooth, and may have a larger domain.
#pragma once

#include "core/formula/graph.h"

namespace downhill::algebra {

using Monomial = std::map<int, double>;        // atom index → exponent; p/q with odd q is the real root
using Polynomial = std::map<Monomial, double>; // monomial → coefficient
using Term = std::pair<Monomial, double>;

// An Input, an operation on polynomials, a parenthesized polynomial (Add), or a non-finite Constant.
struct Atom
{
    Op op = Op::Add;
    int payload = 0; // the input index; for a Constant, 1 for infinity and 0 for NaN
    std::vector<Polynomial> arguments;
    auto operator<=>(const Atom &) const = default;
};

std::optional<double> getConstantValue(const Polynomial &polynomial);

// Returns (atom index, exponent) if `polynomial` is a power of one atom, with coefficient 1.
std::optional<std::pair<int, double>> getAtomPower(const Polynomial &polynomial);

class Simplifier
{
public:
    explicit Simplifier(const Graph &graph) : m_graph(graph), m_polynomials(graph.size()) {}

    // Returns the shortest of the direct, expanded and factored forms of `root`, or nullopt if a size limit
    // is exceeded.
    std::optional<Polynomial> simplify(NodeId root);

    const Atom &atom(int index) const { return m_atoms[index]; }
    int countSymbols(const Polynomial &polynomial) const; // approximate

private:
    Polynomial convertNode(const Node &node);
    int internAtom(const Atom &atom);
    int toAtomIndex(const Polynomial &polynomial);
    Term toSingleTerm(const Polynomial &polynomial);
    void addPolynomial(Polynomial &sum, const Polynomial &addend, double factor = 1);
    Polynomial multiply(const Polynomial &a, const Polynomial &b);
    Polynomial raiseToPower(const Polynomial &base, double exponent);
    void addTerm(Polynomial &polynomial, Monomial monomial, double coefficient);
    std::vector<int> findAtoms(const Monomial &monomial, std::initializer_list<Op> ops) const;
    void mergeSigns(Monomial &monomial);
    void mergePowers(Monomial &monomial);
    Polynomial expandProducts(const Polynomial &polynomial);
    Polynomial extractCommonFactor(const Polynomial &polynomial);

    const Graph &m_graph;
    std::vector<std::optional<Polynomial>> m_polynomials;
    std::vector<Atom> m_atoms;
    std::vector<int> m_atomSymbolCounts;
    std::map<Atom, int> m_atomIndices;
    int m_totalSymbolCount = 0;
};

} // namespace downhill::algebra
