#include "core/termination/asymptotics.h"
#include "core/termination/evidence.h"
#include "tests/support/testing.h"

using namespace downhill;

namespace classification {

// A probe with fixed results, which counts the measurements requested of it.
struct StubProbe : TrendProbe
{
    bool isUnbounded = false;
    bool isUnstable = false;
    NoiseMeasurements noise;
    int callCount = 0;

    template <typename Result>
    Result recordCall(Result result)
    {
        ++callCount;
        return result;
    }
    bool isUnboundedAlongDrift() override { return recordCall(isUnbounded); }
    bool isRateUnstable() override { return recordCall(isUnstable); }
    NoiseMeasurements measureNoise() override { return recordCall(noise); }
};

// Three windows of the iterates (−factor)ⁿ on f = x², of which the last has `stepCount` steps.
TrendMeasurements makeAlternatingTrend(double factor, int stepCount, bool isFinalWindow)
{
    const auto makeWindow = [&](int count) { // of the steps from `count` to 2 · `count`
        const double first = std::pow(factor, count);
        const double last = first * first;
        return WindowSummary{.stepCount = count,
                             .maxStepLength = 2 * std::max(first, last),
                             .peakPosition = factor > 1 ? 0.99 : 0,
                             .pathLength = factor == 1 ? 2 * count : 2 * (last - first) / std::log(factor),
                             .displacement = std::abs(last - first),
                             .diameter = 2 * std::max(first, last),
                             .minValue = std::pow(std::min(first, last), 2),
                             .squaredGradientSum = 4.0 * count};
    };
    return {makeWindow(stepCount), makeWindow(stepCount / 2), makeWindow(stepCount / 4), isFinalWindow, 2, 1};
}

} // namespace classification

using namespace classification;

#define COMPARE_TERMINATION(actual, expectedKind, expectedReason)                                            \
    do {                                                                                                     \
        const Termination termination = std::optional(actual).value();                                       \
        QCOMPARE(termination.kind, OutcomeKind::expectedKind);                                               \
        QCOMPARE(termination.reason, TerminationReason::expectedReason);                                     \
    } while (false)

class ClassificationTest : public QObject
{
    Q_OBJECT

    const RunTraits m_traits{.maxSteps = 200, .tolerance = 1e-6};

private slots:
    void classifiesNonFiniteValues()
    {
        const auto classify = [&](const FailureMeasurements &measured) {
            return classifyFailure(measured, m_traits);
        };
        COMPARE_TERMINATION(classify({.stepIndex = 5, .value = 1}), Kink, NonDifferentiable);
        COMPARE_TERMINATION(classify({.stepIndex = 5, .value = -1e200}), Diverged, Overflow);
        COMPARE_TERMINATION(classify({.stepIndex = 5, .value = NAN}), Undefined, OutsideDomain);
        COMPARE_TERMINATION(classify({.stepIndex = 5, .pointNorm = 1e200, .value = NAN}), Diverged, Overflow);
        COMPARE_TERMINATION(classify({.stepIndex = 5, .value = INFINITY, .isOverflow = false}), Undefined,
                            OutsideDomain);
        COMPARE_TERMINATION(classify({.stepIndex = 0, .value = INFINITY}), Undefined, Overflow);
    }

    void undefinedUpdateEndsAtPreviousStep()
    {
        FailureMeasurements measured{
            .stepIndex = 5, .isPointFinite = false, .hasNanCoordinate = true, .gradientNorm = 1};
        COMPARE_TERMINATION(classifyFailure(measured, m_traits), Stalled, UndefinedUpdate);
        QCOMPARE(classifyFailure(measured, m_traits).stepCount, 4);
        measured.gradientNorm = 0;
        QCOMPARE(classifyFailure(measured, m_traits).reason, TerminationReason::Converged);
        measured.gradientNorm = 1e200;
        COMPARE_TERMINATION(classifyFailure(measured, m_traits), Diverged, Overflow);
    }

    void searchFailureIsDivergenceOnlyAfterUphillJump()
    {
        FailureMeasurements measured{
            .searchStatus = SearchStatus::SingularHessian, .pointNorm = 1e4, .gradientNorm = 1};
        COMPARE_TERMINATION(classifyFailure(measured, m_traits), Stalled, SingularHessian);
        measured.value = 1;
        COMPARE_TERMINATION(classifyFailure(measured, m_traits), Diverged, Divergence);
        measured.previousPointNorm = 100;
        COMPARE_TERMINATION(classifyFailure(measured, m_traits), Stalled, SingularHessian);
        measured.searchStatus = SearchStatus::Unbounded;
        COMPARE_TERMINATION(classifyFailure(measured, m_traits), Unbounded, UnboundedDescent);
    }

