// Symbolic differentiation of a graph, and detection of its singularities.
#pragma once

#include "core/formula/graph.h"

namespace downhill {

// Returns the partial derivatives of `root` with respect to the first `variableCount` inputs. At a kink the
// result matches PyTorch (abs and relu have derivative 0 at 0). NaN never propagates from an untaken branch.
// The result may be finite outside the domain of f.
std::vector<NodeId> buildGradient(Graph &graph, NodeId root, int variableCount);

// Returns H·v, where v is the next gradient.size() inputs. Its node count is a small multiple of the
// gradient's; that of the full Hessian is larger by a factor of the variable count. An infinite entry in row
// i of H makes component i non-finite.
std::vector<NodeId> buildHessianVectorProduct(Graph &graph, std::span<const NodeId> gradient);

// The gradient for display: omits the special handling of ties in min and max, of a zero base or exponent,
// and of sigmoid saturation.
std::vector<NodeId> buildDisplayGradient(Graph &graph, NodeId root, int variableCount);

// Expressions that are zero wherever `root` may be non-smooth, with a sign change there if possible. The
// analysis is conservative: |x|² is smooth but is reported at 0.
struct Singularities
{
    std::vector<NodeId> kinks; // f is continuous, ∇f may not be: abs, min, max, roots, fractional powers
    std::vector<NodeId> discontinuities; // comparisons, sign, floor, ceil
    std::vector<NodeId> poles;           // denominators, negative powers, logarithms, tan
};
Singularities findSingularities(Graph &graph, NodeId root);

} // namespace downhill
