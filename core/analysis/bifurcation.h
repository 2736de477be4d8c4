// The bifurcation diagram of a run in one variable: its late iterates as a function of the learning rate.
#pragma once

#include "core/analysis/rateanalysis.h"

namespace downhill {

struct BifurcationDiagram
{
    static constexpr int firstRecordedStep = 401;
    static constexpr int lastStep = 528;

    std::vector<double> rates;
    std::vector<std::vector<double>> iterates; // per rate; empty if divergent, unbounded or undefined
    Interval iterateRange;                     // excludes outliers
};

// Returns the rates from just below the stability limit to where runs stop being bounded.
Interval selectBifurcationRange(const RateAnalysis &analysis);

// Returns nullopt if canceled.
std::optional<BifurcationDiagram> computeBifurcationDiagram(const Optimizer &optimizer, double start,
                                                            Interval rateRange, int rateCount,
                                                            const TaskContext &task = {});

} // namespace downhill
