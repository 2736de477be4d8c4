#include "core/base/numberformat.h"
#include "core/numerics/bisection.h"
#include "core/numerics/grid.h"
#include "core/numerics/newton.h"
#include "core/numerics/roundnumbers.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

#include <numbers>

using namespace downhill;

namespace {

// Newton's method in one variable. With Merit::Value it divides by |f″|, so that each step descends.
NewtonState solveFormula(const QString &formula, double start, NewtonOptions options)
{
    options.shouldContinue = [](const NewtonState &state) { return state.gradient[0] != 0; };
    options.computeStep = [&](const NewtonState &state, const std::vector<double> &hessian) {
        const bool isDescent = options.merit == NewtonOptions::Merit::Value;
        const double step =
            -state.gradient[0] / (isDescent ? options.sign * std::abs(hessian[0]) : hessian[0]);
        return NewtonStep{.direction = {step}, .minDamping = 1e-3, .isSmall = std::abs(step) < 1e-7};
    };
    const ObjectivePtr objective = makeTestObjective(formula);
    const auto evaluator = objective->createEvaluator();
    return refineByNewton(*evaluator, Point{start}, evaluator->evaluateGradient(Point{start}), options);
}

} // namespace

class NumericsTest : public QObject
{
    Q_OBJECT

private slots:
    void undampedNewtonGivesHeronIterates()
    {
        // f′ = x² − 2, so the iterates from 1 are 3/2, 17/12, 577/408, …
        const NewtonState third = solveFormula("x^3/3 - 2x", 1, {.maxStepCount = 3});
        QCOMPARE(third.status, NewtonState::Status::IterationLimit);
        COMPARE_CLOSE(third.point[0], 577.0 / 408, 1e-15);
        const NewtonState last = solveFormula("x^3/3 - 2x", 1, {.maxStepCount = 20});
        QCOMPARE(std::pair(last.status, last.stepCount), std::pair(NewtonState::Status::SmallStep, 5));
        COMPARE_CLOSE(last.point[0], std::numbers::sqrt2, 1e-15);
        QCOMPARE(solveFormula("x^2", 3, {.maxStepCount = 20}).status, NewtonState::Status::Stopped);
        QCOMPARE(solveFormula("2x", 3, {.maxStepCount = 20}).status, NewtonState::Status::LineSearchFailed);
    }

    void backtrackingPreventsNewtonDivergence()
    {
        // The full step maps x to −x³. From 2 its length is 10, and a quarter of it reaches −1/2.
        const QString formula = "sqrt(1 + x^2)";
        COMPARE_CLOSE(solveFormula(formula, 2, {.maxStepCount = 2}).point[0], 512, 1e-12);
        const NewtonState damped = solveFormula(formula, 2, {1, NewtonOptions::Merit::GradientNorm});
        QCOMPARE(damped.damping, 0.25);
        COMPARE_CLOSE(damped.point[0], -0.5, 1e-12);
    }

    void meritFunctionSelectsStationaryPoint()
    {
        using enum NewtonOptions::Merit;
        COMPARE_CLOSE(solveFormula("cos x", 0.5, {50, GradientNorm}).point[0], 0, 1e-9);
        COMPARE_CLOSE(solveFormula("cos x", 0.5, {50, Value}).point[0], std::numbers::pi, 1e-9);
        COMPARE_CLOSE(solveFormula("cos x", 2.6, {50, Value, -1}).point[0], 0, 1e-9);
    }

    void bisectionYieldsBinaryDigits()
    {
        // √2 = 1.0110101…₂, and 10^(3/8) < e < 10^(1/2).
        QCOMPARE(bisectInterval({1, 2}, 5, [](double x) { return x * x < 2; }),
                 (Interval{45.0 / 32, 46.0 / 32}));
        const Interval bracket =
            bisectInterval({1, 1e4}, 5, [](double x) { return std::log(x) < 1; }, computeGeometricMean);
        COMPARE_CLOSE(bracket.low, std::pow(10, 0.375), 1e-14);
        COMPARE_CLOSE(bracket.high, std::sqrt(10), 1e-14);
    }

    void bisectionAdvancesBracketsInLockstep()
    {
        std::vector<Bracket<double>> brackets{{3, 4, std::sin(3), std::sin(4)},
                                              {7, 6, std::sin(7), std::sin(6)}};
        int callCount = 0;
        const auto evaluate = [&](PointView xs) {
            ++callCount;
            return Point{std::sin(xs[0]), std::sin(xs[1])};
        };
        bisectBrackets(brackets, 40, computeGeometricMean, evaluate, hasSignChangeInFirstHalf);
        QCOMPARE(callCount, 40);
        COMPARE_CLOSE(brackets[0].from, std::numbers::pi, 1e-12);
        COMPARE_CLOSE(brackets[1].to, 2 * std::numbers::pi, 1e-12);
    }

    void roundNumbersEqualDecimalLiterals()
    {
        const RoundNumberSeries &series = oneTwoFiveSeries;
        QCOMPARE((Point{series.at(-16), series.at(-1), series.at(0), series.at(4)}),
                 (Point{5e-6, 0.5, 1, 20}));
        QCOMPARE(std::pair(series.estimateIndex(0.9), series.estimateIndex(30)), std::pair(-1, 4));
        QCOMPARE((Point{series.roundUp(2), series.roundUp(2.1), series.roundUp(51)}), (Point{2, 5, 100}));
        for (int index = -60; index < 60; ++index) {
            QVERIFY(series.findAdjacent(series.at(index), 1) == series.at(index + 1));
            QVERIFY(series.findAdjacent(series.at(index), -1) == series.at(index - 1));
            QVERIFY(series.findAdjacent(1.01 * series.at(index), -1) == series.at(index));
        }
    }

    void roundingUsesLargestStepWithinTolerance()
    {
        QCOMPARE(std::pair(floorToPowerOfTen(999), floorToPowerOfTen(1000)), std::pair(100.0, 1000.0));
        for (const auto &[tolerance, expected] :
             {std::pair{400.0, 0.0}, {20, 300}, {1, 315}, {0.5, 314}, {0, 314.159}})
            QCOMPARE(roundWithinTolerance(314.159, tolerance), expected);
        QCOMPARE(snapToZero(Point{2, 3e-13, -1e-9}, 1e-9), (Point{2, 0, -1e-9}));
    }

    void gridsAreRegularlySpaced()
    {
        QCOMPARE(makeLinspace({-1, 1}, 5), (Point{-1, -0.5, 0, 0.5, 1}));
        QCOMPARE(makeLogspace({1, 1000}, 4), (Point{1, 10, 100, 1000}));
        QCOMPARE(makeLogspace({0.3, 7}, 1), Point{0.3});
        QCOMPARE(makeCellCenters({0, 4}, 2), (Point{1, 3}));
        QCOMPARE(makeMeshGrid(Point{1, 2}, Point{3, 4}), (Point{1, 2, 1, 2, 3, 3, 4, 4}));
    }

    void interpolationIsExactForBilinearFunction()
    {
        // 1 + 2x + 3y + 4xy at x = 0, 1, 2 and y = 0, 1.
        const Point values{1, 3, 5, 4, 10, 16};
        QCOMPARE(interpolateBilinear(&values[1], 3, 0.5, 0.25), 1 + 2 * 1.5 + 3 * 0.25 + 4 * 1.5 * 0.25);
    }
};

DOWNHILL_TEST(NumericsTest)
#include "numericstest.moc"
