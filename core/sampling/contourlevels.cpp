#include "core/sampling/contourlevels.h"

#include "core/numerics/roundnumbers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace downhill {
namespace {

struct LevelSample
{
    double value;
    double slope; // gradient magnitude, as the change in f per viewport width
    bool isLocalMaximum;
};

// Whether a node differs from both neighbors along (`dx`, `dy`) much more than they differ from theirs. Its
// value then reflects only its distance to a pole.
bool isNearPole(const ValueGrid &grid, int column, int row, int dx, int dy)
{
    constexpr double minSpikeRatio = 3; // at a smooth extremum the ratio is below 1
    const auto getValue = [&](int offset) {
        return grid.at(std::clamp(column + offset * dx, 0, grid.columnCount - 1),
                       std::clamp(row + offset * dy, 0, grid.rowCount - 1));
    };
    const double value = getValue(0), next = getValue(1), previous = getValue(-1);
    const double margin =
        minSpikeRatio * std::max(std::abs(next - getValue(2)), std::abs(previous - getValue(-2)));
    return value > std::max(next, previous) + margin || value < std::min(next, previous) - margin;
}

std::vector<LevelSample> collectLevelSamples(const ValueGrid &grid)
{
    constexpr double targetSampleCount = 4000; // ample for about 20 quantiles
    constexpr double maxMagnitude = 1e300;     // differences of larger values could overflow
    constexpr double maxDifferenceRatio = 4;   // caps the forward difference, too large for exp(x²)
    std::vector<LevelSample> samples;
    const int stride = std::max(1, int(std::sqrt(grid.columnCount * grid.rowCount / targetSampleCount)));
    for (int row = 0; row + 1 < grid.rowCount; row += stride) {
        for (int column = 0; column + 1 < grid.columnCount; column += stride) {
            const double value = grid.at(column, row);
            const auto estimateChange = [&](int dx, int dy) {
                const double backward =
                    column >= dx && row >= dy ? value - grid.at(column - dx, row - dy) : HUGE_VAL;
                return std::min(std::abs(grid.at(column + dx, row + dy) - value),
                                maxDifferenceRatio * std::abs(backward));
            };
            const double slope =
                (estimateChange(1, 0) + estimateChange(0, 1)) * std::min(grid.columnCount, grid.rowCount);
            if (!std::isfinite(slope) || std::abs(value) > maxMagnitude ||
                isNearPole(grid, column, row, 1, 0) || isNearPole(grid, column, row, 0, 1))
                continue;
            const bool isInterior = std::min(row, column) >= stride && row + stride < grid.rowCount &&
                                    column + stride < grid.columnCount;
            const auto exceedsNeighbors = [&](int dx, int dy) {
                return value >= grid.at(column + dx * stride, row + dy * stride) &&
                       value > grid.at(column - dx * stride, row - dy * stride);
            };
            const bool isLocalMaximum = isInterior && exceedsNeighbors(1, 0) && exceedsNeighbors(0, 1) &&
                                        exceedsNeighbors(1, 1) && exceedsNeighbors(1, -1);
            samples.push_back({value, slope, isLocalMaximum});
        }
    }
    std::ranges::sort(samples, {}, &LevelSample::value);
    return samples;
}

bool isSignificantIncrease(double from, double to)
{
    constexpr double relativeRoundoff = 1e-14;
    return to - from > relativeRoundoff * std::max(std::abs(from), std::abs(to));
}

// The cumulative distance in the viewport over which f rises from its minimum to each of `values`.
struct LevelDistribution
{
    std::vector<double> values;
    std::vector<double> distances;