    void extendsOnlyUnclearRunsAtStepLimit()
    {
        const auto classify = [&](const StepLimitMeasurements &measured) {
            return classifyAtStepLimit(measured, m_traits);
        };
        QCOMPARE(classify({}).value().reason, TerminationReason::Converged);
        COMPARE_TERMINATION(classify({.squaredGradientNorm = 1, .isRateDecayed = true}), Stalled,
                            RateDecayed);
        COMPARE_TERMINATION(classify({.squaredGradientNorm = 1, .isStagnant = true}), Stalled, StepUnderflow);
        const StepLimitMeasurements improving{
            .squaredStepLength = 1, .stepAlignment = 1, .wasImproving = true};
        COMPARE_TERMINATION(classify(improving), Unfinished, Improving);
        QVERIFY(!classifyAtStepLimit(improving, {.maxSteps = 200, .isStochastic = true}));
        QVERIFY(!classify({.squaredStepLength = 1, .stepAlignment = -1, .wasImproving = true}));
    }

    void classifiesOscillationWithoutProbing()
    {
        StubProbe probe;
        const auto classify = [&](double factor, int stepCount, bool isFinalWindow) {
            return classifyTrend(makeAlternatingTrend(factor, stepCount, isFinalWindow), m_traits, probe);
        };
        COMPARE_TERMINATION(classify(1, 64, false), Oscillating, PeriodicOrbit);
        COMPARE_TERMINATION(classify(0.98, 64, false), Unfinished, DampedOscillation);
        QVERIFY(!classify(0.999999, 64, false));
        QVERIFY(!classify(1.000001, 64, false));
        COMPARE_TERMINATION(classify(1.000001, finalWindowLength, true), Diverged, Divergence);
        QCOMPARE(probe.callCount, 0);
        COMPARE_TERMINATION(classify(0.999999, finalWindowLength, true), Unfinished, DampedOscillation);
    }

    void slowingGrowthIsLimitCycle()
    {
        StubProbe probe;
        TrendMeasurements trend = makeAlternatingTrend(1.000001, finalWindowLength, true);
        trend.secondPrevious.maxStepLength /= 2;
        COMPARE_TERMINATION(classifyTrend(trend, m_traits, probe), Oscillating, AperiodicOscillation);
    }

    void rapidGrowthIsUnboundedIfRayDescends()
    {
        StubProbe probe;
        const TrendMeasurements trend = makeAlternatingTrend(1.5, 64, false);
        COMPARE_TERMINATION(classifyTrend(trend, m_traits, probe), Diverged, Divergence);
        probe.isUnbounded = true;
        COMPARE_TERMINATION(classifyTrend(trend, m_traits, probe), Unbounded, UnboundedDescent);
    }

    void noiseFloorRequiresUnbiasedGradientsAndStableRate()
    {
        StubProbe probe;
        const RunTraits traits{.maxSteps = 200, .hasLinearUpdate = true, .isStochastic = true};
        const TrendMeasurements trend = makeAlternatingTrend(1, finalWindowLength, true);
        COMPARE_TERMINATION(classifyTrend(trend, traits, probe), Hovering, NoiseFloor);
        QVERIFY(!classifyTrend(makeAlternatingTrend(1, 64, false), traits, probe));
        for (const NoiseMeasurements &noise : {NoiseMeasurements{2, 0, 0}, {0, 2, 0}, {0, 0, 3}}) {
            probe.noise = noise;
            COMPARE_TERMINATION(classifyTrend(trend, traits, probe), Unfinished, Improving);
        }
        probe.isUnstable = true;
        COMPARE_TERMINATION(classifyTrend(trend, traits, probe), Oscillating, PeriodicOrbit);
    }

    void identifiesCauseOfSlowConvergence()
    {
        // Gradient descent, on a quadratic with curvatures 1 and 1 / `conditionNumber`.
        const auto classify = [&](double rate, double conditionNumber) {
            using Measured = ConvergenceRateMeasurements;
            return classifySlowConvergence({rate, 1, conditionNumber, 2.0, std::abs(1 - rate),
                                            std::abs(1 - rate / conditionNumber),
                                            std::abs(1 - Measured::rateDecrease * rate),
                                            std::abs(1 - Measured::rateIncrease * rate / conditionNumber)},
                                           m_traits);
        };
        QCOMPARE(classify(2, 1), ConvergenceObstacle::UnstableRate);
        QCOMPARE(classify(1.99, 1), ConvergenceObstacle::RateNearLimit);
        QCOMPARE(classify(1.9, 1000), ConvergenceObstacle::IllConditioning);
        QCOMPARE(classify(0.01, 1000), ConvergenceObstacle::SmallRate);
        QCOMPARE(classify(1.2, 1), ConvergenceObstacle::Unknown);
    }
};

DOWNHILL_TEST(ClassificationTest)
#include "classificationtest.moc"
