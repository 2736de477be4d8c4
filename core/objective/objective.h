// The objective interface, through which methods and plots get values and derivatives of formulas and fits.
#pragma once

#include "core/base/batchview.h"
#include "core/base/parallel.h"
#include "core/objective/capabilities.h"

#include <cstdint>

namespace downhill {

// Identifies the samples used by step `step` of a mini-batch run.
struct MiniBatch
{
    int size = 0;
    std::uint32_t seed = 0;
    int step = 0;
};

// Evaluates an objective, which must outlive it. Not thread-safe. points[d, i] is coordinate d of point i,
// and likewise for gradients. A point's result is independent of the rest of its batch. A value is NaN where
// f is undefined.
class Evaluator
{
public:
    explicit Evaluator(int dimension) : m_dimension(dimension) {}
    virtual ~Evaluator() = default;

    virtual void evaluateValues(const BatchView &points, double *values) = 0;

    // The gradient is non-finite where f is defined but not differentiable.
    virtual void evaluateGradients(const BatchView &points, double *values,
                                   const MutableBatchView &gradients) = 0;

    // Entry (d, e) of the Hessian at point i is hessians[d * dimension + e, i].
    virtual void evaluateHessians(const BatchView &points, const MutableBatchView &hessians) = 0;

    // values[row * xs.size() + column] is f at (xs[column], ys[row]) in `slice`. A 1-D slice has one row.
    virtual void evaluateGrid(const Slice &slice, PointView xs, PointView ys, double *values);

    // The gradient over the samples of `batch`. An objective without samples gives the full gradient.
    virtual void evaluateMiniBatchGradients(const BatchView &points, const MiniBatch &batch,
                                            const MutableBatchView &gradients);

    int dimension() const { return m_dimension; }
    double evaluateValue(PointView point);
    Point evaluateGradient(PointView point);
    std::vector<double> evaluateHessian(PointView point);

private:
    int m_dimension;
};

using ObjectivePtr = std::shared_ptr<const class Objective>;

// Immutable and thread-safe.
class Objective
{
public:
    virtual ~Objective() = default;

    virtual const QStringList &variables() const = 0;
    virtual std::unique_ptr<Evaluator> createEvaluator() const = 0;

    // Approximate tape instructions per gradient: 10 for a short formula, millions for a large fit.
    virtual double estimatedOpCount() const = 0;

    // Optional capabilities. An objective has either all or none of model(), samples() and sampleLoss().
    virtual const SymbolicObjective *symbolicForm() const { return nullptr; }
    virtual const FitModel *model() const { return nullptr; }
    virtual const FitSamples *samples() const { return nullptr; }
    virtual const SampleLoss *sampleLoss() const { return nullptr; }
    virtual const LeastSquaresProblem *leastSquares() const { return nullptr; }

    // Whether the QR reduction of a least-squares fit was deferred. If so, createReduced() performs it and
    // returns the same function in a much faster form, or null if `task` is canceled.
    virtual bool isReductionPending() const { return false; }
    virtual ObjectivePtr createReduced(const TaskContext & /*task*/) const { return nullptr; }

    int dimension() const { return int(variables().size()); }

    // The number of data samples from which mini-batches are drawn.
    int sampleCount() const { return samples() && samples()->data() ? samples()->count() : 0; }
};

} // namespace downhill
