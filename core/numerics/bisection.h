// Bisection, of one interval or of many brackets in lockstep.
#pragma once

#include "core/base/geometry.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace downhill {

// Two points on opposite sides of a feature of a function, such as a zero or a jump, and its values there.
template <typename Position>
struct Bracket
{
    Position from, to;
    double fromValue = 0, toValue = 0;
};

// Selects the half in which the function changes between positive and non-positive.
inline constexpr auto hasSignChangeInFirstHalf = [](const auto &bracket, double midpointValue) {
    return (midpointValue > 0) != (bracket.fromValue > 0);
};

// Halves each bracket `iterationCount` times. `evaluate` maps a vector of midpoints to their values, so that
// it can be vectorized, and `keepFirstHalf(bracket, midpointValue)` selects the half.
template <typename BracketType>
void bisectBrackets(std::vector<BracketType> &brackets, int iterationCount, auto computeMidpoint,
                    auto evaluate, auto keepFirstHalf)
{
    std::vector<decltype(BracketType::from)> midpoints(brackets.size());
    for (int iteration = 0; iteration < iterationCount; ++iteration) {
        for (auto [bracket, midpoint] : std::views::zip(brackets, midpoints))
            midpoint = computeMidpoint(bracket.from, bracket.to);
        const auto values = evaluate(midpoints);
        for (auto [bracket, midpoint, value] : std::views::zip(brackets, midpoints, values)) {
            const bool isFirstHalf = keepFirstHalf(bracket, value);
            (isFirstHalf ? bracket.to : bracket.from) = midpoint;
            (isFirstHalf ? bracket.toValue : bracket.fromValue) = value;
        }
    }
}

inline double computeArithmeticMean(double a, double b)
{
    return std::midpoint(a, b);
}

// The midpoint on a logarithmic scale. Unlike √(ab), it does not overflow for large `a` and `b`.
inline double computeGeometricMean(double a, double b)
{
    return a * std::sqrt(b / a);
}

// Narrows `interval` around a point where `predicate`, which holds at its low end only, becomes false.
Interval bisectInterval(Interval interval, int iterationCount, auto predicate,
                        double (*computeMidpoint)(double, double) = computeArithmeticMean)
{
    std::vector<Bracket<double>> brackets{{interval.low, interval.high, 1, 0}};
    const auto evaluate = [&](PointView midpoints) { return Point{double(predicate(midpoints[0]))}; };
    bisectBrackets(brackets, iterationCount, computeMidpoint, evaluate, hasSignChangeInFirstHalf);
    return {brackets[0].from, brackets[0].to};
}

} // namespace downhill
