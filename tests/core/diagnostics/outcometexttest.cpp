#include "core/diagnostics/outcometext.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

using namespace downhill;

class OutcomeTextTest : public QObject
{
    Q_OBJECT

private slots:
    void headlineAgreesWithStepCount()
    {
        QCOMPARE(formatHeadline(*runFormula("x^2", {0}, {0.5})), "Minimum at the start");
        QCOMPARE(formatHeadline(*runFormula("x^2", {1}, {0.5})), "Minimum in 1 step");
        QCOMPARE(formatHeadline(*runFormula("x^2", {1}, {1e-6}, {2000})), "Unfinished after 2,000 steps");
    }

    void explanationStatesEvidence()
    {
        const auto explain = [](const char *formula, const Point &start, const RunOptions &options) {
            return formatExplanation(*runFormula(formula, start, options, {50}));
        };
        QCOMPARE(explain("x^2+9y^2", {-5, 2.5}, {.learningRate = 1, .method = "newton"}),
                 "Settles at (0, 0), a local minimum, where f = 0.");
        QCOMPARE(explain("(x-1000000.5)^2", {0}, {0.5}),
                 "Settles at 1000000.5, a local minimum, where f = 0.");
        QCOMPARE(explain("x^2+5x+6", {-6.5}, {1}),
                 "Bounces between −6.5 and 1.5 for ever. The curvature at the "
                 "minimum is 2, so only rates below 2/2 = 1 can settle there.");
        QCOMPARE(explain("-x^2-9y^2", {-5, 2.5}, {.learningRate = 0.2, .maximize = true}),
                 "It overshoots by more and more. The steepest curvature at the maximum is 18, so only rates "
                 "below 2/18 ≈ 0.111 can settle there.");
        QCOMPARE(explain("ln x", {1}, {1}),
                 "The step lands at 0, where f has no value. That would take the logarithm of 0.");
        QVERIFY(explain("x^2+5x+6", {-6.5}, {0.01}).endsWith("It needs roughly 740 more steps."));
    }

    void explanationStatesFitEvidence()
    {
        Run run = *runFormula("x^2", {1}, {0.5});
        run.evidence.fit = {.undefinedInput = 2001, .kinkStep = 0, .isIllConditioned = true};
        for (const char *expected : {"no value at x = 2001", "the loss has a corner", "badly conditioned"})
            VERIFY_CONTAINS(formatExplanation(run), expected);
    }

    void incompleteRunShowsItsStatus()
    {
        Run run = *runFormula("x^2", {1}, {0.5});
        run.status = RunStatus::Computing;
        QCOMPARE(formatHeadline(run), "Computing…");
        QCOMPARE(formatExplanation(run), "");
        run.status = RunStatus::Canceled;
        QCOMPARE(formatHeadline(run), "Stopped");
    }
};

DOWNHILL_TEST(OutcomeTextTest)
#include "outcometexttest.moc"
