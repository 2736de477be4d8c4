#include "core/optimizer/method.h"
#include "core/base/random.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

#include <ranges>

using namespace downhill;

namespace {

const char *const himmelblauFormula = "(x^2+y-11)^2+(x+y^2-7)^2";

} // namespace

class MethodTest : public QObject
{
    Q_OBJECT

private slots:
    // Himmelblau's function from (−0.5, 1). The expected iterates are from PyTorch 1.13 and NumPy.
    void finalIterateMatchesReference()
    {
        const std::vector<std::tuple<RunOptions, int, Point>> cases{
            {{.learningRate = 0.002, .method = "momentum"}, 60, {-2.7232046319040504, 3.1239772816837093}},
            {{.learningRate = 0.002, .method = "momentum", .hyperparameters = {{"beta", 0.5}}},
             60,
             {-2.8051186983660834, 3.131312583343068}},
            {{.learningRate = 0.002, .method = "nesterov"}, 60, {-2.803368295892787, 3.131021346899207}},
            {{.learningRate = 0.3, .method = "adagrad"}, 60, {-2.8050795925133603, 3.1307969681834837}},
            {{.learningRate = 0.01, .method = "rmsprop"}, 60, {-2.253808517251744, 2.4613176043390865}},
            {{.learningRate = 1, .method = "adadelta"}, 60, {-0.8563198145487999, 1.235919055816591}},
            {{.learningRate = 0.05, .method = "adam"}, 60, {-2.9266604690294113, 3.251125470813996}},
            {{.learningRate = 0.05, .method = "adam", .hyperparameters = {{"beta1", 0.7}, {"eps", 0.01}}},
             60,
             {-2.8071300562833144, 3.1169826544552848}},
            {{.learningRate = 0.01, .schedule = "1/(1+0.1n)"}, 60, {-2.804986296032122, 3.1313016688223163}},
            {{.learningRate = 0.01, .method = "momentum", .clipNorm = 1},
             60,
             {-3.038371209222276, 3.1184649190048264}},
            {{.learningRate = 0.002,
              .customRule = "v = beta*v + g; x = x - alpha*v",
              .hyperparameters = {{"beta", 0.8}}},
             60,
             {-2.801909701320658, 3.131544983101254}},
            {{.learningRate = 0.3, .customRule = "x = x - α sign(g)/(n+1)"},
             12,
             {-1.4309632034632038, 1.9309632034632038}},
            {{.learningRate = 1, .method = "newton"}, 3, {-0.12794757968069742, -1.9537291484797392}},
            {{.learningRate = 0.0001, .maximize = true}, 10, {-0.49364105400444974, 0.954838562715434}},
            {{.learningRate = 1, .method = "backtracking"}, 8, {-3.7792060394575837, -3.283198435329555}},
        };
        for (const auto &[options, stepCount, expected] : cases) {
            const RunPtr run = runFormula(himmelblauFormula, {-0.5, 1}, options, {stepCount, 0});
            QCOMPARE(run->lastStep(), stepCount);
            QVERIFY2(distance(run->point(stepCount), expected) < 1e-9,
                     qPrintable(formatMethodName(options) + describeActiveOptions(options).join(' ')));
        }
    }

    void everyMethodFileIsValid()
    {
        QVERIFY(methods().size() >= 13);
        for (const Method &method : methods()) {
            QVERIFY2(!method.name.isEmpty() && !method.summary.isEmpty() && !method.citation.isEmpty(),
                     qPrintable(method.id));
            QCOMPARE(method.rule.isEmpty(), method.searchMethod != nullptr);
            QStringList names;
            for (const Hyperparameter &hyperparameter : method.hyperparameters) {
                QVERIFY2(hyperparameter.isValidValue(hyperparameter.defaultValue) &&
                             hyperparameter.sliderRange.length() > 0,
                         qPrintable(method.id + ' ' + hyperparameter.name));
                names << hyperparameter.name;
            }
            if (!method.searchMethod)
                QVERIFY2(
                    std::ranges::is_permutation(names, parseUpdateRule(method.rule).value().hyperparameters),
                    qPrintable(method.id));
        }
    }

    void everyMethodMinimizesAtSuggestedRate()
    {
        for (const Method &method : methods()) {
            const OptimizerPtr optimizer = makeTestOptimizer("x^2+9y^2", {.method = method.id});
            const Point start{-5, 2.5};
            const RunPtr run = optimizer->run(start, optimizer->suggestRate(start, {}), {});
            QVERIFY2(run->value(run->lastStep()) < 0.1, qPrintable(method.id));
        }
    }

    void customRuleOverridesMethodProperties()
    {
        QVERIFY(isDerivativeFree({.method = "neighbours"}) && isPlainGradientDescent({}));
        QVERIFY(!isDerivativeFree({.method = "neighbours", .customRule = "x = x - g"}));
        QVERIFY(!isPlainGradientDescent({.customRule = "x = x - g"}));
    }

