// Maximum input sizes. Larger input is rejected.
#pragma once

#include <cstdint>

namespace downhill::limit {

constexpr int maxFormulaLength = 4000;
constexpr int maxNestingDepth = 200;
constexpr int maxVariableCount = 64;
constexpr int maxRunCount = 12;
constexpr int maxStepCount = 1'000'000;
constexpr int maxBasinSize = 4096;
constexpr int maxSweepRateCount = 100'000;
constexpr int maxMultiStartCount = 10'000;
constexpr int maxDataRowCount = 1'000'000;
constexpr std::int64_t maxFileBytes = 100'000'000;
constexpr std::int64_t maxTrajectoryBytes = 1'500'000'000; // total over all runs of a scene

} // namespace downhill::limit
