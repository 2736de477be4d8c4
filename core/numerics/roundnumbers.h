// Numbers with few significant digits, for ticks, contour levels and suggested values.
#pragma once

#include <vector>

namespace downhill {

double floorToPowerOfTen(double value);

// Returns a multiple of 5·10ᵏ or 10ᵏ within `tolerance` of `value`, for as large a step as possible.
double roundWithinTolerance(double value, double tolerance);

// The numbers m·10ᵏ for each mantissa m, in ascending order. Arguments must be positive and finite.
struct RoundNumberSeries
{
    std::vector<double> mantissas; // ascending from 1, below 10, with at most two digits

    // Index 0 is 1. The result equals the decimal literal, so that it prints exactly.
    double at(int index) const;
    // The index of `value`, rounded down, as if the mantissas were evenly spaced on a logarithmic scale.
    int estimateIndex(double value) const;
    // The nearest member strictly above `value` if `direction` is 1, or strictly below it if −1.
    double findAdjacent(double value, int direction) const;
    // The smallest member that is at least `value`, up to rounding error.
    double roundUp(double value) const;
};

inline const RoundNumberSeries oneTwoFiveSeries{{1, 2, 5}};

} // namespace downhill
