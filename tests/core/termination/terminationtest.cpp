#include "core/diagnostics/outcometext.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

using namespace downhill;

namespace {

using enum OutcomeKind;
using Reason = TerminationReason;
using Obstacle = ConvergenceObstacle;
using RunPredicate = std::function<bool(const Run &)>;

struct OutcomeCase
{
    const char *formula;
    Point start;
    RunOptions options;
    int maxSteps;
    OutcomeKind expectedKind;
    RunPredicate hasExpectedEvidence;
    int expectedPeriod = 0;
};

RunPredicate hasReason(Reason reason)
{
    return [=](const Run &run) { return run.outcome.reason == reason; };
}

RunPredicate hasObstacle(Obstacle obstacle)
{
    return [=](const Run &run) { return run.evidence.obstacle == obstacle; };
}

RunPredicate hasRateLimit(double limit, Obstacle obstacle = Obstacle::UnstableRate)
{
    return [=](const Run &run) {
        return run.evidence.obstacle == obstacle &&
               isClose(run.outcome.maxStableRate.value_or(run.evidence.localMaxStableRate), limit, 1e-6);
    };
}

RunPredicate hasStationaryPoint(const Point &point, double value)
{
    return [=](const Run &run) {
        const StationaryPoint &reached = run.evidence.stationaryPoint.value();
        return distance(reached.point, point) < 1e-3 && isClose(reached.value, value, 1e-12);
    };
}

RunPredicate hasDomainError(Op op, double operand)
{
    return [=](const Run &run) {
        return run.evidence.nonFiniteOp.value().op == op && run.evidence.nonFiniteOp->firstOperand == operand;
    };
}

const auto isDegenerate = [](const Run &run) { return run.evidence.stationaryPoint.value().isDegenerate; };
const auto isNonIsolated = [](const Run &run) { return run.evidence.stationaryPoint.value().isNonIsolated; };
const auto isNonsmoothOptimum = [](const Run &run) { return run.evidence.isNonsmoothOptimum; };

RunOptions makeMethodOptions(const char *method, double rate)
{
    return {.learningRate = rate, .method = method};
}

// The expected outcomes are derived analytically: on a quadratic with second derivative c, each step
// multiplies the distance to the minimum by 1 − rate × c.
std::vector<OutcomeCase> makeTerminatedCases()
{
    const auto exitsDomainAtZero = [](const Run &run) { return run.evidence.domainBoundary == Point{0}; };
    return {
        {"x^2-4x", {0}, {0.1}, 200, Minimum, hasStationaryPoint({2}, -4)},
        {"x^2+9y^2", {-5, 2.5}, {0.08}, 200, Minimum, hasStationaryPoint({0, 0}, 0)},
        {"x^4", {1}, {0.1}, 50'000, Minimum, isDegenerate},
        {"x^4", {0}, {0.1}, 10, Minimum},
        {"x^6", {0.5}, {1}, 100'000, Minimum},
        {"-x^4", {0}, {0.1}, 10, Maximum},
        {"x^3", {0.5}, {0.1}, 20'000, Saddle, isDegenerate},
        {"x^3", {0}, {0.1}, 10, Saddle},
        {"x^5", {0.5}, {1}, 100'000, Saddle},
        {"1e9 + (x-1000)^3", {1000.5}, {0.1}, 20'000, Saddle},
        {"1e12 + (x-1e6)^4", {1e6 + 1}, {0.1}, 50'000, Minimum, hasStationaryPoint({1e6}, 1e12)},
        {"x^4-4x^3+6x^2-4x+1", {2}, {0.1}, 50'000, Minimum},
        {"x^3-3x^2+3x-1", {1.5}, {0.1}, 20'000, Saddle},
        {"x^3-30x^2+300x", {10.5}, {0.1}, 20'000, Saddle},
        {"x^4-40x^3+600x^2-4000x", {10.5}, {0.1}, 50'000, Minimum},
        {"x - sin x", {1}, {1}, 20'000, Saddle},
        {"(x-1e12)^2", {0}, {0.1}, 1000, Minimum},
        {"x^2-y^2", {1.5, 0}, {0.25}, 200, Saddle},
        {"x^2+y^3", {1, 0.5}, {0.1}, 20'000, Saddle},
        {"x^2+y^4", {1, 1}, {0.1}, 50'000, Minimum},
        {"x^2-y^4", {1, 0}, {0.1}, 200, Saddle},
        {"x^4+y^4", {1, -0.5}, {0.1}, 50'000, Minimum},
        {"x^3-3x y^2", {0, 0}, {0.1}, 10, Saddle},
        {"(y-x^2)(y-2x^2)", {0, 0}, {0.1}, 10, Saddle},
        {"x y z", {0, 0, 0}, {0.1}, 10, Saddle},
        {"x^2 y^2", {1, 0.5}, {0.1}, 2000, Minimum},
        {"(x+y)^2", {1, 2}, {0.1}, 200, Minimum, isNonIsolated},
        {"(x+2y-1000)^2 + 1e8", {1, 2}, {0.05}, 200, Minimum, isNonIsolated},
        {"(x+y)^4", {0.3, 0.2}, {0.1}, 50'000, Minimum},
        {"(x^2+y^2-1)^2", {1.3, 0.4}, {0.05}, 200, Minimum, isNonIsolated},
        {"(x y - 1)^2", {2, 1}, {0.05}, 200, Minimum, isNonIsolated},
        {"(y - sin x)^2", {2, 0}, {0.2}, 200, Minimum, isNonIsolated},
        {"f(x,y) = x^2", {1, 1}, {0.2}, 200, Minimum, isNonIsolated},
        {"(x+y+z)^2", {1, 2, 4}, {0.1}, 200, Minimum, isNonIsolated},
        {"max(0, x)^2", {1}, {0.2}, 200, Minimum},
        {"x^2 + 1e-10 y^2", {1, 0.01}, {0.2}, 200, Minimum},
        {"cos x", {0}, {0.1}, 200, Maximum, [](const Run &run) { return run.lastStep() == 0; }},
        {"-x^2-y^2", {0, 0}, {0.1}, 200, Maximum},
        {"-exp(-x^2)", {6}, {0.1}, 200, Plateau, std::not_fn(isNonIsolated)},
        {"-exp(-x^2)", {27.2}, {0.1}, 200, Plateau},
        {"-exp(-x^2)", {40}, {0.1}, 200, Plateau},
        {"-exp(-x^2-y^2)", {4, 4}, {0.1}, 200, Plateau},
        {"1e-12 x^2", {1}, {0.1}, 200, Plateau},
        {"x^2 + 1e-8 y", {1, 1}, {0.2}, 200, Plateau},
        {"x^3 + 1e-9 x", {0.5}, {0.1}, 20'000, Plateau},
        {"x^2 + exp(-y)", {1, 60}, {0.2}, 200, Plateau},
        {"(x - 3 + exp(-y))^2 + exp(-y)", {1, 40}, {0.2}, 200, Plateau},
        {"x^2 + 2x y + y^2 - 2x - 2y", {0.7, 1.9}, {0.1}, 200, Minimum, isNonIsolated},
        {"tanh x", {-10}, {0.1}, 200, Plateau},
        {"exp(x)", {-20}, {0.1}, 200, Plateau},
        {"5", {1}, {0.1}, 200, Plateau, isNonIsolated},
        {"floor x", {1.5}, {0.1}, 200, Plateau, isNonIsolated},
        {"max(0, x)", {1}, {0.3}, 200, Plateau, isNonIsolated},
        {"abs(x) <= 1 ? x^2/2 : abs(x) - 1/2", {3}, {0.5}, 200, Minimum},
        {"abs(x)", {1}, {0.25}, 200, Kink, isNonsmoothOptimum},
        {"-abs(x)", {0}, {0.25}, 200, Kink, std::not_fn(isNonsmoothOptimum)},
        {"abs(x) + 2x", {3}, {0.25}, 200, Kink, std::not_fn(isNonsmoothOptimum)},
        {"100abs(x - 1.3y) + (x+y)/100", {0, 0}, {0.25}, 200, Kink, std::not_fn(isNonsmoothOptimum)},
        {"sqrt(x^2+y^2)", {0, 0}, {0.25}, 200, Kink, isNonsmoothOptimum},
        {"ln x", {1}, {0.3}, 200, Undefined, exitsDomainAtZero},
        {"sqrt x", {-1}, {0.1}, 200, Undefined, hasDomainError(Op::Sqrt, -1)},
        {"1/x", {0}, {0.1}, 200, Undefined, hasDomainError(Op::Divide, 1)},
        {"ln x", {1}, {1}, 200, Undefined, hasDomainError(Op::Log, 0)},
        {"exp(x^2)", {30}, {1}, 200, Undefined, hasReason(Reason::Overflow)},
    };
}

std::vector<OutcomeCase> makeUnconvergedCases()
{
    const auto needs737MoreSteps = [](const Run &run) {
        return isClose(run.evidence.remainingStepCount.value(), 737, 0.01);
    };
    const auto convergesAtStep72 = [](const Run &run) {
        return run.evidence.isDampedOscillation && run.evidence.convergenceStep == 72;
    };
    return {
        {"x^2+5x+6", {-6.5}, {1}, 50, Oscillating, hasRateLimit(1), 2},
        {"1e15 + (x-1e6)^2", {1e6 + 4}, {1}, 3, Oscillating, {}, 2},
        {"x^2+9y^2", {-5, 2.5}, {1.0 / 9}, 200, Oscillating, {}, 2},
        {"abs(x)", {1.125}, {0.25}, 200, Oscillating, hasObstacle(Obstacle::KinkCrossing), 2},
        {"abs(x)+y^2", {1.1, 1}, {0.25}, 200, Oscillating, hasObstacle(Obstacle::KinkCrossing), 2},
        {"abs(x)^1.5", {1}, {0.1}, 200, Oscillating, {}, 2},
        {"-cos x", {0.01}, {2.02}, 100, Oscillating},
        {"sqrt(1+x^2)", {5}, {2.1}, 1000, Oscillating, hasRateLimit(2), 2},
        {"x^4", {1}, {0.5}, 50, Oscillating, {}, 2},
        {"(x^2 cos x - x)/10", {6}, {1.5}, 500, Oscillating},
        // The logistic map with r = 1 + rate: period 4 at 3.5, period 3 at 3.835, chaos at 3.9.
        {"x^3/3 - x^2/2", {0.5}, {2.5}, 500, Oscillating, {}, 4},
        {"x^3/3 - x^2/2", {0.5}, {2.835}, 2000, Oscillating, {}, 3},
        {"x^3/3 - x^2/2", {0.5}, {2.9}, 500, Oscillating, [](const Run &run) { return !run.outcome.period; }},
        {"sqrt(abs(x))", {1}, {0.20394}, 200, Oscillating},
        {"x^2+1/x^2", {2}, {0.66924}, 10'000, Oscillating},
        {"x^2+5x+6", {-6.5}, {1.1}, 50, Diverged, hasRateLimit(1)},
        {"x^2", {1}, {1.1}, 1, Diverged},
        {"x^2", {1}, {1.001}, 50, Diverged},
        {"x^2", {1}, {1.000001}, 200, Diverged},
        {"1e12 + (x-1e6)^2", {1e6 + 1}, {1.01}, 200, Diverged},
        {"x^2", {1}, {10}, 2000, Diverged, hasReason(Reason::Overflow)},
        {"x^2+9y^2", {-5, 2.5}, {0.112}, 200, Diverged, hasRateLimit(2.0 / 18)},
        {"x^4", {3}, {1}, 200, Diverged, hasRateLimit(2.0 / 108, Obstacle::LocallyUnstableRate)},
        {"x^4-x^2", {3}, {1}, 200, Diverged},
        {"x sin x", {2.5}, {5.3546}, 200, Diverged},
        {"cosh x", {3}, {1}, 200, Diverged},
        {"exp(x^2)", {2}, {1}, 200, Diverged},
        {"(1-x)^2+100(y-x^2)^2", {-1.2, 1}, {0.01}, 200, Diverged},
        {"x", {0}, {0.1}, 200, Unbounded},
        {"-x^2", {0.1}, {0.1}, 10, Unbounded},
        {"-x^2", {0.1}, {1}, 2000, Unbounded},
        {"x^3", {-0.5}, {0.1}, 200, Unbounded},
        {"x^3-3x", {-2}, {0.1}, 200, Unbounded},
        {"-exp(x)", {0}, {0.5}, 200, Unbounded},
        {"-ln x", {1}, {0.1}, 200, Unbounded},
        {"1/x", {1}, {0.1}, 200, Unbounded},
        {"exp(x)", {0}, {0.1}, 200, Unbounded},
        {"x + 0.9 sin x", {0}, {0.1}, 200, Unbounded},
        {"-abs(x)", {1}, {0.1}, 200, Unbounded},
        {"x + y^2", {0, 1}, {0.1}, 200, Unbounded},
        {"x + y + (x-y)^2", {0, 1}, {0.1}, 200, Unbounded},
        {"x + abs(y)", {0, 1.03}, {0.1}, 200, Unbounded},
        {"x^2-y^2", {1.5, 0.01}, {0.25}, 200, Unbounded},
        {"x y", {1, 0.5}, {0.1}, 200, Unbounded},
        {"x^2+5x+6", {-6.5}, {0.01}, 50, Unfinished, needs737MoreSteps},
        {"x^2+5x+6", {-6.5}, {0.9}, 20, Unfinished},
        {"x^2+5x+6", {-6.5}, {0.9}, 50, Unfinished, convergesAtStep72},
        {"x^(2/3)", {1}, {0.1}, 60, Oscillating, hasObstacle(Obstacle::KinkCrossing)},
        {"x^2", {1}, {0.999}, 50, Unfinished, hasRateLimit(1, Obstacle::RateNearLimit)},
        {"x^2", {1}, {0.999999}, 200, Unfinished},
        {"x^2", {1e6}, {1e-9}, 200, Unfinished},
        {"1e20 + x^2", {1}, {0.001}, 200, Unfinished},
        {"x^2", {1}, {0.1}, 0, Unfinished},
        {"cos x", {1e-3}, {0.01}, 200, Unfinished},
        {"x^3", {0.5}, {0.1}, 200, Unfinished, hasObstacle(Obstacle::NearbySaddle)},
        {"x^4", {1}, {0.1}, 200, Unfinished, hasObstacle(Obstacle::DegenerateOptimum)},
        {"x^4 - 1e6 x^2", {1e-3}, {1e-9}, 200, Unfinished},
        {"x + 2 sin x", {0.5}, {0.001}, 200, Unfinished},
        {"max(0, x)", {100}, {0.1}, 200, Unfinished},
        {"abs(x)", {10}, {0.03}, 200, Unfinished},
        {"sqrt x", {4}, {0.01}, 200, Unfinished},
        {"(1-x)^2+100(y-x^2)^2",
         {-1.2, 1},
         {0.001},
         5000,
         Unfinished,
         hasObstacle(Obstacle::IllConditioning)},
        {"x^2", {1e17}, {1e-20}, 200, Stalled, hasReason(Reason::StepUnderflow)},
    };
}

std::vector<OutcomeCase> makeMethodCases()
{
    const auto makeMomentum = [](double rate, double beta) {
        return RunOptions{.learningRate = rate, .method = "momentum", .hyperparameters = {{"beta", beta}}};
    };
    const auto isUnderdamped = [](const Run &run) {
        return run.evidence.obstacle == Obstacle::Underdamped &&
               isClose(run.evidence.contraction, std::sqrt(0.9), 1e-6);
    };
    const auto isNewton = [](const Run &run) { return run.evidence.traits.isNewton; };
    return {
        {"x^2", {1}, makeMethodOptions("momentum", 0.5), 2000, Minimum},
        {"x^2", {1}, makeMethodOptions("momentum", 1.5), 2000, Minimum},
        // The limits are 2(1 + β)/c for heavy-ball momentum and 2(1 + β)/((1 + 2β)c) for Nesterov's.
        {"x^2", {1}, makeMethodOptions("momentum", 1.95), 200, Diverged, hasRateLimit(1.9)},
        {"x^2", {1}, makeMethodOptions("nesterov", 0.7), 200, Diverged, hasRateLimit(1.9 / 2.8)},
        {"x^2", {1}, makeMethodOptions("momentum", 0.1), 50, Unfinished, isUnderdamped},
        {"x^2", {1}, makeMomentum(0.001, 0.999), 500, Unfinished},
        {"x^2", {1}, makeMomentum(0.1, 1), 500, Oscillating, hasObstacle(Obstacle::Undamped)},
        {"x^2", {1}, makeMomentum(0.1, 1.01), 500, Diverged, hasObstacle(Obstacle::Undamped)},
        {"x", {1}, makeMethodOptions("adam", 0.1), 200, Unbounded},
        {"x^2", {1}, makeMethodOptions("adam", 0.1), 1000, Minimum},
        {"x^2", {1}, makeMethodOptions("adam", 0.001), 200, Unfinished},
        {"x^2", {1}, makeMethodOptions("rmsprop", 0.1), 3000, Minimum},
        {"x^2 - y^2", {1, 1}, makeMethodOptions("newton", 1), 200, Saddle, isNewton},
        {"-x^2", {1}, makeMethodOptions("newton", 1), 200, Maximum},
        {"x + y^2", {1, 1}, makeMethodOptions("newton", 1), 200, Stalled, hasReason(Reason::SingularHessian)},
        {"sqrt(1+x^2)", {1.5}, makeMethodOptions("newton", 1), 3, Diverged},
        {"sqrt(1+x^2)", {1.5}, makeMethodOptions("newton", 1), 200, Diverged},
        {"x^4", {1}, makeMethodOptions("newton", 1), 200, Minimum},
        {"(x-8)^2",
         {2.3},
         makeMethodOptions("neighbours", 1),
         200,
         Stalled,
         hasReason(Reason::NoLowerNeighbor)},
        {"x", {2}, makeMethodOptions("neighbours", 1), 200, Unbounded},
        {"x^3", {-1}, makeMethodOptions("line-search", 1), 200, Unbounded},
        {"(x - 1)^2", {0}, {.method = "line-search", .schedule = "0"}, 20, Stalled},
        {"(x - 1)^2", {0}, {.method = "conjugate", .schedule = "n"}, 20, Minimum},
        {"sqrt(1 + x^2)", {1}, makeMethodOptions("newton", 1), 16, Oscillating}, // x → −x³
        {"1e9 + x^2 + 10y^2", {10, 1}, makeMethodOptions("line-search", 1), 200, Minimum},
        {"1e9 + (1-x)^2+100(y-x^2)^2", {-1.2, 1}, makeMethodOptions("bfgs", 1), 200, Minimum},
        {"x - ln x", {5}, makeMethodOptions("bfgs", 1), 200, Minimum},
        {"x - ln x", {5}, makeMethodOptions("backtracking", 100), 200, Minimum},
        {"4x - x^2", {0}, {.maximize = true}, 200, Maximum},
        {"4x - x^2", {0}, {.learningRate = 1.1, .maximize = true}, 200, Diverged, hasRateLimit(1)},
        {"x^2", {1}, {.maximize = true}, 200, Unbounded, hasReason(Reason::UnboundedDescent)},
        {"x^2",
         {1},
         {.learningRate = 0.01, .schedule = "0.8^n"},
         200,
         Stalled,
         hasReason(Reason::RateDecayed)},
        {"x^2", {1}, {.schedule = "min(1, n/10)"}, 200, Minimum},
        {"abs(x)", {1}, {.learningRate = 0.37, .schedule = "1/(1+n)"}, 200, Unfinished},
        {"x^2", {1}, {.learningRate = 5, .clipNorm = 0.3}, 200, Oscillating, {}, 2},
        {"x^2", {1}, {.noiseDeviation = 0.1}, 200, Hovering},
        {"x^2+9y^2", {3, 1}, {.learningRate = 0.01, .noiseDeviation = 1}, 3000, Hovering},
        {"x^2", {1}, {.learningRate = 0.01, .method = "adam", .noiseDeviation = 0.5}, 2000, Hovering},
        {"x^4", {1.1}, {.learningRate = 0.1442, .noiseDeviation = 0.1}, 10'000, Hovering},
        {"abs(x)^1.5", {1}, makeMethodOptions("adam", 0.02197), 200, Oscillating},
        {"abs(x)", {1}, {.noiseDeviation = 0.1}, 200, Hovering},
        {"x^2", {100}, {.learningRate = 0.001, .noiseDeviation = 0.1}, 200, Unfinished},
        {"x^2", {100}, {.noiseDeviation = 0.01}, 10, Unfinished},
        {"x^2", {1}, {.learningRate = 1.01, .noiseDeviation = 0.1}, 200, Diverged},
        {"x", {1}, {.noiseDeviation = 0.1}, 200, Unbounded},
        {"x^2",
         {1},
         {.customRule = "x = x - alpha*sqrt(-g)"},
         200,
         Stalled,
         hasReason(Reason::UndefinedUpdate)},
        {"x^2", {1}, {.learningRate = 0.5, .customRule = "x = x - alpha*g/gnorm"}, 200, Minimum},
        {"x^2", {1}, {.learningRate = 0.3, .customRule = "x = x - alpha*sign(g)"}, 200, Oscillating, {}, 2},
        {"x^2", {1}, {.customRule = "x = x + 0*g"}, 200, Stalled},
    };
}

} // namespace

Q_DECLARE_METATYPE(OutcomeCase)

class TerminationTest : public QObject
{
    Q_OBJECT

private slots:
    void classifiesOutcome_data()
    {
        QTest::addColumn<OutcomeCase>("testCase");
        int rowIndex = 0;
        for (const auto &cases : {makeTerminatedCases(), makeUnconvergedCases(), makeMethodCases()}) {
            for (const OutcomeCase &testCase : cases)
                QTest::addRow("%d: %s at %g", ++rowIndex, testCase.formula, testCase.options.learningRate)
                    << testCase;
        }
    }

    void classifiesOutcome()
    {
        QFETCH(OutcomeCase, testCase);
        const RunPtr run =
            runFormula(testCase.formula, testCase.start, testCase.options, {testCase.maxSteps});
        const QByteArray message = formatExplanation(*run).toUtf8();
        QVERIFY2(run->outcome.kind == testCase.expectedKind && !message.isEmpty(), message);
        QVERIFY2(!testCase.hasExpectedEvidence || testCase.hasExpectedEvidence(*run), message);
        if (testCase.expectedPeriod > 0)
            QCOMPARE(run->outcome.period.value_or(0), testCase.expectedPeriod);
        for (int n = 0; n < run->lastStep(); ++n)
            QVERIFY(isFinite(run->point(n)) && std::isfinite(run->value(n)) && isFinite(run->gradient(n)));
    }

    void lineSearchEndsAtKink()
    {
        const RunPtr run =
            runFormula("abs(x-0.3) + 2abs(y)", {1, 1}, makeMethodOptions("backtracking", 1), {2000});
        QVERIFY(run->outcome.kind == Stalled || run->outcome.kind == Kink); // depending on rounding
    }

    void budgetedRunIsPrefixOfFullRun()
    {
        for (const char *method : {"gd", "adam", "bfgs"}) {
            const OptimizerPtr optimizer =
                makeTestOptimizer("x^2 - 10cos(2 pi x)", makeMethodOptions(method, 0));
            const Point start{4.3};
            const RunPtr fullRun = optimizer->run(start, 0.02, {500});
            int completeCount = 0;
            for (const int stepBudget : {30, 100, 400, 900, 100'000}) {
                const auto [run, isComplete] =
                    optimizer->runWithBudget(stepBudget * optimizer->estimateStepCost(), start, 0.02, {500});
                QVERIFY(run->lastStep() > 0 && run->lastStep() <= stepBudget);
                QVERIFY(
                    std::ranges::equal(run->records, std::span(fullRun->records).first(run->records.size())));
                QCOMPARE(run->status, isComplete ? RunStatus::Complete : RunStatus::Computing);
                QVERIFY(!isComplete || formatExplanation(*run) == formatExplanation(*fullRun));
                completeCount += isComplete ? 1 : 0;
            }
            QVERIFY(completeCount > 0 && completeCount < 5);
        }
    }

    void budgetIncludesLineSearchTrials()
    {
        const RunOptions options{.method = "backtracking", .hyperparameters = {{"shrink", 0.999}}};
        const OptimizerPtr optimizer = makeTestOptimizer("x^2 + 9y^2", options);
        const RunPtr run =
            optimizer->runWithBudget(1000 * optimizer->estimateStepCost(), Point{5, 1}, 10, {200}).run;
        // Without the budget there are about 4,500 evaluations per step, for 200 steps.
        QVERIFY(run->evaluations(run->lastStep()).valueCount < 100'000);
    }

    void zeroToleranceRunsAllStepsAndStillClassifies()
    {
        for (const char *method : {"gd", "newton", "bfgs", "line-search"}) {
            const RunPtr run = runFormula("x^2", {1}, makeMethodOptions(method, 0.5), {100, 0});
            QCOMPARE(run->lastStep(), 100);
            QCOMPARE(run->outcome.kind, OutcomeKind::Minimum);
        }
    }

    void reportsMaxStableRateOnlyWhereValid()
    {
        QCOMPARE(runFormula("x^2", {1}, {0.1})->outcome.maxStableRate.value_or(0), 1.0);
        COMPARE_CLOSE(
            runFormula("x^2", {1}, {.customRule = "x = x - alpha*g/2"})->outcome.maxStableRate.value_or(0), 2,
            1e-6);
        for (const RunOptions &options :
             {makeMethodOptions("adam", 3), makeMethodOptions("newton", 3),
              RunOptions{.learningRate = 3, .schedule = "2"},
              RunOptions{.learningRate = 3, .customRule = "x = x - alpha*g*abs(g)"}}) {
            const RunPtr run = runFormula("x^2", {1}, options);
            QVERIFY(!run->outcome.maxStableRate && run->evidence.obstacle != Obstacle::UnstableRate);
        }
    }
};

DOWNHILL_TEST(TerminationTest)
#include "terminationtest.moc"
