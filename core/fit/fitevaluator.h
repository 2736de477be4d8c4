// Evaluates a fit's loss by summing over its samples, or from its reduced quadratic form if it has one.
#pragma once

#include "core/fit/samplereducer.h"
#include "core/objective/objective.h"

namespace downhill {

// The per-sample terms of a loss and of its derivatives. Thread-safe.
class LossKernels
{
public:
    LossKernels(const SampleLoss &loss, const InputLayout &layout, bool isWeighted);

    const SampleKernel &value() const { return m_value; }
    const SampleKernel &gradient() const { return *m_gradient; } // the loss, then its partial derivatives
    const SampleKernel &hessian() const;                         // the lower triangle, row by row
    double gradientOpCount() const { return m_gradientOpCount; } // per sample, in tape instructions

private:
    SampleKernel m_value;
    std::optional<SampleKernel> m_gradient;
    double m_gradientOpCount;
    mutable std::optional<SampleKernel> m_hessian; // large, so built on first use
    mutable std::once_flag m_hessianOnce;
};

// `reduced` is null, or the same function as `fit` in closed form. All three must outlive the result.
std::unique_ptr<Evaluator> createFitEvaluator(const Objective &fit, const LossKernels &kernels,
                                              const Objective *reduced);

} // namespace downhill