    void optionValueRoundTripsAndActivatesOption()
    {
        for (const OptionDescriptor *option : listOptionsInDisplayOrder()) {
            RunOptions options;
            QVERIFY(!option->isActive(options));
            const double value = option->integerRange ? option->integerRange->high : 1;
            option->setValue(options, value);
            QCOMPARE(option->getValue(options).toDouble(), value);
            QCOMPARE(option->isActive(options), !option->isSeed);
        }
    }

    void lineSearchIsExactAndStopsAtFirstMinimum()
    {
        // On x² + 10y² from (10, 1), each exact step multiplies the point by 9/11 and flips y.
        const RunPtr quadraticRun = runFormula("x^2+10y^2", {10, 1}, {.method = "line-search"}, {6, 0});
        COMPARE_CLOSE(quadraticRun->point(6)[0], 10 * std::pow(9.0 / 11, 6), 1e-9);
        COMPARE_CLOSE(quadraticRun->point(5)[1], -std::pow(9.0 / 11, 5), 1e-9);
        const RunPtr multimodalRun =
            runFormula("x^2 - 10cos(2 pi x)", {4.3}, {.learningRate = 1, .method = "line-search"});
        COMPARE_CLOSE(multimodalRun->point(1)[0], 3.98, 1e-3);
    }

    void conjugateGradientSolvesQuadraticInNSteps()
    {
        const RunPtr run =
            runFormula("x^2+2y^2+30z^2+x z", {1, 1, 1}, {.learningRate = 1, .method = "conjugate"}, {3, 0});
        QVERIFY(norm(run->point(2)) > 1e-2);
        QVERIFY(norm(run->point(3)) < 1e-7);
    }

    void conjugateGradientAndBfgsMinimizeRosenbrock()
    {
        for (const char *method : {"conjugate", "bfgs"}) {
            const RunPtr run =
                runFormula("(1-x)^2+100(y-x^2)^2", {-1.2, 1}, {.learningRate = 1, .method = method}, {60});
            QCOMPARE(run->outcome.kind, OutcomeKind::Minimum);
            QVERIFY(distance(run->point(run->lastStep()), Point{1, 1}) < 1e-5);
        }
    }

    void nesterovLookAheadPointsMatchPyTorchIterates()
    {
        const RunOptions lookAheadOptions{.learningRate = 0.002,
                                          .customRule = "at = x + beta*v; v = beta*v - alpha*g; x = x + v",
                                          .hyperparameters = {{"beta", 0.9}}};
        const OptimizerPtr optimizer = makeTestOptimizer(himmelblauFormula, lookAheadOptions);
        const RunPtr run = optimizer->run(Point{-0.5, 1}, lookAheadOptions.learningRate, {20, 0});
        const RunPtr pyTorchRun =
            runFormula(himmelblauFormula, {-0.5, 1}, {.learningRate = 0.002, .method = "nesterov"}, {20, 0});
        QVERIFY(distance(optimizer->traceStep(*run, 20).gradientPoint, pyTorchRun->point(20)) < 1e-12);
    }

    void initStatementInitializesState()
    {
        const RunPtr run =
            runFormula("x^2", {3}, {.customRule = "init v = x + 1; v = v/2; x = x - v"}, {2, 0});
        QCOMPARE(run->point(1)[0], 1.0);
        QCOMPARE(run->point(2)[0], 0.0);
    }

    void finiteDifferencesEvaluateOnlyValues()
    {
        // The central difference of x³ is 3x² + h².
        const RunPtr run = runFormula("x^3+y", {1, 0}, {.differenceStep = 0.5}, {1, 0});
        COMPARE_CLOSE(run->point(1)[0], 1 - 0.1 * 3.25, 1e-15);
        QCOMPARE(run->gradient(0)[0], 3.0);
        QCOMPARE(run->evaluations(1).valueCount, 4);
        QCOMPARE(run->evaluations(1).gradientCount, 0);
    }

    void appliesNegationThenNoiseThenClipping()
    {
        const RunPtr run = runFormula(
            "3x+4y", {0, 0},
            {.learningRate = 1, .clipNorm = 2, .noiseDeviation = 0.5, .seed = 7, .maximize = true}, {300, 0});
        for (const int n : {0, 1, 127, 128, 299}) {
            const Point noisyGradient{-3 + 0.5 * randomGaussian(7, n, 0), -4 + 0.5 * randomGaussian(7, n, 1)};
            QVERIFY(distance(run->point(n + 1),
                             addScaled(run->point(n), -2 / norm(noisyGradient), noisyGradient)) < 1e-12);
        }
    }

    void noiseIsStandardNormal()
    {
        constexpr int count = 100'000;
        std::array<double, 4> moments{};
        double covariance = 0;
        for (int n = 0; n < count; ++n) {
            for (size_t k = 0; k < moments.size(); ++k)
                moments[k] += std::pow(randomGaussian(1, n, 0), k + 1) / count;
            covariance += randomGaussian(1, n, 0) * randomGaussian(1, n, 1) / count;
        }
        QVERIFY(std::abs(moments[0]) < 0.015 && std::abs(moments[1] - 1) < 0.02 &&
                std::abs(covariance) < 0.015);
        QVERIFY(std::abs(moments[2]) < 0.05 && std::abs(moments[3] - 3) < 0.15);
    }

