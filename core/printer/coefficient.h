// Recognizes a floating-point value as a fraction, or as a rational multiple of a constant such as π or ln 2.
#pragma once

namespace downhill::algebra {

constexpr double roundingTolerance = 1e-15; // relative; a few units in the last place

// A symbolic constant to recover after the graph has folded it to a number.
struct KnownConstant
{
    double value;
    const char *function; // applied to `argument`; null for the identity
    double argument;
    int exponent;
};

// The positive value numerator/denominator, times `constant` if that is not null.
struct Coefficient
{
    double numerator = 1;
    int denominator = 1;
    const KnownConstant *constant = nullptr;
};

// `preferDecimals` selects 0.5 rather than 1/2 when both are exact.
Coefficient recognizeCoefficient(double magnitude, bool preferDecimals);

} // namespace downhill::algebra
