// SIMD elementary functions, accurate to a few ULPs. A lane's result is independent of the other lanes.
// Highway includes this file once per instruction set, hence the toggling include guard.
#if defined(DOWNHILL_SIMDMATH) == defined(HWY_TARGET_TOGGLE)
#ifdef DOWNHILL_SIMDMATH
#undef DOWNHILL_SIMDMATH
#else
#define DOWNHILL_SIMDMATH
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <limits>

HWY_BEFORE_NAMESPACE();
namespace downhill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr int width = int(hn::MaxLanes(tag));

HWY_INLINE Vector applyPerLane(auto function, Vector a, Vector b)
{
    std::array<double, width> aLanes{}, bLanes{};
    hn::StoreU(a, tag, aLanes.data());
    hn::StoreU(b, tag, bLanes.data());
    for (int i = 0; i < width; ++i)
        aLanes[i] = function(aLanes[i], bLanes[i]);
    return hn::LoadU(tag, aLanes.data());
}

// Only SLEEF's "finz" and "cinz" functions guarantee lane-independent results. They are declared here because
// sleef.h hides them unless the whole file is compiled for their instruction set.
#undef DOWNHILL_SLEEF
#if HWY_ARCH_X86 && HWY_COMPILER_CLANG && HWY_TARGET <= HWY_AVX2 // newer targets have lower values
// Unless the whole file is compiled for AVX, Clang passes wider vectors on the stack, whereas SLEEF reads
// them from registers. The 128-bit functions give the same bits.
#define DOWNHILL_SLEEF(name, ulps) Sleef_finz_##name##d2_##ulps##avx2128
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
#define DOWNHILL_SLEEF(name, ulps) Sleef_finz_##name##d8_##ulps##avx512f
#elif HWY_TARGET == HWY_AVX2
#define DOWNHILL_SLEEF(name, ulps) Sleef_finz_##name##d4_##ulps##avx2
#elif HWY_TARGET == HWY_SSE4
#define DOWNHILL_SLEEF(name, ulps) Sleef_cinz_##name##d2_##ulps##sse4
#endif

#undef DOWNHILL_FUNCTION
#ifdef DOWNHILL_SLEEF
using SleefVector = decltype(hn::Vec<hn::CappedTag<double, HWY_COMPILER_CLANG ? 2 : width>>::raw);

// Splits the arguments into SleefVector-sized parts and applies `function` to each.
HWY_INLINE Vector callSleef(auto function, auto... arguments)
{
    constexpr size_t partCount = width * sizeof(double) / sizeof(SleefVector);
    Vector result;
    for (size_t i = 0; i < partCount; ++i)
        reinterpret_cast<SleefVector *>(&result.raw)[i] =
            function(reinterpret_cast<SleefVector *>(&arguments.raw)[i]...);
    return result;
}

extern "C" SleefVector DOWNHILL_SLEEF(pow, u10)(SleefVector, SleefVector);
#define DOWNHILL_FUNCTION(function, name, ulps)                                                              \
    extern "C" SleefVector DOWNHILL_SLEEF(name, ulps)(SleefVector);                                          \
    HWY_INLINE Vector function(Vector a)                                                                     \
    {                                                                                                        \
        return callSleef(DOWNHILL_SLEEF(name, ulps), a);                                                     \
    }

HWY_INLINE Vector fallbackPow(Vector a, Vector b)
{
    return callSleef(DOWNHILL_SLEEF(pow, u10), a, b);
}
#else
#define DOWNHILL_FUNCTION(function, name, ulps)                                                              \
    HWY_INLINE Vector function(Vector a)                                                                     \
    {                                                                                                        \
        return applyPerLane([](double x, double) { return std::name(x); }, a, a);                            \
    }

HWY_INLINE Vector fallbackPow(Vector a, Vector b)
{
    return applyPerLane([](double x, double y) { return std::pow(x, y); }, a, b);
}
#endif

