// Test helpers that build an objective, an optimizer or a run from a formula, which must be valid.
#pragma once

#include "core/objective/formulaobjective.h"
#include "core/optimizer/optimizer.h"

namespace downhill {

inline ObjectivePtr makeTestObjective(const QString &formula)
{
    return createFormulaObjective(parseFormula(formula).value());
}

inline OptimizerPtr makeTestOptimizer(const QString &formula, const RunOptions &options = {})
{
    return Optimizer::create(makeTestObjective(formula), options).value();
}

inline RunPtr runFormula(const QString &formula, const Point &start, const RunOptions &options,
                         const StoppingCriteria &criteria = {})
{
    return makeTestOptimizer(formula, options)->run(start, options.learningRate, criteria);
}

} // namespace downhill
