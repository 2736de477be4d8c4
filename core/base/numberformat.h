// Locale-independent number formatting.
#pragma once

#include "core/base/geometry.h"

#include <QString>

namespace downhill {

// Display text with `digits` significant digits and a Unicode minus sign: "3e−7", "∞", "undefined". Values
// below 1e7 keep all their integer digits.
QString formatNumber(double value, int digits = 4);

// Display text: "2.5" or "(1, −2)".
QString formatPoint(PointView point, int digits = 4);

// With thousands separators: "20,000".
QString formatCount(qint64 count);

// The shortest ASCII text that parses back to `value`: "0.3", "-3e-5", "inf", "nan".
QString formatRoundTrip(double value);

double roundToSignificantDigits(double value, int digits);

// Replaces each value of magnitude below `tolerance` with 0: (2, 3e-13) becomes (2, 0).
double snapToZero(double value, double tolerance);
Point snapToZero(PointView point, double tolerance);

} // namespace downhill
