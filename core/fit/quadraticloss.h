// The squared loss of a linear model, reduced once to a sum of squares whose size is independent of the
// sample count.
//
// With the weighted features in A and the targets in b, the loss is ‖Aθ − b‖². A QR factorization of [A b]
// turns that into ‖Rθ − c‖² + ρ². Unlike the expanded θᵀAᵀAθ − 2bᵀAθ + bᵀb, this is never negative and has no
// cancellation near the minimum.
#pragma once

#include "core/fit/fitmodel.h"

namespace downhill {

class QuadraticLoss : public LeastSquaresProblem
{
public:
    // Returns nullopt if the model is non-finite at some sample or `task` is canceled.
    static std::optional<QuadraticLoss> factorize(const LinearModel &model, const FitSamples &samples,
                                                  const TaskContext &task = {});

    Formula buildFormula(const QStringList &variables) const;
    std::vector<double> computeHessian() const override;
    Point solve() const override;
    std::optional<double> computeMinimumLoss() const override;

private:
    int m_parameterCount = 0;
    std::vector<double> m_factor; // [R c; 0 ρ], column-major
};

} // namespace downhill
