#include "core/numerics/roundnumbers.h"

#include "core/base/numberformat.h"

#include <algorithm>
#include <cmath>

namespace downhill {

double floorToPowerOfTen(double value)
{
    return std::pow(10.0, std::floor(std::log10(value)));
}

double roundWithinTolerance(double value, double tolerance)
{
    if (!(tolerance > 0))
        return value;
    if (std::abs(value) <= tolerance)
        return 0;
    for (const double multiplier : {100, 50, 10, 5, 1}) {
        const double step = multiplier * floorToPowerOfTen(tolerance);
        if (const double rounded = std::round(value / step) * step; std::abs(rounded - value) <= tolerance)
            return rounded;
    }
    return value;
}

double RoundNumberSeries::at(int index) const
{
    const int count = int(mantissas.size());
    const int decade = int(std::floor(double(index) / count));
    return roundToSignificantDigits(mantissas[index - count * decade] * std::pow(10.0, decade), 2);
}

int RoundNumberSeries::estimateIndex(double value) const
{
    return int(std::floor(double(mantissas.size()) * std::log10(value)));
}

double RoundNumberSeries::findAdjacent(double value, int direction) const
{
    int index = estimateIndex(value) - direction * int(mantissas.size());
    while (direction * at(index) <= direction * value)
        index += direction;
    return at(index);
}

double RoundNumberSeries::roundUp(double value) const
{
    const double unit = floorToPowerOfTen(value);
    const auto mantissa = std::ranges::lower_bound(mantissas, value / unit);
    return unit * (mantissa == mantissas.end() ? 10 : *mantissa);
}

} // namespace downhill
