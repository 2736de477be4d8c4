#include "core/fit/fitobjective.h"

#include "core/fit/fitevaluator.h"
#include "core/fit/fitsamples.h"
#include "core/fit/quadraticloss.h"
#include "core/objective/formulaobjective.h"

#include <cmath>

namespace downhill {
namespace {

class FitObjective : public Objective
{
public:
    FitObjective(FitModel model, FitSamples samples, Loss loss, ReductionPolicy policy)
        : m_model(std::move(model)), m_samples(std::move(samples)),
          m_sampleLoss(buildSampleLoss(m_model, loss)),
          m_kernels(std::make_shared<LossKernels>(m_sampleLoss, m_model.layout, !m_samples.weights.empty()))
    {
        if (!m_model.isLinear || loss != Loss::Squared)
            return;
        constexpr double maxImmediateOpCount = 1e8;                // a fraction of one frame
        const int columnCount = m_model.layout.parameterCount + 1; // of [A b]
        const double opCount = (m_kernels->gradientOpCount() + std::pow(columnCount, 2)) * sampleCount();
        m_isReductionPending = policy == ReductionPolicy::DeferIfSlow && opCount > maxImmediateOpCount;
        if (!m_isReductionPending)
            reduceToQuadratic({});
    }

    const QStringList &variables() const override { return m_model.formula.variables; }
    std::unique_ptr<Evaluator> createEvaluator() const override
    {
        return createFitEvaluator(*this, *m_kernels, m_reduced.get());
    }
    double estimatedOpCount() const override
    {
        constexpr int overheadSampleCount = 20; // the cost of setting uniforms and summing lanes
        return m_reduced ? m_reduced->estimatedOpCount()
                         : m_kernels->gradientOpCount() * (m_samples.count() + overheadSampleCount);
    }

    const SymbolicObjective *symbolicForm() const override
    {
        return m_reduced ? m_reduced->symbolicForm() : nullptr;
    }
    const FitModel *model() const override { return &m_model; }
    const FitSamples *samples() const override { return &m_samples; }
    const SampleLoss *sampleLoss() const override { return &m_sampleLoss; }
    const LeastSquaresProblem *leastSquares() const override { return m_reduced ? &*m_quadratic : nullptr; }

    bool isReductionPending() const override { return m_isReductionPending; }
    ObjectivePtr createReduced(const TaskContext &task) const override
    {
        const auto fit = std::make_shared<FitObjective>(*this);
        fit->reduceToQuadratic(task);
        return task.isCanceled() ? nullptr : fit;
    }

private:
    void reduceToQuadratic(const TaskContext &task)
    {
        m_isReductionPending = false;
        m_quadratic =
            QuadraticLoss::factorize(*extractLinearModel(m_model.standardizedFormula), m_samples, task);
        if (m_quadratic)
            m_reduced = createFormulaObjective(m_quadratic->buildFormula(m_model.formula.variables));
    }

    FitModel m_model;
    FitSamples m_samples;
    SampleLoss m_sampleLoss;
    std::shared_ptr<const LossKernels> m_kernels; // shared with the result of createReduced()
    bool m_isReductionPending = false;
    std::optional<QuadraticLoss> m_quadratic;
    ObjectivePtr m_reduced; // m_quadratic, compiled
};

} // namespace

Expected<ObjectivePtr> createFitObjective(const Formula &model, const FitOptions &options,
                                          ReductionPolicy policy)
{
    FitModel fitModel = makeFitModel(
        model, options.standardize ? std::optional(computeStandardization(options)) : std::nullopt);
    return makeSamples(options, fitModel).transform([&](FitSamples samples) -> ObjectivePtr {
        return std::make_shared<FitObjective>(std::move(fitModel), std::move(samples),
                                              options.data ? options.loss : Loss::Squared, policy);
    });
}

ObjectivePtr createSubsampledFit(const Objective &fit, int maxSampleCount, const Formula *model,
                                 std::optional<Loss> loss)
{
    FitModel fitModel = makeFitModel(model ? *model : fit.model()->standardizedFormula);
    const FitSamples &samples = *fit.samples();
    FitSamples subsample = samples.target
                               ? makeQuadratureSamples(*samples.target, samples.xRange, fitModel).value()
                               : drawSubsample(samples, maxSampleCount);
    return std::make_shared<FitObjective>(std::move(fitModel), std::move(subsample),
                                          loss.value_or(fit.sampleLoss()->kind), ReductionPolicy::Immediate);
}

} // namespace downhill
