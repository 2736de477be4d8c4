#include "core/termination/hessianspectrum.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace downhill {

HessianSpectrum::HessianSpectrum(const std::vector<double> &hessian)
    : m_eigenvalues(std::lround(std::sqrt(hessian.size()))), m_eigenvectors(hessian.size())
{
    const auto size = Eigen::Index(m_eigenvalues.size());
    Eigen::Map<Eigen::MatrixXd> eigenvectors(m_eigenvectors.data(), size, size);
    if (!isFinite(hessian) || size == 1) {
        eigenvectors.setIdentity();
        m_eigenvalues[0] = isFinite(hessian) ? hessian[0] : 0;
        return;
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        Eigen::MatrixXd::Map(hessian.data(), size, size));
    Eigen::VectorXd::Map(m_eigenvalues.data(), size) = solver.eigenvalues();
    eigenvectors = solver.eigenvectors();
}

double HessianSpectrum::minAbsEigenvalue() const
{
    return std::abs(std::ranges::min(m_eigenvalues, {}, [](double value) { return std::abs(value); }));
}

double HessianSpectrum::spectralNorm() const
{
    return std::max(-m_eigenvalues.front(), m_eigenvalues.back());
}

std::optional<double> HessianSpectrum::conditionNumber() const
{
    const double roundingError = eigenvalueEpsilon * m_eigenvalues.back();
    if (m_eigenvalues.back() <= 0 || m_eigenvalues.front() < -roundingError)
        return std::nullopt;
    return m_eigenvalues.front() > roundingError ? m_eigenvalues.back() / m_eigenvalues.front() : INFINITY;
}

Point HessianSpectrum::computeNewtonStep(PointView gradient, double cutoff) const
{
    Point step(m_eigenvalues.size());
    for (size_t i = 0; i < m_eigenvalues.size(); ++i) {
        if (std::abs(m_eigenvalues[i]) > cutoff)
            step = addScaled(step, -dot(eigenvector(i), gradient) / m_eigenvalues[i], eigenvector(i));
    }
    return step;
}

} // namespace downhill
