#include "core/termination/unboundednesstest.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

constexpr int raySlotCount = 2 * maxBatchSize; // two rays per run
// A derivative below this fraction of the one at the ray's origin counts as zero.
constexpr double zeroDerivativeRatio = 1e-6;

} // namespace

UnboundednessTest::UnboundednessTest(Evaluator &evaluator, double sign)
    : m_evaluator(evaluator), m_sign(sign), m_origins(size_t(raySlotCount) * m_dimension),
      m_directions(m_origins.size()), m_points(m_origins.size()), m_gradients(m_origins.size()),
      m_values(raySlotCount)
{
}

void UnboundednessTest::addRay(int runIndex, const BatchView &from, const BatchView &through, int lane)
{
    constexpr double maxStepComponent = 1e300; // makes an overflowed step finite, so it can be normalized
    double *origin = &m_origins[m_rays.size() * m_dimension];
    double *direction = &m_directions[m_rays.size() * m_dimension];
    double maxComponent = 0;
    double scale = 0;
    for (ptrdiff_t d = 0; d < m_dimension; ++d) {
        origin[d] = from[d, lane];
        direction[d] = std::clamp(through[d, lane] - origin[d], -maxStepComponent, maxStepComponent);
        maxComponent = std::max(maxComponent, std::abs(direction[d]));
        scale = std::max(scale, std::abs(origin[d]));
    }
    if (!(maxComponent > 0))
        return;
    m_rays.push_back({runIndex, 1 + scale, maxComponent, INFINITY});

    // Any unbounded ray suffices, so a second one drops the minor components: on x + y², y is still decaying.
    constexpr double minMajorComponent = 0.1;
    bool needsSecondRay = false;
    for (int d = 0; d < m_dimension; ++d) {
        direction[d] /= maxComponent;
        const bool isMinor = std::abs(direction[d]) < minMajorComponent;
        needsSecondRay = needsSecondRay || (isMinor && direction[d] != 0);
        origin[m_dimension + d] = origin[d];
        direction[m_dimension + d] = isMinor ? 0 : direction[d];
    }
    if (needsSecondRay)
        m_rays.push_back(m_rays.back());
}

void UnboundednessTest::setSamplePoint(int rayIndex, double offset, int slot)
{
    for (int d = 0; d < m_dimension; ++d)
        viewBatch(m_points.data(), m_dimension, raySlotCount)[d, slot] =
            m_origins[rayIndex * m_dimension + d] + offset * m_directions[rayIndex * m_dimension + d];
}

void UnboundednessTest::evaluateSamples(int slotCount)
{
    m_evaluator.evaluateGradients(viewBatch(m_points.data(), m_dimension, slotCount, raySlotCount),
                                  m_values.data(),
                                  viewBatch(m_gradients.data(), m_dimension, slotCount, raySlotCount));
}

double UnboundednessTest::computeDerivative(int rayIndex, int slot) const
{
    double derivative = 0;
    for (int d = 0; d < m_dimension; ++d) {
        if (const double component = m_directions[rayIndex * m_dimension + d]; component != 0)
            derivative += viewBatch(m_gradients.data(), m_dimension, raySlotCount)[d, slot] * component;
    }
    return m_sign * derivative;
}

// One batched sample of all rays. A few such samples reject nearly every ray that has a minimum.
void UnboundednessTest::pruneRays(double distanceFactor)
{
    for (size_t slot = 0; slot < m_activeRays.size(); ++slot)
        setSamplePoint(m_activeRays[slot], distanceFactor * m_rays[m_activeRays[slot]].scale, int(slot));
    evaluateSamples(int(m_activeRays.size()));
    size_t activeCount = 0;
    for (size_t slot = 0; slot < m_activeRays.size(); ++slot) {
        const int rayIndex = m_activeRays[slot];
        const double value = m_sign * m_values[slot];
        const bool isIncreasing =
            value > m_rays[rayIndex].value || value == INFINITY || computeDerivative(rayIndex, int(slot)) > 0;
        m_rays[rayIndex].value = value;
        m_activeRays[activeCount] = rayIndex;
        activeCount += isIncreasing ? 0 : 1;
    }
    m_activeRays.resize(activeCount);
}

