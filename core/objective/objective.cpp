#include "core/objective/objective.h"

#include <algorithm>

namespace downhill {

void Evaluator::evaluateGrid(const Slice &slice, PointView xs, PointView ys, double *values)
{
    std::vector<double> storage;
    const MutableBatchView points = resizeBatch(storage, m_dimension, int(xs.size()));
    for (int d = 0; d < m_dimension; ++d)
        std::ranges::fill(getRow(points, d), slice.base[d]);
    std::ranges::copy(xs, getRow(points, slice.xIndex).begin());
    for (size_t row = 0; row < (slice.isPlane() ? ys.size() : 1); ++row) {
        if (slice.isPlane())
            std::ranges::fill(getRow(points, slice.yIndex), ys[row]);
        evaluateValues(points, values + row * xs.size());
    }
}

void Evaluator::evaluateMiniBatchGradients(const BatchView &points, const MiniBatch & /*batch*/,
                                           const MutableBatchView &gradients)
{
    std::vector<double> values(countLanes(points));
    evaluateGradients(points, values.data(), gradients);
}

double Evaluator::evaluateValue(PointView point)
{
    double value = 0;
    evaluateValues(viewBatch(point.data(), m_dimension, 1), &value);
    return value;
}

Point Evaluator::evaluateGradient(PointView point)
{
    double value = 0;
    Point gradient(m_dimension);
    evaluateGradients(viewBatch(point.data(), m_dimension, 1), &value, viewAsLane(gradient));
    return gradient;
}

std::vector<double> Evaluator::evaluateHessian(PointView point)
{
    std::vector<double> hessian(size_t(m_dimension) * m_dimension);
    evaluateHessians(viewBatch(point.data(), m_dimension, 1), viewAsLane(hessian));
    return hessian;
}

} // namespace downhill
