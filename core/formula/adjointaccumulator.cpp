#include "core/formula/adjointaccumulator.h"

#include <algorithm>
#include <cmath>

namespace downhill {

void AdjointAccumulator::addContribution(NodeId id, const Adjoint &contribution)
{
    if (contribution.factor != 0)
        m_contributions[id].push_back(contribution);
}

Adjoint AdjointAccumulator::sumContributions(NodeId id)
{
    const auto [guardIndex, terms] = mergeGuards(id, false);
    Adjoint result = sumTerms(terms.contributions);
    result.guardIndex = guardIndex;
    return *terms.activeCondition < 0 ? result : addGuard(result, *terms.activeCondition);
}

std::vector<Adjoint> AdjointAccumulator::sumByGuard(NodeId id)
{
    std::vector<Adjoint> totals;
    for (const auto &[guardIndex, terms] : takeTermsByGuard(id))
        totals.emplace_back(sumTerms(terms.contributions)).guardIndex = guardIndex;
    return totals;
}

NodeId AdjointAccumulator::finalizeAdjoint(NodeId id)
{
    return buildNode(sumTerms(mergeGuards(id, true).second.contributions));
}

Adjoint AdjointAccumulator::multiply(Adjoint adjoint, NodeId node)
{
    const Node multiplier = m_graph[node];
    if (multiplier.op == Op::Constant)
        return adjoint.scaled(multiplier.value);
    if (multiplier.op == Op::Negate)
        return multiply(adjoint.scaled(-1), multiplier.operands[0]);
    // If `node` is c·x, reusing it costs nothing, so extract c only if it folds into `adjoint.factor`.
    const auto innerFactor =
        multiplier.op == Op::Multiply ? m_graph.constantValue(multiplier.operands[0]) : std::nullopt;
    if (innerFactor && std::abs(adjoint.factor) != 1 && std::isnormal(adjoint.factor * *innerFactor)) {
        adjoint.factor *= *innerFactor;
        node = multiplier.operands[1];
    }
    adjoint.node = adjoint.node < 0 ? node : m_graph.addNode(Op::Multiply, adjoint.node, node);
    return adjoint;
}

Adjoint AdjointAccumulator::divide(Adjoint adjoint, NodeId node)
{
    if (const auto value = m_graph.constantValue(node)) {
        adjoint.factor /= *value;
    } else if (adjoint.node < 0) {
        adjoint.node = m_graph.addNode(Op::Divide, m_graph.addConstant(std::abs(adjoint.factor)), node);
        adjoint.factor = std::copysign(1.0, adjoint.factor);
    } else {
        adjoint.node = m_graph.addNode(Op::Divide, adjoint.node, node);
    }
    return adjoint;
}

Adjoint AdjointAccumulator::addGuard(Adjoint adjoint, NodeId condition, bool conditionValue)
{
    const auto [it, isNew] =
        m_guardIndices.try_emplace({adjoint.guardIndex, condition}, int(m_guards.size()));
    if (isNew)
        m_guards.insert(m_guards.end(), 2, {adjoint.guardIndex, condition});
    adjoint.guardIndex = it->second + (conditionValue ? 0 : 1);
    return adjoint;
}

std::map<int, AdjointAccumulator::GuardedTerms> AdjointAccumulator::takeTermsByGuard(NodeId id)
{
    std::map<int, GuardedTerms> termsByGuard;
    for (const Adjoint &contribution : m_contributions[id]) {
        termsByGuard[contribution.guardIndex].contributions.push_back(contribution);
        termsByGuard[contribution.guardIndex].activeCondition = -1;
    }
    m_contributions.erase(id);
    return termsByGuard;
}

// Converts the innermost guards to Select nodes until all contributions share one guard, which is guard 0 if
// `appliesAllGuards`. Returns its index and terms.
std::pair<int, AdjointAccumulator::GuardedTerms> AdjointAccumulator::mergeGuards(NodeId id,
                                                                                 bool appliesAllGuards)
{
    std::map<int, GuardedTerms> termsByGuard = takeTermsByGuard(id);
    if (appliesAllGuards)
        termsByGuard[0].activeCondition = -1;

    while (termsByGuard.size() > 1) {
        const int lastGuard = termsByGuard.rbegin()->first;
        const int trueGuard = lastGuard % 2 == 1 ? lastGuard : lastGuard - 1;
        std::array<NodeId, 2> values{};
        std::array<NodeId, 2> activeConditions{};
        for (int branch = 0; branch < 2; ++branch) {
            const GuardedTerms &terms = termsByGuard[trueGuard + branch];
            values[branch] = buildNode(sumTerms(terms.contributions));
            activeConditions[branch] = terms.activeCondition.value_or(-1) < 0
                                           ? m_graph.addConstant(terms.activeCondition ? 1 : 0)
                                           : *terms.activeCondition;
            termsByGuard.erase(trueGuard + branch);
        }
        const Guard guard = m_guards[trueGuard];
        GuardedTerms &parent = termsByGuard[guard.parentIndex];
        parent.contributions.push_back(
            {1, m_graph.addNode(Op::Select, guard.condition, values[0], values[1])});
        const auto [ifTrue, ifFalse] = activeConditions;
        const bool isAlwaysActive = appliesAllGuards || (ifTrue == ifFalse && m_graph.constantValue(ifTrue));
        addActiveCondition(
            parent, isAlwaysActive ? -1 : m_graph.addNode(Op::Select, guard.condition, ifTrue, ifFalse));
    }
    return *termsByGuard.begin();
}

void AdjointAccumulator::addActiveCondition(GuardedTerms &terms, NodeId activeCondition)
{
    if (!terms.activeCondition || activeCondition < 0)
        terms.activeCondition = activeCondition;
    else if (*terms.activeCondition >= 0)
        terms.activeCondition =
            m_graph.addNode(Op::Select, activeCondition, m_graph.addConstant(1), *terms.activeCondition);
}

// Combines like terms. Terms whose factors have equal magnitude share one multiplication.
Adjoint AdjointAccumulator::sumTerms(const std::vector<Adjoint> &contributions)
{
    std::map<NodeId, double> factors;
    for (const Adjoint &contribution : contributions)
        factors[contribution.node] += contribution.factor;

    std::vector<Adjoint> groups;
    for (const auto &[node, factor] : factors) {
        if (factor == 0)
            continue;
        const auto group = std::ranges::find_if(groups, [&](const Adjoint &candidate) {
            return candidate.node >= 0 && std::abs(candidate.factor) == std::abs(factor);
        });
        if (group == groups.end())
            groups.push_back({factor, node});
        else
            group->node =
                m_graph.addNode(factor == group->factor ? Op::Add : Op::Subtract, group->node, node);
    }
    if (groups.empty())
        return {0};
    Adjoint result = groups.back();
    for (int i = int(groups.size()) - 2; i >= 0; --i)
        result = {1, m_graph.addNode(Op::Add, buildNode(result), buildNode(groups[i]))};
    return result;
}

NodeId AdjointAccumulator::buildNode(const Adjoint &adjoint)
{
    const NodeId factor = m_graph.addConstant(adjoint.factor);
    return adjoint.node < 0 ? factor : m_graph.addNode(Op::Multiply, factor, adjoint.node);
}

} // namespace downhill
