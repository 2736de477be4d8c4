// A learning-rate sweep from one start: the outcome and step count of each run.
#pragma once

#include "core/numerics/grid.h"
#include "core/optimizer/optimizer.h"

namespace downhill {

struct Sweep
{
    struct Entry
    {
        double rate = 0;
        OutcomeKind kind = OutcomeKind::Unfinished;
        int stepCount = 0;
        bool isSuccessful = false; // converged, and to the target outcome if any rate does
    };
    std::vector<Entry> entries;
    std::optional<double> bestRate;         // successful in the fewest steps; the median of ties
    std::optional<double> maxConvergedRate; // the largest successful rate; not a stability bound
};

// `rates` must be ascending. Returns nullopt if canceled.
std::optional<Sweep> sweepRates(const Optimizer &optimizer, PointView start, std::span<const double> rates,
                                const StoppingCriteria &criteria, const TaskContext &task = {});

} // namespace downhill