bool UnboundednessTest::isDecreasingAlongRay(int rayIndex)
{
    // Distances are in units of `scale`. They grow geometrically, more slowly where a minimum is likeliest.
    constexpr Interval firstDistanceRange{1e-9, 1e-2};
    constexpr double nearFieldRadius = 1e3;
    constexpr double nearGrowth = 1.5;
    constexpr double farGrowth = 4;
    constexpr double maxDistance = 1e15; // beyond it, rounding error takes the ray out of a straight valley
    const double scale = m_rays[rayIndex].scale;
    std::vector<double> distances{0, std::clamp(m_rays[rayIndex].stepLength, firstDistanceRange.low * scale,
                                                firstDistanceRange.high * scale)};
    while (distances.back() < maxDistance * scale && std::isfinite(farGrowth * distances.back()))
        distances.push_back(distances.back() *
                            (distances.back() < nearFieldRadius * scale ? nearGrowth : farGrowth));
    for (size_t slot = 0; slot < distances.size(); ++slot)
        setSamplePoint(rayIndex, distances[slot], int(slot));
    evaluateSamples(int(distances.size()));

    constexpr double nearOverflowValue = 1e50;   // a NaN after a larger |f| is overflow, as in ∞ − ∞
    constexpr double vanishedDerivative = 1e-30; // a NaN after a smaller one is underflow, as in 0 · ∞
    constexpr double minDerivativeJump = 1e-12;  // a smaller derivative can round to 0, as 1 − tanh² does
    constexpr double valueTolerance = 1e-14;     // relative rounding error of f
    constexpr double flatDerivativeRatio = 0.25; // a slope that dips below this may touch 0 between samples
    const double initialDerivative = computeDerivative(rayIndex, 0);
    std::optional<size_t> flatIndex;
    for (size_t i = 1; i < distances.size(); ++i) {
        const double previousValue = m_sign * m_values[i - 1];
        const double value = m_sign * m_values[i];
        const double derivative = computeDerivative(rayIndex, int(i));
        const double previousDerivative = computeDerivative(rayIndex, int(i) - 1);
        if (!std::isfinite(value) || !std::isfinite(derivative)) {
            // Overflow to −∞ shows unboundedness; the boundary of the domain does not.
            if (value != -INFINITY && !(previousValue < -nearOverflowValue) && !(value < previousValue) &&
                !(std::abs(previousDerivative) < vanishedDerivative))
                return false;
            break;
        }
        // The derivative of e^−x underflows gradually; that of max(0, −x) jumps to 0.
        const bool becomesConstant =
            derivative == 0 &&
            std::abs(previousDerivative) > zeroDerivativeRatio * std::abs(initialDerivative) &&
            std::abs(previousDerivative) > minDerivativeJump;
        if (value > previousValue + valueTolerance * std::abs(previousValue) || derivative > 0 ||
            becomesConstant)
            return false;
        if (!flatIndex && i > 1 && derivative < previousDerivative &&
            previousDerivative > flatDerivativeRatio * initialDerivative)
            flatIndex = i - 1;
    }
    return initialDerivative < 0 &&
           !(flatIndex && hasStationaryPoint(rayIndex, distances[*flatIndex - 1], distances[*flatIndex + 1],
                                             initialDerivative));
}

// x³ is unbounded below, but a run from the right stops at 0. Maximizes the derivative over [from, to] by
// repeated grid refinement.
bool UnboundednessTest::hasStationaryPoint(int rayIndex, double from, double to, double initialDerivative)
{
    constexpr int sampleCount = 16;
    constexpr int roundCount = 8; // each narrows the interval eightfold
    double maxDerivative = initialDerivative;
    for (int round = 0; round < roundCount; ++round) {
        const Interval interval{from, to};
        for (int slot = 0; slot < sampleCount; ++slot)
            setSamplePoint(rayIndex, interval.cellCenter(slot, sampleCount), slot);
        evaluateSamples(sampleCount);
        const int bestSlot = std::ranges::max(std::views::iota(0, sampleCount), {},
                                              [&](int slot) { return computeDerivative(rayIndex, slot); });
        maxDerivative = computeDerivative(rayIndex, bestSlot);
        from = interval.cellCenter(bestSlot - 1, sampleCount);
        to = interval.cellCenter(bestSlot + 1, sampleCount);
    }
    return maxDerivative > zeroDerivativeRatio * initialDerivative;
}

std::vector<int> UnboundednessTest::takeUnboundedRuns()
{
    m_activeRays.assign_range(std::views::iota(0, int(m_rays.size())));
    // Irregular, so that they do not all fall in one phase of a periodic f.
    constexpr std::array pruningDistances{2.0, 3.1, 4.7, 7.3, 1e3};
    for (const double distanceFactor : pruningDistances) {
        if (!m_activeRays.empty())
            pruneRays(distanceFactor);
    }
    std::vector<int> unboundedRuns;
    for (const int rayIndex : m_activeRays) {
        const int runIndex = m_rays[rayIndex].runIndex;
        if ((unboundedRuns.empty() || unboundedRuns.back() != runIndex) && isDecreasingAlongRay(rayIndex))
            unboundedRuns.push_back(runIndex);
    }
    m_rays.clear();
    return unboundedRuns;
}

bool UnboundednessTest::isUnboundedAlongRay(PointView from, PointView through)
{
    addRay(0, viewAsLane(from), viewAsLane(through), 0);
    return !takeUnboundedRuns().empty();
}

} // namespace downhill
