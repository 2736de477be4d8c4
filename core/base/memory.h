// Allocation of large arrays.
#pragma once

#include <vector>

namespace downhill {

// Like `values.reserve(count)`, but requests transparent huge pages on Linux. With normal pages, first-touch
// page faults take a quarter of the time of a million-step run.
void reserveHugePages(std::vector<double> &values, std::size_t count);

} // namespace downhill
