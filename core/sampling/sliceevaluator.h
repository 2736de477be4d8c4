// An objective restricted to an axis-aligned slice of one or two variables, as a plot shows it.
#pragma once

#include "core/numerics/grid.h"
#include "core/objective/objective.h"

#include <numeric>

namespace downhill {

// A point in data coordinates. On a curve, y is the value of f.
struct PlotPoint
{
    double x = 0;
    double y = 0;
    bool operator==(const PlotPoint &) const = default;
};

inline PlotPoint computePlotMidpoint(PlotPoint a, PlotPoint b)
{
    return {std::midpoint(a.x, b.x), std::midpoint(a.y, b.y)};
}

// The number of evaluations of `objective` that one core performs in about `durationMs`.
double estimateEvaluationBudget(double durationMs, const Objective &objective);

// The cost of a Hessian in function evaluations. The full Hessian is computed even for a slice.
double estimateHessianCost(const Objective &objective);

class SliceEvaluator : public Evaluator
{
public:
    // After `task` is canceled, every result is NaN.
    SliceEvaluator(const Objective &objective, Slice slice, const TaskContext &task = {});

    void evaluateValues(const BatchView &points, double *values) override;
    void evaluateGradients(const BatchView &points, double *values,
                           const MutableBatchView &gradients) override;
    void evaluateHessians(const BatchView &points, const MutableBatchView &hessians) override;

    // Evaluates the grid `xs` × `ys` in row-major order. A 1-D slice ignores `ys`.
    std::vector<double> sampleValues(PointView xs, PointView ys = {});

private:
    // Calls `evaluate` with each chunk's first lane and full-dimensional points.
    void forEachChunk(const BatchView &points, const std::function<void(int, const BatchView &)> &evaluate);
    void fillNanIfCanceled(const MutableBatchView &results) const;
    int variableIndex(int axis) const { return axis == 0 ? m_slice.xIndex : m_slice.yIndex; }

    std::unique_ptr<Evaluator> m_fullEvaluator;
    Slice m_slice;
    std::stop_token m_stopToken;
    int m_chunkSize; // bounds cancellation latency and the memory for full Hessians
    std::vector<double> m_points, m_results;
};

} // namespace downhill