// SLEEF's sinh, cosh, their inverses and log1p overflow prematurely, so those operations use evaluateOp().
DOWNHILL_FUNCTION(fallbackExp, exp, u10)
DOWNHILL_FUNCTION(fallbackSin, sin, u35)
DOWNHILL_FUNCTION(fallbackCos, cos, u35)
DOWNHILL_FUNCTION(simdLog, log, u10)
DOWNHILL_FUNCTION(simdLog1p, log1p, u10)
DOWNHILL_FUNCTION(simdCbrt, cbrt, u10)
DOWNHILL_FUNCTION(simdTan, tan, u35)
DOWNHILL_FUNCTION(simdAsin, asin, u35)
DOWNHILL_FUNCTION(simdAcos, acos, u35)
DOWNHILL_FUNCTION(simdAtan, atan, u35)
DOWNHILL_FUNCTION(simdTanh, tanh, u35)

// exp, sin and cos dominate the cost of most objectives. For |a| ≤ `limit` they use an inline
// `approximation`, which is over twice as fast as Highway's or SLEEF's and lets sin and cos share most of the
// computation. Other lanes use `fallback`.
template <Vector (*fallback)(Vector)>
HWY_INLINE Vector applyFallback(double limit, Vector a, Vector approximation)
{
    const auto isInRange = hn::Abs(a) <= hn::Set(tag, limit);
    return HWY_LIKELY(hn::AllTrue(tag, isInRange)) ? approximation
                                                   : hn::IfThenElse(isInRange, approximation, fallback(a));
}

// Second-order Horner scheme: the odd and even terms form two independent dependency chains. `coefficients`
// are in order of increasing degree.
template <size_t count>
HWY_INLINE Vector evaluatePolynomial(Vector x, const std::array<double, count> &coefficients)
{
    static_assert(count % 2 == 0);
    const Vector square = x * x;
    Vector odd = hn::Set(tag, coefficients[count - 1]);
    Vector even = hn::Set(tag, coefficients[count - 2]);
    HWY_UNROLL(8)
    for (size_t i = count - 2; i > 0; i -= 2) {
        odd = hn::MulAdd(odd, square, hn::Set(tag, coefficients[i - 1]));
        even = hn::MulAdd(even, square, hn::Set(tag, coefficients[i - 2]));
    }
    return hn::MulAdd(odd, x, even);
}

constexpr hn::RebindToUnsigned<Tag> bitsTag;

// a = quotient × modulus + remainder, with |remainder| ≤ modulus/2.
struct ReducedArgument
{
    hn::Vec<decltype(bitsTag)> quotient; // in the low bits
    Vector remainder;
};

// Cody–Waite argument reduction (1980). `modulus` is an unevaluated sum whose leading terms have 42
// significant bits, so their multiples up to 2¹¹ are exact.
template <size_t count>
HWY_INLINE ReducedArgument reduceArgument(Vector a, const std::array<double, count> &modulus)
{
    const Vector roundingBias = hn::Set(tag, 0x1.8p52); // doubles of this magnitude are integers
    const Vector shifted = hn::MulAdd(a, hn::Set(tag, 1 / modulus[0]), roundingBias);
    HWY_UNROLL(4)
    for (size_t i = 0; i < count; ++i)
        a = hn::NegMulAdd(shifted - roundingBias, hn::Set(tag, modulus[i]), a);
    return {hn::BitCast(bitsTag, shifted), a};
}

