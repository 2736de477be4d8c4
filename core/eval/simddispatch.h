// Run-time SIMD dispatch for loops outside tapes.
#pragma once

#include <functional>

namespace downhill {

// Returns whether low < value < high for all `count` values. NaN fails the check.
using RangeCheckKernel = bool (*)(const double *values, int count, double low, double high);
RangeCheckKernel selectRangeCheckKernel();

const char *instructionSetName();

// For tests: calls `callback` once per supported instruction set, starting with the portable one. Tapes
// compiled during a call use that instruction set.
void forEachInstructionSet(const std::function<void()> &callback);

} // namespace downhill
