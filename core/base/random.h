// Counter-based random numbers: pure functions of a seed and two counters, bit-identical on every platform.
// The standard library's distributions are implementation-defined, and a stateful generator would make
// results depend on evaluation order.
#pragma once

#include <cstdint>

namespace downhill {

std::uint64_t randomBits(std::uint64_t seed, std::uint64_t counter1, std::uint64_t counter2);
double randomUniform(std::uint64_t seed, std::uint64_t counter1, std::uint64_t counter2); // in (0, 1)
double randomGaussian(std::uint64_t seed, std::uint64_t counter1, std::uint64_t counter2);

} // namespace downhill
