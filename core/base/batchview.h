// Views of a batch in structure-of-arrays layout. view[row, lane] is component `row` of item `lane`, such as
// a coordinate of a point. Each row is contiguous, so that SIMD code can load it.
#pragma once

#include "core/base/geometry.h"

#include <algorithm>
#include <mdspan>

namespace downhill {

template <typename T>
using BasicBatchView = std::mdspan<T, std::dextents<int, 2>, std::layout_stride>;
using BatchView = BasicBatchView<const double>;
using MutableBatchView = BasicBatchView<double>;

// Rows are `stride` elements apart; by default they are adjacent.
template <typename T>
BasicBatchView<T> viewBatch(T *data, int rowCount, int laneCount, int stride = 0)
{
    return {data,
            {std::dextents<int, 2>(rowCount, laneCount), std::array{std::max({stride, laneCount, 1}), 1}}};
}

// Divides all of `values` into `rowCount` rows.
auto viewBatch(auto &values, int rowCount)
{
    return viewBatch(values.data(), rowCount, int(values.size()) / rowCount);
}

// Reuses `storage` for a batch whose initial values are unspecified.
inline MutableBatchView resizeBatch(std::vector<double> &storage, int rowCount, int laneCount)
{
    storage.resize(std::size_t(rowCount) * laneCount);
    return viewBatch(storage.data(), rowCount, laneCount);
}

// A batch of one item.
auto viewAsLane(auto &values)
{
    return viewBatch(values.data(), int(values.size()), 1);
}

inline int countLanes(const auto &batch)
{
    return batch.extent(1);
}

template <typename T>
std::span<T> getRow(const BasicBatchView<T> &batch, int row)
{
    return {batch.data_handle() + std::ptrdiff_t(row) * batch.stride(0), std::size_t(countLanes(batch))};
}

template <typename T>
BasicBatchView<T> sliceLanes(const BasicBatchView<T> &batch, int firstLane, int laneCount)
{
    return viewBatch(batch.data_handle() + firstLane, batch.extent(0), laneCount, batch.stride(0));
}

inline Point copyLane(const BatchView &batch, int lane)
{
    Point values(batch.extent(0));
    for (int row = 0; row < batch.extent(0); ++row)
        values[row] = batch[row, lane];
    return values;
}

inline void assignLane(const MutableBatchView &batch, int lane, PointView values)
{
    for (int row = 0; row < batch.extent(0); ++row)
        batch[row, lane] = values[row];
}

} // namespace downhill
