// Builds a formula's simplified gradient for display, such as 2x + 5.
#pragma once

#include "core/parser/formula.h"

namespace downhill {

// Returns one partial derivative per variable, valid wherever f is smooth. Empty if a size limit is exceeded.
std::vector<SyntaxTree> buildGradientSyntax(const Formula &formula);

} // namespace downhill
