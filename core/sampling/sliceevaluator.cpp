#include "core/sampling/sliceevaluator.h"

#include <algorithm>
#include <cmath>

namespace downhill {

double estimateEvaluationBudget(double durationMs, const Objective &objective)
{
    constexpr double operationsPerMs = 2e6;
    return durationMs * operationsPerMs / std::max(objective.estimatedOpCount(), 1.0);
}

double estimateHessianCost(const Objective &objective)
{
    const double variableCount = objective.dimension();
    return std::max(4.0, variableCount + 20 * variableCount * variableCount /
                                             std::max(objective.estimatedOpCount(), 16.0));
}

static int computeChunkSize(const Objective &objective)
{
    constexpr double chunkDurationMs = 8, maxChunkSize = 512;
    return int(std::clamp(estimateEvaluationBudget(chunkDurationMs, objective), 1.0, maxChunkSize));
}

SliceEvaluator::SliceEvaluator(const Objective &objective, Slice slice, const TaskContext &task)
    : Evaluator(slice.isPlane() ? 2 : 1), m_fullEvaluator(objective.createEvaluator()),
      m_slice(std::move(slice)), m_stopToken(task.stopToken), m_chunkSize(computeChunkSize(objective))
{
}

void SliceEvaluator::forEachChunk(const BatchView &points,
                                  const std::function<void(int, const BatchView &)> &evaluate)
{
    for (int first = 0; first < countLanes(points) && !m_stopToken.stop_requested(); first += m_chunkSize) {
        const BatchView chunk = sliceLanes(points, first, std::min(m_chunkSize, countLanes(points) - first));
        const MutableBatchView fullPoints =
            resizeBatch(m_points, int(m_slice.base.size()), countLanes(chunk));
        for (int d = 0; d < fullPoints.extent(0); ++d)
            std::ranges::fill(getRow(fullPoints, d), m_slice.base[d]);
        for (int axis = 0; axis < dimension(); ++axis)
            std::ranges::copy(getRow(chunk, axis), &fullPoints[variableIndex(axis), 0]);
        evaluate(first, fullPoints);
    }
}

void SliceEvaluator::fillNanIfCanceled(const MutableBatchView &results) const
{
    for (int row = 0; row < results.extent(0) && m_stopToken.stop_requested(); ++row)
        std::ranges::fill(getRow(results, row), NAN);
}

void SliceEvaluator::evaluateValues(const BatchView &points, double *values)
{
    forEachChunk(points, [&](int first, const BatchView &chunk) {
        m_fullEvaluator->evaluateValues(chunk, values + first);
    });
    fillNanIfCanceled(viewBatch(values, 1, countLanes(points)));
}

void SliceEvaluator::evaluateGradients(const BatchView &points, double *values,
                                       const MutableBatchView &gradients)
{
    forEachChunk(points, [&](int first, const BatchView &chunk) {
        const MutableBatchView results = resizeBatch(m_results, chunk.extent(0), countLanes(chunk));
        m_fullEvaluator->evaluateGradients(chunk, values + first, results);
        for (int axis = 0; axis < dimension(); ++axis)
            std::ranges::copy(getRow(results, variableIndex(axis)), &gradients[axis, first]);
    });
    fillNanIfCanceled(viewBatch(values, 1, countLanes(points)));
    fillNanIfCanceled(gradients);
}

void SliceEvaluator::evaluateHessians(const BatchView &points, const MutableBatchView &hessians)
{
    const int fullSize = m_fullEvaluator->dimension();
    forEachChunk(points, [&](int first, const BatchView &chunk) {
        const MutableBatchView results = resizeBatch(m_results, fullSize * fullSize, countLanes(chunk));
        m_fullEvaluator->evaluateHessians(chunk, results);
        for (int d = 0; d < dimension(); ++d) {
            for (int e = 0; e < dimension(); ++e)
                std::ranges::copy(getRow(results, variableIndex(d) * fullSize + variableIndex(e)),
                                  &hessians[d * dimension() + e, first]);
        }
    });
    fillNanIfCanceled(hessians);
}

std::vector<double> SliceEvaluator::sampleValues(PointView xs, PointView ys)
{
    const std::vector<double> points = makeMeshGrid(xs, m_slice.isPlane() ? ys : PointView());
    std::vector<double> result(points.size() / dimension());
    evaluateValues(viewBatch(points, dimension()), result.data());
    return result;
}

} // namespace downhill
