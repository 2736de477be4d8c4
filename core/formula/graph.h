// A hash-consed expression DAG: equal subexpressions share one node, and nodes are in topological order.
#pragma once

#include "core/formula/op.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

namespace downhill {

using NodeId = int;

struct Node
{
    Op op = Op::Constant;
    std::array<NodeId, 3> operands{-1, -1, -1}; // the first arity(op) are valid
    double value = 0;                           // for Op::Constant
    int inputIndex = -1;                        // for Op::Input

    std::span<const NodeId> usedOperands() const { return std::span(operands).first(arity(op)); }
};

class Graph
{
public:
    NodeId addConstant(double value);
    NodeId addInput(int index);

    // Folds constants and removes identities such as ×1 and +0, but preserves values and the domain: 0·ln(x)
    // is not folded.
    NodeId addNode(Op op, NodeId a, NodeId b = -1, NodeId c = -1);

    // Copies the subgraph of `source` under `roots`, substituting inputs[i] for input i. Returns the new
    // roots.
    std::vector<NodeId> importNodes(const Graph &source, std::span<const NodeId> roots,
                                    std::span<const NodeId> inputs);

    const Node &operator[](NodeId id) const { return m_nodes[id]; }
    int size() const { return int(m_nodes.size()); }
    std::optional<double> constantValue(NodeId id) const;

    // Returns a mask, indexed by node id, of the nodes that `roots` depend on. The search does not descend
    // below a node for which `isLeaf` is true.
    std::vector<bool> findReachableNodes(std::span<const NodeId> roots,
                                         const std::function<bool(NodeId)> &isLeaf = {}) const;
    std::vector<NodeId> listReachableNodes(std::span<const NodeId> roots) const; // in topological order

private:
    NodeId internNode(const Node &node);

    std::vector<Node> m_nodes;
    std::map<std::tuple<Op, std::array<NodeId, 3>, std::uint64_t>, NodeId> m_nodeIds;
};

} // namespace downhill
