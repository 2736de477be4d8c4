// Composite Gauss–Legendre quadrature. The rule is refined adaptively for known integrands and then fixed, so
// that an integral is a smooth function of its integrand's parameters.
#pragma once

#include "core/base/geometry.h"

#include <expected>
#include <functional>

namespace downhill {

class Quadrature
{
public:
    using Function = std::function<std::vector<double>(PointView xs)>;

    struct Nodes
    {
        std::vector<double> x;
        std::vector<double> weights;
    };

    explicit Quadrature(const Interval &interval);

    // Bisects panels until `g` and g² are integrated to a relative error of about 1e-12. On failure, leaves
    // the rule unchanged and returns as the error an x near which `g` is non-finite or unresolved.
    std::expected<void, double> refinePanels(const Function &g);

    // `subdivisionCount` multiplies the default node density.
    Nodes computeNodes(int subdivisionCount = 1) const;

private:
    Interval m_interval;
    std::vector<Interval> m_panels;
};

} // namespace downhill
