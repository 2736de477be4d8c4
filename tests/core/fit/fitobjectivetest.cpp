// Reference integrals and eigenvalues without a closed form are from mpmath, at 30 digits.
#include "core/fit/fitobjective.h"
#include "core/base/random.h"
#include "core/eval/hoisting.h"
#include "core/fit/fitmodel.h"
#include "core/fit/minibatchsampler.h"
#include "core/optimizer/optimizer.h"
#include "core/printer/layout.h"
#include "core/sampling/fitautoscale.h"
#include "core/sampling/initialguess.h"
#include "core/sampling/sliceevaluator.h"
#include "core/scene/fittedmodel.h"
#include "core/termination/hessianspectrum.h"
#include "tests/support/testing.h"

#include <numeric>
#include <set>

using namespace downhill;

class FitObjectiveTest : public QObject
{
    Q_OBJECT

    static ObjectivePtr makeFit(const QString &model, const FitOptions &options)
    {
        return createFitObjective(parseModel(model).value(), options).value();
    }

    static FitOptions makeDataOptions(const Point &xs, const Point &ys, Loss loss = Loss::Squared,
                                      bool standardize = false)
    {
        return {.data = std::make_shared<DataSet>(DataSet{.x = xs, .y = ys}),
                .loss = loss,
                .standardize = standardize};
    }

    static FitOptions makeNoisyFitOptions(int count, Loss loss)
    {
        DataSet data;
        for (int i = 0; i < count; ++i) {
            data.x.push_back(4 * randomUniform(1, i, 0) - 1);
            const double y = data.x.back() + randomGaussian(1, i, 1);
            data.y.push_back(loss == Loss::Logistic ? y > 1 : y);
        }
        return makeDataOptions(data.x, data.y, loss);
    }

