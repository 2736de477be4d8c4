#include "core/base/random.h"

#include <sleef.h>

#include <cmath>

namespace downhill {
namespace {

// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t mixBits(std::uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

double toUnitInterval(std::uint64_t bits)
{
    return (double(bits >> 12) + 0.5) * 0x1p-52;
}

} // namespace

std::uint64_t randomBits(std::uint64_t seed, std::uint64_t counter1, std::uint64_t counter2)
{
    return mixBits(mixBits(mixBits(seed) ^ counter1) ^ counter2);
}

double randomUniform(std::uint64_t seed, std::uint64_t counter1, std::uint64_t counter2)
{
    return toUnitInterval(randomBits(seed, counter1, counter2));
}

double randomGaussian(std::uint64_t seed, std::uint64_t counter1, std::uint64_t counter2)
{
    // Box–Muller transform (1958). Unlike std::log and std::cos, SLEEF's "cinz" functions are bit-identical
    // across platforms.
    const std::uint64_t bits = randomBits(seed, counter1, counter2);
    const double radius = std::sqrt(-2 * Sleef_cinz_logd1_u35purec(toUnitInterval(bits)));
    return radius * Sleef_cinz_sincospid1_u35purec(2 * toUnitInterval(mixBits(bits))).y;
}

} // namespace downhill
