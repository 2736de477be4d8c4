#include "core/fit/fitevaluator.h"

#include "core/fit/minibatchsampler.h"

#include <algorithm>

namespace downhill {
namespace {

double estimateOpCount(const Graph &graph, std::span<const NodeId> terms)
{
    constexpr int transcendentalOpCount = 20; // tanh, for example, relative to an addition
    double opCount = 0;
    for (const NodeId id : graph.listReachableNodes(terms)) {
        const Op op = graph[id].op;
        const bool isSquare = op == Op::Power && graph.constantValue(graph[id].operands[1]) == 2;
        if (arity(op) > 0)
            opCount += op >= Op::Power && op < Op::Abs && !isSquare ? transcendentalOpCount : 1;
    }
    return opCount;
}

class SummingEvaluator : public Evaluator
{
public:
    SummingEvaluator(const Objective &fit, const LossKernels &kernels)
        : Evaluator(fit.dimension()), m_kernels(kernels), m_sampleCount(fit.sampleCount()),
          m_allSamples{fit.samples()->points->x, fit.samples()->points->y, fit.samples()->weights}
    {
    }

    void evaluateValues(const BatchView &points, double *values) override
    {
        if (!m_valueReducer)
            m_valueReducer.emplace(m_kernels.value());
        m_valueReducer->computeSums(m_allSamples, points, {&values, 1});
    }

    void evaluateGradients(const BatchView &points, double *values,
                           const MutableBatchView &gradients) override
    {
        sumGradients(m_allSamples, points, values, gradients);
    }

    void evaluateHessians(const BatchView &points, const MutableBatchView &hessians) override
    {
        const auto getEntryRow = [&](int d, int e) { return getRow(hessians, d * dimension() + e); };
        m_sums.clear();
        for (int d = 0; d < dimension(); ++d) {
            for (int e = 0; e <= d; ++e)
                m_sums.push_back(getEntryRow(d, e).data());
        }
        if (!m_hessianReducer)
            m_hessianReducer.emplace(m_kernels.hessian());
        m_hessianReducer->computeSums(m_allSamples, points, m_sums);
        for (int d = 0; d < dimension(); ++d) {
            for (int e = 0; e < d; ++e)
                std::ranges::copy(getEntryRow(d, e), getEntryRow(e, d).begin());
        }
    }

    void evaluateMiniBatchGradients(const BatchView &points, const MiniBatch &batch,
                                    const MutableBatchView &gradients) override
    {
        m_batchValues.resize(countLanes(points));
        if (computeStepsPerEpoch(m_sampleCount, batch.size) == 1)
            return evaluateGradients(points, m_batchValues.data(), gradients);
        m_batchX.clear();
        m_batchY.clear();
        for (const int sample : m_sampler.sampleIndices(m_sampleCount, batch)) {
            m_batchX.push_back(m_allSamples.x[sample]);
            m_batchY.push_back(m_allSamples.y[sample]);
        }
        sumGradients({m_batchX, m_batchY}, points, m_batchValues.data(), gradients);
    }

private:
    void sumGradients(const SampleView &samples, const BatchView &points, double *values,
                      const MutableBatchView &gradients)
    {
        m_sums.assign(1, values);
        for (int d = 0; d < dimension(); ++d)
            m_sums.push_back(getRow(gradients, d).data());
        if (!m_gradientReducer)
            m_gradientReducer.emplace(m_kernels.gradient());
        m_gradientReducer->computeSums(samples, points, m_sums);
    }

    const LossKernels &m_kernels;
    int m_sampleCount;
    SampleView m_allSamples;
    std::optional<SampleReducer> m_valueReducer, m_gradientReducer, m_hessianReducer; // created on first use
    std::vector<double *> m_sums;

    MiniBatchSampler m_sampler;
    std::vector<double> m_batchX, m_batchY, m_batchValues;
};

// Sums over samples only for a mini-batch.
class ReducedEvaluator : public SummingEvaluator
{
public:
    ReducedEvaluator(const Objective &fit, const LossKernels &kernels, const Objective &reduced)
        : SummingEvaluator(fit, kernels), m_problem(*fit.leastSquares()), m_reduced(reduced.createEvaluator())
    {
    }

    void evaluateValues(const BatchView &points, double *values) override
    {
        m_reduced->evaluateValues(points, values);
    }

    void evaluateGradients(const BatchView &points, double *values,
                           const MutableBatchView &gradients) override
    {
        m_reduced->evaluateGradients(points, values, gradients);
    }

    void evaluateHessians(const BatchView & /*points*/, const MutableBatchView &hessians) override
    {
        if (m_hessian.empty())
            m_hessian = m_problem.computeHessian();
        for (int entry = 0; entry < hessians.extent(0); ++entry)
            std::ranges::fill(getRow(hessians, entry), m_hessian[entry]);
    }

    void evaluateGrid(const Slice &slice, PointView xs, PointView ys, double *values) override
    {
        m_reduced->evaluateGrid(slice, xs, ys, values);
    }

private:
    const LeastSquaresProblem &m_problem;
    std::unique_ptr<Evaluator> m_reduced;
    std::vector<double> m_hessian; // constant
};

} // namespace

LossKernels::LossKernels(const SampleLoss &loss, const InputLayout &layout, bool isWeighted)
    : m_value(loss.graph, {loss.value}, layout, isWeighted)
{
    Graph graph = loss.graph;
    std::vector<NodeId> terms = buildGradient(graph, loss.value, layout.parameterCount);
    terms.insert(terms.begin(), loss.value);
    m_gradientOpCount = estimateOpCount(graph, terms);
    m_gradient.emplace(std::move(graph), terms, layout, isWeighted);
}

const SampleKernel &LossKernels::hessian() const
{
    std::call_once(m_hessianOnce, [&] {
        Graph graph = m_gradient->graph;
        std::vector<NodeId> terms;
        for (int d = 0; d < m_gradient->layout.parameterCount; ++d)
            terms.append_range(buildGradient(graph, m_gradient->terms[1 + d], d + 1));
        m_hessian.emplace(std::move(graph), terms, m_gradient->layout, m_gradient->isWeighted);
    });
    return *m_hessian;
}

std::unique_ptr<Evaluator> createFitEvaluator(const Objective &fit, const LossKernels &kernels,
                                              const Objective *reduced)
{
    if (reduced)
        return std::make_unique<ReducedEvaluator>(fit, kernels, *reduced);
    return std::make_unique<SummingEvaluator>(fit, kernels);
}

} // namespace downhill
