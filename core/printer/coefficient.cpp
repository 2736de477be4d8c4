#include "core/printer/coefficient.h"

#include "core/base/numberformat.h"
#include "core/formula/functions.h"

#include <cmath>
#include <numbers>

namespace downhill::algebra {
namespace {

constexpr int maxDecimalDigitCount = 6;
// Above these limits, a rational multiple of a constant is unreadable, and may match by coincidence.
constexpr int maxMultipleDenominator = 100;
constexpr double maxMultipleNumerator = 1e4;

std::vector<KnownConstant> makeKnownConstants()
{
    using std::numbers::pi, std::numbers::e;
    std::vector<KnownConstant> constants{{pi, nullptr, pi, 1},
                                         {1 / pi, nullptr, pi, -1},
                                         {pi * pi, nullptr, pi, 2},
                                         {e, nullptr, e, 1},
                                         {1 / e, nullptr, e, -1},
                                         {1 / std::sqrt(pi), "sqrt", pi, -1},
                                         {1 / std::sqrt(2 * pi), "sqrt", 2 * pi, -1}};
    for (const double n : {2, 3, 5, 7, 10}) {
        constants.push_back({std::log(n), "ln", n, 1});
        constants.push_back({1 / std::log(n), "ln", n, -1});
        constants.push_back({std::sqrt(n), "sqrt", n, 1});
    }
    return constants;
}

} // namespace

Coefficient recognizeCoefficient(double magnitude, bool preferDecimals)
{
    static const std::vector<KnownConstant> knownConstants = makeKnownConstants();
    const double decimal = roundToSignificantDigits(magnitude, maxDecimalDigitCount);
    const auto ratio = findRationalApproximation(magnitude);
    const bool isShortDecimal = std::abs(decimal - magnitude) <= roundingTolerance * magnitude;
    if (isShortDecimal && (preferDecimals || !ratio))
        return {decimal};
    if (ratio)
        return {ratio->numerator, ratio->denominator};
    for (const KnownConstant &constant : knownConstants) {
        const auto multiple = findRationalApproximation(magnitude / constant.value, maxMultipleDenominator);
        if (multiple && multiple->numerator < maxMultipleNumerator)
            return {multiple->numerator, multiple->denominator, &constant};
    }
    return {magnitude};
}

} // namespace downhill::algebra
