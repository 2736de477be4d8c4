// A fit's model with its parameter values substituted, as a function of x in the data's units.
#pragma once

#include "core/objective/objective.h"

namespace downhill {

// Returns the parameters that give the same curve without standardization. They exist only for a linear model
// that is closed under affine maps of x, such as a full polynomial.
std::optional<Point> convertToDataUnits(const Objective &fit, PointView parameters);

// Uses at least `digitCount` significant digits, and more if rounding would visibly change the curve. If the
// parameters cannot be converted, (x − mean)/deviation replaces x.
SyntaxTree buildFittedModel(const Objective &fit, PointView parameters, int digitCount = 4);

} // namespace downhill