// The polynomials here and below interpolate at the Chebyshev nodes of the reduced range.
HWY_INLINE Vector simdExp(Vector a)
{
    // NOLINTNEXTLINE(modernize-use-std-numbers): the leading term is deliberately truncated
    constexpr std::array ln2{0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
    constexpr std::array coefficients{// (eʳ − 1 − r)/r²
                                      0.5000000000000001,     0.16666666666666669,    0.04166666666662413,
                                      0.008333333333330062,   0.0013888888917213717,  0.00019841269863053618,
                                      2.4801521295954376e-05, 2.7557268459997064e-06, 2.7620088445409746e-07,
                                      2.510038549551032e-08};
    constexpr double limit = 700; // up to here, the result is a normal number
    const auto [exponent, r] = reduceArgument(a, ln2);
    const Vector significand = hn::Set(tag, 1.0) + hn::MulAdd(r * r, evaluatePolynomial(r, coefficients), r);
    return applyFallback<fallbackExp>(
        limit, a, hn::BitCast(tag, hn::BitCast(bitsTag, significand) + hn::ShiftLeft<52>(exponent)));
}

struct SinCos
{
    Vector sine;
    Vector cosine;
};

HWY_INLINE SinCos computeSinCos(Vector a)
{
    constexpr std::array halfPi{0x1.921fb544428p+0, 0x1.4611a62633p-42, 0x1.45c06e0e68948p-86};
    constexpr std::array sineCoefficients{// (sin r − r)/r³, in r²
                                          -0.16666666666666666,    0.008333333333330946,
                                          -0.0001984126983675497,  2.755731610068303e-06,
                                          -2.5051131455427946e-08, 1.591810123027412e-10};
    constexpr std::array cosineCoefficients{// (cos r − 1 + r²/2)/r⁴, in r²
                                            0.041666666666666664,   -0.0013888888888887395,
                                            2.4801587298763433e-05, -2.7557317270560326e-07,
                                            2.0876146024689747e-09, -1.1382614868556325e-11};
    constexpr double limit = 1000; // up to here, the argument reduction is exact
    const auto [quadrant, r] = reduceArgument(a, halfPi);
    const Vector square = r * r;
    const Vector sine = hn::MulAdd(r * square, evaluatePolynomial(square, sineCoefficients), r);
    const Vector cosine = hn::MulAdd(
        square, hn::MulAdd(square, evaluatePolynomial(square, cosineCoefficients), hn::Set(tag, -0.5)),
        hn::Set(tag, 1.0));

    // Adding π/2 maps (sin, cos) to (cos, −sin); adding π negates both.
    const auto isOdd = hn::RebindMask(tag, hn::TestBit(quadrant, hn::Set(bitsTag, 1)));
    const Vector sign = hn::And(hn::BitCast(tag, hn::ShiftLeft<62>(quadrant)), hn::SignBit(tag));
    return {
        applyFallback<fallbackSin>(limit, a, hn::Xor(hn::IfThenElse(isOdd, cosine, sine), sign)),
        applyFallback<fallbackCos>(limit, a, hn::Xor(hn::IfThenElse(isOdd, hn::Neg(sine), cosine), sign))};
}

HWY_INLINE Vector propagateNan(Vector a, Vector b, Vector result)
{
    return hn::IfThenElse(hn::And(a == a, b == b), result,
                          hn::Set(tag, std::numeric_limits<double>::quiet_NaN()));
}

// For 0 < a < 1, a^b ≤ e^(−b(1 − a)). This bound skips pow once Adam's β^n has underflowed.
HWY_INLINE Vector simdPow(Vector a, Vector b)
{
    const Vector zero = hn::Zero(tag);
    const Vector underflowExponent = hn::Set(tag, 750.0); // e⁻⁷⁵⁰ rounds to 0
    const auto underflows =
        hn::And(hn::And(a > zero, b > zero), b * (hn::Set(tag, 1.0) - a) > underflowExponent);
    return hn::AllTrue(tag, underflows) ? zero : propagateNan(a, b, fallbackPow(a, b));
}

HWY_INLINE Vector simdSigmoid(Vector a)
{
    const Vector one = hn::Set(tag, 1.0);
    return one / (one + simdExp(hn::Neg(a)));
}

// The argument of log1p is in [0, 1], where SLEEF's implementation is accurate.
HWY_INLINE Vector simdSoftplus(Vector a)
{
    return hn::IfThenElseZero(a > hn::Zero(tag), a) + simdLog1p(simdExp(hn::Neg(hn::Abs(a))));
}

} // namespace downhill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
