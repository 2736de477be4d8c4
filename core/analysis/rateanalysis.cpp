#include "core/analysis/rateanalysis.h"

#include "core/base/numberformat.h"
#include "core/numerics/bisection.h"
#include "core/optimizer/batchrunner.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

constexpr int coarseRateCount = 16; // of the sweeps that bracket the stability limit

// Returns about `rateCount` log-spaced rates, each rounded to as few digits as the spacing allows.
std::vector<double> makeRoundRates(Interval range, int rateCount)
{
    const double logTolerance = (std::log(range.high) - std::log(range.low)) / (rateCount - 1) / 2;
    std::vector<double> rates;
    for (const double rate : makeLogspace(range, rateCount)) {
        double rounded = rate;
        for (int digits = 1; digits <= std::numeric_limits<double>::digits10; ++digits) {
            rounded = roundToSignificantDigits(rate, digits);
            if (std::abs(std::log(rounded / rate)) <= logTolerance && range.contains(rounded))
                break;
        }
        if (rates.empty() || rounded != rates.back())
            rates.push_back(rounded);
    }
    return rates;
}

bool isUnstable(const Sweep::Entry &entry)
{
    return entry.kind == OutcomeKind::Oscillating || entry.kind == OutcomeKind::Diverged;
}

RateBand::Kind classifyEntry(const Sweep::Entry &entry, int minStepCount)
{
    constexpr int slowFactor = 2;
    constexpr int minExtraStepCount = 25; // keeps the Good band usable when `minStepCount` is very small
    using enum RateBand::Kind;
    const int maxGoodStepCount = std::max(slowFactor * minStepCount, minStepCount + minExtraStepCount);
    if (entry.isSuccessful)
        return entry.stepCount <= maxGoodStepCount ? Good : Slow;
    switch (entry.kind) {
    case OutcomeKind::Unfinished:
        return Slow;
    case OutcomeKind::Oscillating:
        return Oscillating;
    case OutcomeKind::Diverged:
        return Diverging;
    default:
        return Other;
    }
}

std::vector<RateBand> computeBands(const RateAnalysis &analysis)
{
    const int minStepCount = analysis.bestRate ? analysis.findNearestEntry(*analysis.bestRate).stepCount : 0;
    std::vector<RateBand> bands;
    double previousRate = analysis.range.low;
    for (const Sweep::Entry &entry : analysis.sweep.entries) {
        const RateBand::Kind kind = classifyEntry(entry, minStepCount);
        if (bands.empty()) {
            bands.push_back({kind, entry.kind, analysis.range});
        } else if (kind != bands.back().kind ||
                   (kind == RateBand::Kind::Other && entry.kind != bands.back().outcome)) {
            const std::optional<double> limit = analysis.stabilityLimit;
            const bool isAtLimit = limit && previousRate < *limit && *limit <= entry.rate;
            bands.back().rates.high = isAtLimit ? *limit : computeGeometricMean(previousRate, entry.rate);
            bands.push_back({kind, entry.kind, {bands.back().rates.high, analysis.range.high}});
        }
        previousRate = entry.rate;
    }
    return bands;
}

// Among runs that neither converged nor became unstable, returns the rate with the best final value.
std::optional<double> findBestUnconvergedRate(const Optimizer &optimizer, PointView start,
                                              const StoppingCriteria &criteria, const Sweep &sweep,
                                              const TaskContext &task)
{
    std::vector<double> rates;
    for (const Sweep::Entry &entry : sweep.entries) {
        if (entry.kind == OutcomeKind::Unfinished || entry.kind == OutcomeKind::Hovering ||
            entry.kind == OutcomeKind::Stalled || entry.kind == OutcomeKind::Kink)
            rates.push_back(entry.rate);
    }
    if (rates.empty())
        return std::nullopt;
    std::vector<double> finalValues(rates.size());
    BatchRunner(optimizer.program(), criteria)
        .runRateSweep(start, rates, {task.stopToken}, [&](const LaneBlock &block, int) {
            for (int lane = 0; lane < block.laneCount; ++lane)
                finalValues[block.runIndices[lane]] = optimizer.program().sign * block.value()[lane];
        });
    return rates[std::ranges::min_element(finalValues) - finalValues.begin()];
}

std::optional<Interval> bracketStabilityLimit(const Sweep &sweep, double minRate)
{
    const auto first = std::ranges::find_if(
        sweep.entries, [&](const Sweep::Entry &entry) { return entry.rate > minRate && isUnstable(entry); });
    if (first == sweep.entries.begin() || first == sweep.entries.end())
        return std::nullopt;
    return Interval{first[-1].rate, first->rate};
}

