// The outcome and step count from one start, over a grid of learning rates and momentum coefficients.
#pragma once

#include "core/analysis/basins.h"

namespace downhill {

struct Momentum
{
    QString name; // of the hyperparameter: "beta", or Adam's "beta1"
    double value = 0;
};

// Returns nullopt if the method or rule has no momentum hyperparameter.
std::optional<Momentum> findMomentum(const RunOptions &options);

struct MomentumMap
{
    std::vector<double> rates; // by column
    std::vector<double> betas; // by row: cell centers in [0, 1]

    // Row-major. `attractorIndex` is 0 if the run reaches the target outcome, and otherwise -1.
    std::vector<BasinCell> cells;
    std::optional<size_t> bestCellIndex; // reaches the target in the fewest steps
};

// `optimizer` must have momentum. Returns nullopt if canceled.
std::optional<MomentumMap> computeMomentumMap(const Optimizer &optimizer, PointView start,
                                              const StoppingCriteria &criteria, Interval rateRange,
                                              int columnCount, int rowCount, const TaskContext &task = {});

} // namespace downhill