    // The samples lie exactly on the current data row's `model`, with the parameters `optimum`.
    static ObjectivePtr makeFitFromTestData()
    {
        QFETCH(QString, model);
        QFETCH(double, maxX);
        QFETCH(int, sampleCount);
        QFETCH(Point, optimum);
        const Point xs = makeLinspace({0, maxX}, sampleCount);
        return makeFit(model,
                       makeDataOptions(
                           xs, CompiledModel(makeFitModel(parseModel(model).value())).evaluate(optimum, xs)));
    }

private slots:
    // The minimum loss is (Syy − Sxy²/Sxx)/n for every parameterization of the line.
    void rankDeficientModelReachesMinimumLoss()
    {
        for (const char *model : {"a x + b (x + 1) + c", "a x + b x + c", "a x + b (x + 1000) + c",
                                  "a + 0 b + c x", "a (x + 0.3) + b (x - 0.7) + c (3x + 2)"}) {
            for (int seed = 0; seed < 30; ++seed) {
                DataSet data;
                for (int i = 0; i < (seed == 0 ? 100'000 : 4 + seed); ++i) {
                    data.x.push_back(10 * randomUniform(seed, i, 0));
                    data.y.push_back(randomGaussian(seed, i, 1));
                }
                const auto subtractMean = [](const Point &values) {
                    return addScaled(values,
                                     -std::reduce(values.begin(), values.end()) / double(values.size()),
                                     Point(values.size(), 1));
                };
                const Point x = subtractMean(data.x);
                const Point y = subtractMean(data.y);
                const ObjectivePtr fit = makeFit(model, makeDataOptions(data.x, data.y));
                const double minLoss = (dot(y, y) - std::pow(dot(x, y), 2) / dot(x, x)) / double(x.size());
                COMPARE_CLOSE(fit->createEvaluator()->evaluateValue(fit->leastSquares()->solve()), minLoss,
                              1e-9);
                COMPARE_CLOSE(fit->leastSquares()->computeMinimumLoss().value(), minLoss, 1e-9);
            }
        }
    }

    // The points lie on this parabola, to rounding; the best straight line has loss 0.854.
    void illConditionedModelIsNotRankDeficient()
    {
        DataSet data;
        for (int i = 0; i <= 60; ++i) {
            data.x.push_back(1.7e9 + 10 * i);
            data.y.push_back(10 + 3 * std::pow(i / 30.0 - 1, 2));
        }
        const ObjectivePtr fit = makeFit("a x^2 + b x + c", makeDataOptions(data.x, data.y));
        const double a = 3.0 / 90'000;
        const double midpoint = 1.7e9 + 300;
        QVERIFY(fit->createEvaluator()->evaluateValue(
                    Point{a, -2 * a * midpoint, a * midpoint * midpoint + 10}) < 0.05);
        QVERIFY(!fit->leastSquares()->computeMinimumLoss());
    }

    void nonIsolatedOptimumIsClassifiedAsMinimum()
    {
        const ObjectivePtr fit = makeFit("a x + b (x + 1) + c", makeDataOptions({1, 5, 8, 2}, {1, 8, 2, 4}));
        const OptimizerPtr optimizer = Optimizer::create(fit, {}).value();
        const RunPtr run = optimizer->run(Point{0, 0, 0}, 0.01, {20'000});
        QCOMPARE(run->outcome.kind, OutcomeKind::Minimum);
        COMPARE_CLOSE(run->value(run->lastStep()), 335.0 / 48, 1e-9);
    }

    void integralLossMatchesReference_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("target");
        QTest::addColumn<double>("low");
        QTest::addColumn<double>("high");
        QTest::addColumn<double>("expectedLoss");
        QTest::newRow("steep model") << "a tanh(b x + 0.5)" << "sin x" << -3.0 << 3.0 << 9.0132255109464713;
        QTest::newRow("kink") << "a x + b" << "|x - 0.3|" << -1.0 << 2.0 << 39.260666666666667;
        QTest::newRow("endpoint singularity") << "a x + b" << "ln x" << 0.0 << 1.0 << 76.0 / 3;
        QTest::newRow("oscillatory integrand")
            << "a sin(300x) + b" << "exp x" << 0.0 << 2.0 << 10.433222482715218;
        QTest::newRow("wide interval")
            << "a exp(-b x^2)" << "exp(-x^2)" << -50.0 << 50.0 << 0.60281145373753883;
        QTest::newRow("narrow peak") << "a x + b" << "1/(1 + 2500x^2)" << -1.0 << 1.5 << 35.491109091157151;
    }

    void integralLossMatchesReference()
    {
        QFETCH(QString, model);
        QFETCH(QString, target);
        QFETCH(double, low);
        QFETCH(double, high);
        QFETCH(double, expectedLoss);
        const ObjectivePtr fit = makeFit(model, {target, {low, high}});
        COMPARE_CLOSE(fit->createEvaluator()->evaluateValue(Point{2, 3}), expectedLoss, 1e-10);
    }

    void findsLeastSquaresPolynomialForSine()
    {
        const ObjectivePtr fit = makeFit("a0 + a1 x + a2 x^2 + a3 x^3 + a4 x^4 + a5 x^5", {"sin x", {-3, 3}});
        QVERIFY(fit->symbolicForm());
        const Point optimum = fit->leastSquares()->solve();
        COMPARE_CLOSE(optimum[1], 0.9905909984417147, 1e-12);
        COMPARE_CLOSE(optimum[5], 0.005845398303758838, 1e-12);
        COMPARE_CLOSE(fit->createEvaluator()->evaluateValue(optimum) / 6.12998495469887013e-5, 1, 1e-11);
        COMPARE_CLOSE(*HessianSpectrum(fit->createEvaluator()->evaluateHessian(optimum)).conditionNumber(),
                      40673.99281045894, 1e-9);
    }

    // Expanding the square would cause errors of 1e-16 × 1e18 here, and could make the loss negative.
    void avoidsCancellationAtLargeOffset()
    {
        const ObjectivePtr fit = makeFit("a x + b", makeDataOptions({1, 2, 3}, {1e9 + 1, 1e9 + 2, 1e9 + 4}));
        COMPARE_CLOSE(fit->createEvaluator()->evaluateValue(Point{1, 1e9}), 1.0 / 3, 1e-6);
    }

    // The best line through y = x² at x = 0, 1, …, n − 1 has slope n − 1, and loss (n² − 1)(n² − 4)/180.
    void reducesManySamplesInChunks()
    {
        constexpr double n = 100'001;
        DataSet data;
        for (int i = 0; i < n; ++i) {
            data.x.push_back(i);
            data.y.push_back(double(i) * i);
        }
        const ObjectivePtr fit = makeFit("a x + b", makeDataOptions(data.x, data.y));
        const Point optimum = fit->leastSquares()->solve();
        COMPARE_CLOSE(optimum[0] / (n - 1), 1, 1e-12);
        COMPARE_CLOSE(fit->createEvaluator()->evaluateValue(optimum) / ((n * n - 1) * (n * n - 4) / 180), 1,
                      1e-12);
    }

    void autoscalesParametersOfAnyMagnitude_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<double>("maxX");
        QTest::addColumn<int>("sampleCount");
        QTest::addColumn<Point>("start");
        QTest::addColumn<Point>("optimum");
        QTest::newRow("linear") << "a x + b" << 4000.0 << 50 << Point{-1.5, 4} << Point{210, 60'000};
        QTest::newRow("exponential decay")
            << "a exp(-b x)" << 3600.0 << 30 << Point{5000, 0.002} << Point{8500, 0.0011};
        QTest::newRow("Michaelis-Menten")
            << "a x/(b + x)" << 5e-5 << 20 << Point{2e-8, 2e-5} << Point{3e-8, 8e-6};
        QTest::newRow("many samples") << "a exp(-b x)" << 3.0 << 200'000 << Point{1, 1} << Point{6, 0.5};
    }

    void autoscalesParametersOfAnyMagnitude()
    {
        QFETCH(Point, start);
        QFETCH(Point, optimum);
        const Bounds2D region = computeFitBounds(*makeFitFromTestData(), {{0, 0}, 0, 1}, {start});
        for (const auto &[d, range] : {std::pair(0, region.x), std::pair(1, region.y)}) {
            QVERIFY(range.contains(start[d]) && range.contains(optimum[d]));
            QVERIFY2(range.length() < 15 * std::abs(optimum[d] - start[d]),
                     qPrintable(QString::number(range.length())));
        }
    }

    void estimatesParameterMagnitudes_data() { autoscalesParametersOfAnyMagnitude_data(); }

    void estimatesParameterMagnitudes()
    {
        const ObjectivePtr fit = makeFitFromTestData();
        const Point initialGuess = estimateInitialParameters(*fit, {1, 1});
        // With each parameter within a factor of √3, the loss is far below that of the zero model.
        QVERIFY(fit->createEvaluator()->evaluateValue(initialGuess) <
                0.2 * fit->createEvaluator()->evaluateValue(Point{0, 1}));

        const OptimizerPtr optimizer = Optimizer::create(fit, {}).value();
        const StoppingCriteria criteria{20, 0};
        const RunPtr run =
            optimizer->run(initialGuess, optimizer->suggestRate(initialGuess, criteria), criteria);
        QVERIFY(run->value(run->lastStep()) < run->value(0));
    }

    void warnsOfToleranceTooLargeForDataScale()
    {
        const auto collectEvidence = [](const QString &model, double scale) {
            const ObjectivePtr fit =
                makeFit(model, makeDataOptions({1, 2, 3}, {2 * scale, 4 * scale, 7 * scale}));
            return Optimizer::create(fit, {}).value()->run(Point{scale}, 0.1, {})->evidence.fit;
        };
        for (const QString model : {"a x", "|a| x"}) {
            const FitEvidence tinyScale = collectEvidence(model, 1e-8);
            const FitEvidence unitScale = collectEvidence(model, 1);
            QVERIFY(tinyScale.minLoss || tinyScale.hasSmallDataScale);
            QVERIFY(!unitScale.minLoss && !unitScale.hasSmallDataScale);
        }
    }

    void exposesResidualInInputLayout()
    {
        const ObjectivePtr fit = makeFit("a x + b", makeDataOptions({1}, {1}));
        const InputLayout &layout = fit->model()->layout;
        Point inputs{2, 3, 0, 0};
        inputs[layout.dataInputIndex(0)] = 5;
        inputs[layout.targetIndex()] = 7;
        QCOMPARE(evaluateAllNodes(fit->sampleLoss()->graph, inputs)[fit->sampleLoss()->residual.value()], 6);
    }

    void detectsLinearModels()
    {
        for (const char *model : {"a", "a(x - 1)^2 + b sin x + 3", "(a + b x)/(1 + x^2)", "x < 1 ? a : b x"})
            QVERIFY2(extractLinearModel(parseModel(model).value()), model);
        for (const char *model : {"a b x", "x/a", "floor(a) + x", "x < a ? 1 : b", "a^2 x", "|a| x"})
            QVERIFY2(!extractLinearModel(parseModel(model).value()), model);
    }

    void lossAndDerivativesMatchDefinition_data()
    {
        QTest::addColumn<int>("sampleCount");
        QTest::addColumn<Loss>("loss");
        QTest::addColumn<bool>("isLinear");
        for (const int sampleCount : {1, 7, 256, 257, 2500}) {
            for (const Loss loss : {Loss::Squared, Loss::Absolute, Loss::Logistic}) {
                for (const bool isLinear : {true, false})
                    QTest::addRow("%d samples, loss %d, linear %d", sampleCount, int(loss), isLinear)
                        << sampleCount << loss << isLinear;
            }
        }
    }

    void lossAndDerivativesMatchDefinition()
    {
        QFETCH(int, sampleCount);
        QFETCH(Loss, loss);
        QFETCH(bool, isLinear);
        const FitOptions options = makeNoisyFitOptions(sampleCount, loss);
        const ObjectivePtr fit = makeFit(isLinear ? "a x + b + x^2" : "a tanh(b x)", options);
        const auto evaluator = fit->createEvaluator();
        const auto computeExpectedLoss = [&](const Point &p) {
            double sum = 0;
            for (int i = 0; i < sampleCount; ++i) {
                const double x = options.data->x[i];
                const double y = options.data->y[i];
                const double m = isLinear ? p[0] * x + p[1] + x * x : p[0] * std::tanh(p[1] * x);
                sum += loss == Loss::Squared    ? (m - y) * (m - y)
                       : loss == Loss::Absolute ? std::abs(m - y)
                                                : std::log1p(std::exp(m)) - y * m;
            }
            return sum / sampleCount;
        };
        const Point parameters{0.7, -0.4};
        COMPARE_CLOSE(evaluator->evaluateValue(parameters), computeExpectedLoss(parameters), 1e-13);
        constexpr double h = 1e-6;
        for (int d = 0; d < 2; ++d) {
            const Point axis{1.0 - d, 1.0 * d};
            const Point forwardPoint = addScaled(parameters, h, axis);
            const Point backwardPoint = addScaled(parameters, -h, axis);
            COMPARE_CLOSE(evaluator->evaluateGradient(parameters)[d],
                          (computeExpectedLoss(forwardPoint) - computeExpectedLoss(backwardPoint)) / (2 * h),
                          1e-7);
            for (int e = 0; e < 2; ++e)
                COMPARE_CLOSE(evaluator->evaluateHessian(parameters)[2 * d + e],
                              (evaluator->evaluateGradient(forwardPoint)[e] -
                               evaluator->evaluateGradient(backwardPoint)[e]) /
                                  (2 * h),
                              1e-7);
        }

        // Batched evaluation is bit-identical to single-point evaluation.
        constexpr int count = 300;
        std::vector<double> points(2 * count), values(count), gradients(2 * count);
        for (int i = 0; i < 2 * count; ++i)
            points[i] = randomGaussian(2, i, 0);
        evaluator->evaluateGradients(viewBatch(points, 2), values.data(), viewBatch(gradients, 2));
        for (const int i : {0, 255, 299}) {
            const Point point = copyLane(viewBatch(points, 2), i);
            QVERIFY(values[i] == evaluator->evaluateValue(point));
            QVERIFY(copyLane(viewBatch(gradients, 2), i) == evaluator->evaluateGradient(point));
        }
    }

    void absoluteLossUsesZeroSubgradientAtKink()
    {
        const ObjectivePtr fit = makeFit("a x", makeDataOptions({1, 2}, {1, 5}, Loss::Absolute));
        QCOMPARE(fit->createEvaluator()->evaluateGradient(Point{1}), Point{-1});
    }

    void logisticLossNeverOverflows()
    {
        const ObjectivePtr fit = makeFit("a x", makeDataOptions({-1, 1}, {0, 1}, Loss::Logistic));
        QCOMPARE(fit->createEvaluator()->evaluateValue(Point{-1000}), 1000);
        COMPARE_CLOSE(fit->createEvaluator()->evaluateValue(Point{50}) / std::exp(-50), 1, 1e-12);
    }

    void samplesEachIndexOncePerEpoch()
    {
        MiniBatchSampler sampler;
        std::set<std::vector<int>> orders;
        for (int epoch = 0; epoch < 600; ++epoch) {
            std::vector<int> order;
            for (int step = 0; step < 2; ++step)
                order.append_range(sampler.sampleIndices(4, {3, 7, 2 * epoch + step}));
            QVERIFY(std::ranges::is_permutation(order, std::vector{0, 1, 2, 3}));
            orders.insert(order);
        }
        QCOMPARE(orders.size(), 24);

        MiniBatchSampler newSampler;
        QVERIFY(std::ranges::equal(sampler.sampleIndices(100, {10, 7, 35}),
                                   newSampler.sampleIndices(100, {10, 7, 35})));
        QVERIFY(!std::ranges::equal(sampler.sampleIndices(100, {10, 8, 35}),
                                    newSampler.sampleIndices(100, {10, 7, 35})));
    }

    void miniBatchGradientsAverageToFullGradient()
    {
        const ObjectivePtr fit = makeFit("a x + b", makeNoisyFitOptions(12, Loss::Squared));
        const auto evaluator = fit->createEvaluator();
        const Point parameters{0.7, -0.4};
        Point mean(2);
        Point gradient(2);
        for (int step = 3; step < 6; ++step) {
            evaluator->evaluateMiniBatchGradients(viewAsLane(parameters), {4, 1, step}, viewAsLane(gradient));
            QVERIFY(distance(gradient, evaluator->evaluateGradient(parameters)) > 0.01);
            mean = addScaled(mean, 1.0 / 3, gradient);
        }
        COMPARE_CLOSE(distance(mean, evaluator->evaluateGradient(parameters)), 0, 1e-14);
        evaluator->evaluateMiniBatchGradients(viewAsLane(parameters), {12, 1, 5}, viewAsLane(gradient));
        QVERIFY(gradient == evaluator->evaluateGradient(parameters));
    }

    void standardizedLineHasUnitConditionNumber()
    {
        for (const FitOptions &options :
             {makeDataOptions({2001, 2003, 2005, 2011}, {3, 7, 11, 23}, Loss::Squared, true),
              FitOptions{"2x - 3999", {2000, 2020}, {}, {}, true}}) {
            const ObjectivePtr fit = makeFit("a x + b", options);
            COMPARE_CLOSE(*HessianSpectrum(fit->leastSquares()->computeHessian()).conditionNumber(), 1,
                          1e-12);
            COMPARE_CLOSE(createModelCurve(*fit, fit->leastSquares()->solve())
                              ->createEvaluator()
                              ->evaluateValue(Point{2030}),
                          61, 1e-12);
        }
    }

    void formatsModelInDataUnits()
    {
        const auto formatModel = [](const char *model, const Point &xs, bool standardize,
                                    const Point &parameters) {
            return toPlainText(buildFittedModel(
                *makeFit(model, makeDataOptions(xs, xs, Loss::Squared, standardize)), parameters));
        };
        QCOMPARE(formatModel("a x^2 + b x - c", {0, 1}, false, {-1.23456, -2, -3}), "-1.235x^2 - 2x + 3");
        QCOMPARE(formatModel("a exp(-b x)", {0, 1}, false, {2, -3}), "2*exp(3x)");
        // The mean is 3 and the standard deviation 2.
        QCOMPARE(formatModel("a x + b", {1, 5}, true, {4, 6}), "2x + 0");
        QCOMPARE(formatModel("a x^2 + b x + c", {1, 5}, true, {4, 2, 1}), "1x^2 - 5x + 7");
        QCOMPARE(formatModel("a tanh(x)", {1, 5}, true, {4}), "4*tanh((x - 3)/2)");
        QCOMPARE(formatModel("a x^2", {1, 5}, true, {4}), "4((x - 3)/2)^2");
        // Rounded to four digits, this line would be off by half its range.
        QCOMPARE(formatModel("a x + b", {2000, 2001}, false, {1.00025, -2000}), "1.00025x - 2000");
    }

    void rejectsInvalidFitOptions()
    {
        const auto isRejected = [](const FitOptions &options, InputId inputId, const char *expectedMessage) {
            const auto fit = createFitObjective(parseModel("a x").value(), options);
            return !fit && fit.error().inputId == inputId && fit.error().message.contains(expectedMessage);
        };
        QVERIFY(isRejected({"sqrt x", {-1, 1}}, InputId::Target, "undefined"));
        QVERIFY(isRejected({"1/x", {-1, 1}}, InputId::Target, "near x = 0"));
        QVERIFY(isRejected({"tan x", {0, 2}}, InputId::Target, "near x = 1.571"));
        QVERIFY(isRejected({"x", {1, 1}}, InputId::TargetInterval, "lower"));
        QVERIFY(isRejected(makeDataOptions({}, {}), InputId::Data, "no points"));
        QVERIFY(isRejected(makeDataOptions({1, 2}, {0, 2}, Loss::Logistic), InputId::Loss, "point 2 has 2"));
    }
};

DOWNHILL_TEST(FitObjectiveTest)
#include "fitobjectivetest.moc"
