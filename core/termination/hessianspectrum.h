// The eigendecomposition of a Hessian.
#pragma once

#include "core/base/geometry.h"

#include <optional>

namespace downhill {

// Eigenvalues below this fraction of the spectral norm are rounding error.
constexpr double eigenvalueEpsilon = 1e-14;

// In the units of Objective::estimatedOpCount().
constexpr double estimateEigendecompositionCost(int dimension)
{
    constexpr double opsPerCubedDimension = 10; // the symmetric QR algorithm takes about 9n³ operations
    return opsPerCubedDimension * dimension * dimension * dimension;
}

class HessianSpectrum
{
public:
    // If `hessian` is not finite, the eigenvalues are 0 and the eigenvectors are the axes.
    explicit HessianSpectrum(const std::vector<double> &hessian);

    const std::vector<double> &eigenvalues() const { return m_eigenvalues; } // ascending
    PointView eigenvector(size_t i) const
    {
        return PointView(m_eigenvectors).subspan(i * m_eigenvalues.size(), m_eigenvalues.size());
    }
    double minAbsEigenvalue() const;
    double spectralNorm() const;

    // λmax / λmin: ∞ if λmin is 0 to rounding; nullopt if the Hessian is zero or not positive semidefinite.
    std::optional<double> conditionNumber() const;

    // Returns −H⁻¹g, omitting the eigenvectors with |λ| ≤ `cutoff`.
    Point computeNewtonStep(PointView gradient, double cutoff) const;

private:
    std::vector<double> m_eigenvalues;
    std::vector<double> m_eigenvectors;
};

} // namespace downhill
