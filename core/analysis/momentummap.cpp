#include "core/analysis/momentummap.h"

#include "core/numerics/grid.h"
#include "core/optimizer/batchrunner.h"
#include "core/optimizer/method.h"

#include <cmath>

namespace downhill {

std::optional<Momentum> findMomentum(const RunOptions &options)
{
    for (const Hyperparameter &parameter : resolveHyperparameters(options).value_or({})) {
        if (const QString &name = parameter.name; name == "beta" || name == "beta1") {
            const auto &values = options.hyperparameters;
            return Momentum{name, values.contains(name) ? values.at(name) : parameter.defaultValue};
        }
    }
    return std::nullopt;
}

std::optional<MomentumMap> computeMomentumMap(const Optimizer &optimizer, PointView start,
                                              const StoppingCriteria &criteria, Interval rateRange,
                                              int columnCount, int rowCount, const TaskContext &task)
{
    MomentumMap map{.betas = makeCellCenters({0, 1}, rowCount),
                    .cells = std::vector<BasinCell>(size_t(columnCount) * rowCount)};
    for (const double exponent :
         makeCellCenters({std::log10(rateRange.low), std::log10(rateRange.high)}, columnCount))
        map.rates.push_back(std::pow(10, exponent));

    // Hyperparameters are constants in the tape, so each row is compiled separately.
    const QString name = findMomentum(optimizer.options())->name;
    parallelFor(rowCount, task, [&](const NextChunk &nextChunk) {
        while (const auto row = nextChunk()) {
            RunOptions options = optimizer.options();
            options.hyperparameters[name] = map.betas[*row];
            const OptimizerPtr rowOptimizer = Optimizer::create(optimizer.objective(), options).value();
            BatchRunner runner(rowOptimizer->program(), criteria);
            BasinCell *cell = &map.cells[size_t(*row) * columnCount];
            for (const Termination &termination : runner.runRateSweep(start, map.rates, {task.stopToken}))
                *cell++ = {termination.kind == rowOptimizer->program().targetOutcome() ? 0 : -1,
                           std::uint32_t(termination.stepCount), std::uint32_t(termination.kind)};
        }
    });
    if (task.isCanceled())
        return std::nullopt;
    for (size_t i = 0; i < map.cells.size(); ++i) {
        if (map.cells[i].attractorIndex == 0 &&
            (!map.bestCellIndex || map.cells[i].stepCount < map.cells[*map.bestCellIndex].stepCount))
            map.bestCellIndex = i;
    }
    return map;
}

} // namespace downhill
