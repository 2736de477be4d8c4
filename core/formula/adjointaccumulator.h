// Accumulates each node's adjoint ∂root/∂node during reverse-mode differentiation.
#pragma once

#include "core/formula/graph.h"

namespace downhill {

// factor × node where its guard, a conjunction of branch conditions, holds, and 0 elsewhere. `factor` is
// separate so that constants fold. The guard becomes a Select as late as possible, because 0 × NaN from an
// untaken branch would be NaN.
struct Adjoint
{
    double factor = 1;
    NodeId node = -1;   // -1 represents 1
    int guardIndex = 0; // guard 0 always holds

    Adjoint scaled(double scale) const { return {factor * scale, node, guardIndex}; }
};

class AdjointAccumulator
{
public:
    explicit AdjointAccumulator(Graph &graph) : m_graph(graph) {}

    void addContribution(NodeId id, const Adjoint &contribution);

    // The highest node with pending contributions, whose adjoint is therefore complete; -1 if there is none.
    NodeId nextNode() const { return m_contributions.empty() ? -1 : m_contributions.rbegin()->first; }

    // Each of these sums and removes the contributions to node `id`.
    Adjoint sumContributions(NodeId id);
    std::vector<Adjoint> sumByGuard(NodeId id);
    NodeId finalizeAdjoint(NodeId id); // applies all guards

    Adjoint multiply(Adjoint adjoint, NodeId node);
    Adjoint divide(Adjoint adjoint, NodeId node);
    Adjoint addGuard(Adjoint adjoint, NodeId condition, bool conditionValue = true);

private:
    // Guards form a tree and are stored in pairs: the one at an odd index holds if its parent holds and
    // `condition` is true, and the next one if its parent holds and `condition` is false.
    struct Guard
    {
        int parentIndex;
        NodeId condition;
    };
    // The contributions under one guard, and the condition under which any of them is active (-1 for always).
    struct GuardedTerms
    {
        std::vector<Adjoint> contributions;
        std::optional<NodeId> activeCondition;
    };

    std::map<int, GuardedTerms> takeTermsByGuard(NodeId id);
    std::pair<int, GuardedTerms> mergeGuards(NodeId id, bool appliesAllGuards);
    void addActiveCondition(GuardedTerms &terms, NodeId activeCondition);
    Adjoint sumTerms(const std::vector<Adjoint> &contributions);
    NodeId buildNode(const Adjoint &adjoint);

    Graph &m_graph;
    std::map<NodeId, std::vector<Adjoint>> m_contributions;
    std::vector<Guard> m_guards{{0, -1}};
    std::map<std::pair<int, NodeId>, int> m_guardIndices;
};

} // namespace downhill