    void tracedStepMatchesRecordedStep()
    {
        for (const Method &method : methods()) {
            const OptimizerPtr optimizer = makeTestOptimizer(
                himmelblauFormula, {.method = method.id, .schedule = "1/(1+n/9)", .noiseDeviation = 0.1});
            const RunPtr run = optimizer->run(Point{-0.5, 1}, 0.004, {6, 0});
            const StepTrace trace = optimizer->traceStep(*run, 3);
            QVERIFY2(distance(addScaled(run->point(3), 1, trace.step), run->point(4)) < 1e-14,
                     qPrintable(method.id));
            if (optimizer->rule())
                COMPARE_CLOSE(trace.ruleResults[1].back(), run->point(4)[1], 1e-14);
            else
                QVERIFY(distance(addScaled(Point(2), trace.learningRate, trace.direction), trace.step) <
                        1e-14);
        }
    }

    void stepDecomposesIntoMomentumAndGradientTerms()
    {
        const OptimizerPtr momentum = makeTestOptimizer("x^2", {.method = "momentum"});
        const StepTrace secondStep = momentum->traceStep(*momentum->run(Point{1}, 0.1, {}), 1);
        COMPARE_CLOSE(secondStep.momentumTerm[0], -0.18, 1e-15);
        COMPARE_CLOSE(secondStep.gradientTerm[0], -0.16, 1e-15);
        const OptimizerPtr adagrad = makeTestOptimizer("x^2+9y^2", {.method = "adagrad"});
        COMPARE_CLOSE(adagrad->traceStep(*adagrad->run(Point{1, 1}, 0.9, {}), 0).effectiveRates[1], 0.05,
                      1e-10);
    }

    void backtrackingRecordsAndCountsTrials()
    {
        // On x² from 1, the step lengths 4, 2 and 1 are rejected, and 1/2 reaches the minimum.
        const OptimizerPtr optimizer = makeTestOptimizer("x^2", {.method = "backtracking"});
        const RunPtr run = optimizer->run(Point{1}, 4, {});
        const StepTrace trace = optimizer->traceStep(*run, 0);
        QCOMPARE(trace.learningRate, 0.5);
        QCOMPARE(trace.trials.size(), size_t(4));
        QCOMPARE(trace.trials[0].point[0], -7.0);
        QCOMPARE(run->evaluations(1).valueCount, 4);
        QCOMPARE(run->evaluations(1).gradientCount, 1);
    }

    void fullBatchIsNotDescribedAsMiniBatch()
    {
        QCOMPARE(describeGradientTransforms({.batchSize = 9}, 10).size(), 1);
        QCOMPARE(describeGradientTransforms({.batchSize = 10}, 10).size(), 0);
    }

    void rejectsInvalidOptions()
    {
        const std::vector<std::tuple<RunOptions, InputId, QString>> cases{
            {{.method = "adamw"}, InputId::Method, "adamw"},
            {{.method = "adam", .hyperparameters = {{"gamma", 1}}}, InputId::Hyperparameter, "gamma"},
            {{.method = "adam", .hyperparameters = {{"beta1", 1}}}, InputId::Hyperparameter, "[0, 1)"},
            {{.customRule = "x = x - k*g"}, InputId::Hyperparameter, "uses k"},
            {{.customRule = "x = x - (g"}, InputId::Rule, "bracket"},
            {{.schedule = "1/n"}, InputId::Schedule, "n is 0"},
            {{.schedule = "n - 1"}, InputId::Schedule, "negative"},
            {{.clipNorm = -1}, InputId::Clip, "-1"},
            {{.differenceStep = NAN}, InputId::Difference, "nan"},
            {{.noiseDeviation = -1}, InputId::Noise, "-1"},
            {{.batchSize = 4}, InputId::Batch, "no data"},
        };
        for (const auto &[options, inputId, expectedMessage] : cases) {
            const auto optimizer = Optimizer::create(makeTestObjective("x^2"), options);
            VERIFY_ERROR(optimizer, expectedMessage);
            QCOMPARE(optimizer.error().inputId, inputId);
        }
    }

    void schedulePresetsAfterConstantVaryRate()
    {
        for (const SchedulePreset &preset : makeSchedulePresets(200) | std::views::drop(1)) {
            const RunPtr run = runFormula("x", {0}, {.learningRate = 1, .schedule = preset.formula});
            QVERIFY(run->stepLength(1) > 0 && run->stepLength(1) <= 1 &&
                    run->stepLength(1) != run->stepLength(200));
        }
    }
};

DOWNHILL_TEST(MethodTest)
#include "methodtest.moc"
