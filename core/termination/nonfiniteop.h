// Finds the operation that makes f non-finite at a point.
#pragma once

#include "core/objective/objective.h"

namespace downhill {

// An operation with finite operands and a non-finite result.
struct NonFiniteOp
{
    Op op;
    double firstOperand;
    double secondOperand;
    bool isOverflow; // otherwise a domain error or a pole
};

std::optional<NonFiniteOp> findFirstNonFiniteOp(const SymbolicObjective &symbolic, PointView point);

} // namespace downhill
