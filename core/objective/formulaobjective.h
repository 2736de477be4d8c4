// Creates the objective for a parsed formula.
#pragma once

#include "core/objective/objective.h"
#include "core/parser/formula.h"

namespace downhill {

// `parameters` holds a value for each of formula.parameters.
ObjectivePtr createFormulaObjective(const Formula &formula, std::span<const double> parameters = {});

} // namespace downhill
