// Classifies a learning-rate sweep into bands, and finds the best rate and the stability limit. The sampled
// rates have few significant digits, so that users can type them.
#pragma once

#include "core/analysis/sweep.h"

#include <array>

namespace downhill {

struct RateBand
{
    enum class Kind { Slow, Good, Oscillating, Diverging, Other };
    Kind kind = Kind::Slow;
    OutcomeKind outcome = OutcomeKind::Unfinished; // at the first rate; at all rates for Other
    Interval rates;
};

struct RateAnalysis
{
    Interval range;
    Sweep sweep;
    std::vector<RateBand> bands; // an ordered partition of `range`

    // The sweep's best rate or, if no run converges, the rate with the best final value.
    std::optional<double> bestRate;

    // The first rate above `bestRate` at which runs oscillate or diverge. Unlike Sweep::maxConvergedRate, it
    // counts a run that needs more steps to converge as stable.
    std::optional<double> stabilityLimit;

    const Sweep::Entry &findNearestEntry(double rate) const;
};

// Rounds outward.
Interval roundToHalfDecades(Interval range);

// Returns a range from well below the suggested rate to beyond the stability limit.
Interval findRateRange(const Optimizer &optimizer, PointView start, const StoppingCriteria &criteria,
                       const TaskContext &task = {});

// Returns nullopt if canceled.
std::optional<RateAnalysis> analyzeRates(const Optimizer &optimizer, PointView start,
                                         const StoppingCriteria &criteria, Interval range, int rateCount,
                                         const TaskContext &task = {});

// Returns a rate that is too small, the best rate, and one that is too large; nullopt without a best rate.
std::optional<std::array<double, 3>> selectExampleRates(const RateAnalysis &analysis);

} // namespace downhill
