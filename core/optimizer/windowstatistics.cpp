#include "core/optimizer/windowstatistics.h"

#include "core/eval/simdtargets.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/optimizer/windowstatistics.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace downhill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Rows are padded to whole vectors. Compare-and-select, unlike Min and Max, ignores NaN on every target.
void accumulateWindowStep(WindowStatistics &statistics, int indexInWindow)
{
    const hn::ScalableTag<double> tag;
    const LaneBlock &block = statistics.block();
    const ptrdiff_t stride = block.stride();
    const ptrdiff_t end = block.dimension() * stride;
    const double *current = block.currentState();
    const double *next = block.nextState();
    const double *gradient = block.gradient();
    const double *value = block.value();
    const double *squaredGradientNorm = block.squaredGradientNorm();
    double *low = statistics.row(WindowStatistics::LowerBound);
    double *high = statistics.row(WindowStatistics::UpperBound);
    double *gradientSum = statistics.row(WindowStatistics::GradientSum);
    double *maxStepLength = statistics.row(WindowStatistics::MaxStepLength);
    double *maxStepIndex = statistics.row(WindowStatistics::MaxStepIndex);
    double *pathLength = statistics.row(WindowStatistics::PathLength);
    double *minValue = statistics.row(WindowStatistics::MinValue);
    double *squaredGradientSum = statistics.row(WindowStatistics::SquaredGradientSum);
    const auto sign = hn::Set(tag, statistics.sign());
    for (ptrdiff_t lane = 0, count = block.laneCount; lane < count; lane += ptrdiff_t(hn::Lanes(tag))) {
        auto squaredLength = hn::Zero(tag);
        for (ptrdiff_t i = lane; i < end; i += stride) {
            const auto x = hn::Load(tag, next + i);
            const auto delta = x - hn::Load(tag, current + i);
            const auto lower = hn::Load(tag, low + i);
            const auto upper = hn::Load(tag, high + i);
            squaredLength = squaredLength + delta * delta;
            hn::Store(hn::IfThenElse(x < lower, x, lower), tag, low + i);
            hn::Store(hn::IfThenElse(x > upper, x, upper), tag, high + i);
            hn::Store(hn::Load(tag, gradientSum + i) + hn::Load(tag, gradient + i), tag, gradientSum + i);
        }
        const auto length = hn::Sqrt(squaredLength);
        const auto maxLength = hn::Load(tag, maxStepLength + lane);
        const auto signedValue = sign * hn::Load(tag, value + lane);
        const auto previousMin = hn::Load(tag, minValue + lane);
        hn::Store(hn::IfThenElse(length > maxLength, hn::Set(tag, indexInWindow),
                                 hn::Load(tag, maxStepIndex + lane)),
                  tag, maxStepIndex + lane);
        hn::Store(hn::IfThenElse(length > maxLength, length, maxLength), tag, maxStepLength + lane);
        hn::Store(hn::Load(tag, pathLength + lane) + length, tag, pathLength + lane);
        hn::Store(hn::IfThenElse(signedValue < previousMin, signedValue, previousMin), tag, minValue + lane);
        hn::Store(hn::Load(tag, squaredGradientSum + lane) + hn::Load(tag, squaredGradientNorm + lane), tag,
                  squaredGradientSum + lane);
    }
}

auto windowStatisticsKernel()
{
    return accumulateWindowStep;
}

} // namespace downhill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace downhill {

HWY_EXPORT(windowStatisticsKernel);

WindowStatistics::WindowStatistics(const LaneBlock &block, double sign)
    : m_block(block), m_sign(sign), m_rowCount(scalarCount + vectorCount * block.dimension()),
      m_storage(size_t(m_rowCount) * block.stride()),
      m_rows(viewBatch(m_storage.data(), m_rowCount, block.stride())),
      m_kernel(HWY_DYNAMIC_DISPATCH(windowStatisticsKernel)())
{
}

void WindowStatistics::beginWindow()
{
    std::fill_n(m_storage.data(), m_rows.size(), 0.0);
    std::fill_n(row(MinValue), m_block.stride(), INFINITY);
    for (const Vector vector : {StartPoint, LowerBound, UpperBound})
        std::copy(m_block.currentState(), m_block.currentState(m_block.dimension()), row(vector));
}

WindowSummary WindowStatistics::summarizeWindow(int lane, int stepCount)
{
    double squaredDisplacement = 0;
    double squaredDiameter = 0;
    for (int d = 0; d < m_block.dimension(); ++d) {
        squaredDisplacement += std::pow(m_block.currentState(d)[lane] - row(StartPoint, d)[lane], 2);
        squaredDiameter += std::pow(row(UpperBound, d)[lane] - row(LowerBound, d)[lane], 2);
    }
    return {.stepCount = stepCount,
            .maxStepLength = row(MaxStepLength)[lane],
            .peakPosition = row(MaxStepIndex)[lane] / stepCount,
            .pathLength = row(PathLength)[lane],
            .displacement = std::sqrt(squaredDisplacement),
            .diameter = std::sqrt(squaredDiameter),
            .minValue = row(MinValue)[lane],
            .squaredGradientSum = row(SquaredGradientSum)[lane]};
}

void WindowStatistics::removeLane(int lane)
{
    for (int i = 0; i < m_rowCount; ++i)
        m_rows[i, lane] = m_rows[i, m_block.laneCount - 1];
}

} // namespace downhill
#endif