// Uses the linear stability limit if it is consistent with `bracket`, and otherwise a finer sweep.
double refineStabilityLimit(Interval bracket, double bestRate, const Optimizer &optimizer, PointView start,
                            const StoppingCriteria &criteria, const TaskContext &task)
{
    // Widen `bracket`: slightly above the linear limit, a run can converge before its unstable mode has
    // grown. The upper end only allows for roundoff.
    constexpr double bracketLowFactor = 0.99, bracketHighFactor = 1 + 1e-9;
    constexpr int accurateDigitCount = 9; // of the linear limit
    const RunPtr run = optimizer.run(start, bracket.high, criteria, {task.stopToken});
    const std::optional<double> analyticLimit = run ? run->outcome.maxStableRate : std::nullopt;
    if (analyticLimit && *analyticLimit > std::max(bracket.low * bracketLowFactor, bestRate) &&
        *analyticLimit <= bracket.high * bracketHighFactor)
        return roundToSignificantDigits(*analyticLimit, accurateDigitCount);
    const auto refinedSweep =
        sweepRates(optimizer, start, makeRoundRates(bracket, coarseRateCount), criteria, {task.stopToken});
    return (refinedSweep ? bracketStabilityLimit(*refinedSweep, 0) : std::nullopt).value_or(bracket).high;
}

} // namespace

const Sweep::Entry &RateAnalysis::findNearestEntry(double rate) const
{
    const auto &entries = sweep.entries;
    const auto upper = std::ranges::lower_bound(entries, rate, {}, &Sweep::Entry::rate);
    if (upper == entries.end())
        return entries.back();
    return upper != entries.begin() && rate / upper[-1].rate < upper->rate / rate ? upper[-1] : *upper;
}

// The rates are clamped so that their ratio does not overflow.
Interval roundToHalfDecades(Interval range)
{
    constexpr double roundoff = 1e-9; // keeps an end that is already a half decade
    const auto toHalfDecades = [](double rate) { return 2 * std::log10(std::clamp(rate, 1e-150, 1e150)); };
    const auto fromHalfDecades = [](double halfDecades) {
        return roundToSignificantDigits(std::pow(10, halfDecades / 2), 12);
    };
    return {fromHalfDecades(std::floor(toHalfDecades(range.low) + roundoff)),
            fromHalfDecades(std::ceil(toHalfDecades(range.high) - roundoff))};
}

Interval findRateRange(const Optimizer &optimizer, PointView start, const StoppingCriteria &criteria,
                       const TaskContext &task)
{
    // In multiples of the suggested rate: the end of the search for the stability limit, and its default.
    constexpr double searchFactor = 1e3, defaultLimitFactor = 10;
    constexpr double lowDivisor = 30, highFactor = 2.5; // show the slow and the unstable rates
    const double suggested = optimizer.suggestRate(start, criteria);
    const auto sweep =
        sweepRates(optimizer, start, makeLogspace({suggested, suggested * searchFactor}, coarseRateCount),
                   criteria, {task.stopToken});
    const double limit = (sweep ? bracketStabilityLimit(*sweep, 0) : std::nullopt)
                             .value_or(Interval{0, suggested * defaultLimitFactor})
                             .high;
    return roundToHalfDecades({suggested / lowDivisor, limit * highFactor});
}

std::optional<RateAnalysis> analyzeRates(const Optimizer &optimizer, PointView start,
                                         const StoppingCriteria &criteria, Interval range, int rateCount,
                                         const TaskContext &task)
{
    // Steps are counted to convergence, even if the tolerance is 0.
    const StoppingCriteria convergenceCriteria{criteria.maxSteps, criteria.effectiveTolerance()};
    std::optional<Sweep> sweep =
        sweepRates(optimizer, start, makeRoundRates(range, rateCount), convergenceCriteria, task);
    if (!sweep)
        return std::nullopt;
    RateAnalysis analysis{range, *std::move(sweep)};
    analysis.bestRate = analysis.sweep.bestRate.or_else(
        [&] { return findBestUnconvergedRate(optimizer, start, convergenceCriteria, analysis.sweep, task); });
    if (const auto bracket =
            analysis.bestRate ? bracketStabilityLimit(analysis.sweep, *analysis.bestRate) : std::nullopt)
        analysis.stabilityLimit =
            refineStabilityLimit(*bracket, *analysis.bestRate, optimizer, start, convergenceCriteria, task);
    analysis.bands = computeBands(analysis);
    return task.isCanceled() ? std::nullopt : std::optional(std::move(analysis));
}

std::optional<std::array<double, 3>> selectExampleRates(const RateAnalysis &analysis)
{
    if (!analysis.bestRate)
        return std::nullopt;
    constexpr double limitMargin = 1.005; // just above the limit, the oscillation grows slowly
    constexpr double contrastFactor = 20; // makes a run clearly slower or less stable than the best
    const auto &entries = analysis.sweep.entries;
    const auto tooLarge = std::ranges::find_if(entries, [&](const Sweep::Entry &entry) {
        return analysis.stabilityLimit && entry.rate > *analysis.stabilityLimit * limitMargin &&
               isUnstable(entry);
    });
    const double bestRate = *analysis.bestRate;
    return std::array{roundToSignificantDigits(bestRate / contrastFactor, 1), bestRate,
                      tooLarge != entries.end() ? tooLarge->rate
                                                : roundToSignificantDigits(bestRate * contrastFactor, 1)};
}

} // namespace downhill