    double computeQuantile(double fraction) const
    {
        const double distance = fraction * distances.back();
        const size_t upperIndex = std::clamp<size_t>(
            std::ranges::upper_bound(distances, distance) - distances.begin(), 1, distances.size() - 1);
        const double binWidth = distances[upperIndex] - distances[upperIndex - 1];
        return std::lerp(values[upperIndex - 1], values[upperIndex],
                         binWidth > 0 ? (distance - distances[upperIndex - 1]) / binWidth : 0);
    }
};

LevelDistribution buildLevelDistribution(const std::vector<LevelSample> &samples)
{
    // Bins are small at both ends, where an extremum may have only a few samples.
    constexpr size_t minBinSize = 2, maxBinSize = 32;
    constexpr double amplitudeWeight = 0.7;           // suppresses misleading lines in nearly flat regions
    const size_t outlierCount = samples.size() / 200; // at each end; these may be near a pole
    const double minValue = samples.front().value;
    double peakValue = minValue;
    for (const LevelSample &sample : std::span(samples).first(samples.size() - outlierCount))
        peakValue = sample.isLocalMaximum ? sample.value : peakValue;
    if (samples.back().isLocalMaximum)
        peakValue = samples[samples.size() - 1 - outlierCount].value;
    const double lowQuantile = samples[outlierCount].value;

    LevelDistribution distribution{{minValue}, {0}};
    for (size_t first = 0; first + 1 < samples.size();) {
        const size_t fromEnd = std::min(first, samples.size() - first);
        const size_t last =
            std::min(first + std::clamp(fromEnd / 3, minBinSize, maxBinSize), samples.size() - 1);
        double slope = 0;
        for (size_t i = first; i <= last; ++i)
            slope += samples[i].slope / double(last - first + 1);
        const double value = samples[last].value;
        const double amplitude = std::max(value - lowQuantile, peakValue - value);
        const double increase = value - samples[first].value;
        const double area = double(last - first) / double(samples.size());
        const double width = increase > 0 ? increase / (slope + amplitudeWeight * amplitude) : 0;
        distribution.values.push_back(value);
        distribution.distances.push_back(distribution.distances.back() + std::min(width, std::sqrt(area)));
        first = last;
    }
    return distribution;
}

} // namespace

std::vector<double> selectContourLevels(const ValueGrid &grid, int targetCount)
{
    const std::vector<LevelSample> samples = collectLevelSamples(grid);
    if (samples.size() < 2)
        return {};
    const double minValue = samples.front().value, maxValue = samples.back().value;
    if (!isSignificantIncrease(minValue, maxValue))
        return {};

    // A piecewise constant function gets one band per distinct value.
    constexpr size_t minSamplesPerBand = 50; // with fewer, the values may be distinct only by roundoff
    std::vector<double> levels;
    for (size_t i = 1; i < samples.size() && levels.size() <= 2 * targetCount; ++i) {
        if (samples[i].value > samples[i - 1].value)
            levels.push_back(std::midpoint(samples[i - 1].value, samples[i].value));
    }
    if (levels.size() <= 2 * targetCount && samples.size() > minSamplesPerBand * levels.size() &&
        samples[samples.size() / 2].slope == 0)
        return levels;

    // In units of the spacing between lines. The lowest levels are the densest, to resolve the minimum.
    constexpr double firstPosition = 0.33, positionShift = 0.1, spanReduction = 0.4;
    constexpr double maxRoundingShift = 0.12; // not visible as uneven spacing
    levels.clear();
    const LevelDistribution distribution = buildLevelDistribution(samples);
    for (int i = 0; i < targetCount; ++i) {
        const double position = i == 0 ? firstPosition : i - positionShift;
        const auto computeLevel = [&](double offset) {
            return distribution.computeQuantile((position + offset) / (targetCount - spanReduction));
        };
        const double exact = computeLevel(0);
        const double level = roundWithinTolerance(
            exact, std::min(exact - computeLevel(-maxRoundingShift), computeLevel(maxRoundingShift) - exact));
        if (isSignificantIncrease(levels.empty() ? minValue : levels.back(), level) && level < maxValue)
            levels.push_back(level);
    }
    return levels;
}

} // namespace downhill
