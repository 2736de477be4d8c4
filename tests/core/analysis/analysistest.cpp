#include "core/analysis/bifurcation.h"
#include "core/analysis/momentummap.h"
#include "core/analysis/multistart.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

#include <set>

using namespace downhill;

namespace {

const Slice testPlaneSlice{{0, 0}, 0, 1};
const Slice testLineSlice{{0}, 0, -1};

RateAnalysis analyzeFormulaRates(const QString &formula, const Point &start, const RunOptions &options = {})
{
    const OptimizerPtr optimizer = makeTestOptimizer(formula, options);
    return *analyzeRates(*optimizer, start, {}, findRateRange(*optimizer, start, {}), 500);
}

} // namespace

class AnalysisTest : public QObject
{
    Q_OBJECT

private slots:
    void multiStartMatchesSingleRuns_data()
    {
        QTest::addColumn<QString>("method");
        for (const char *method : {"gd", "adam", "bfgs"})
            QTest::newRow(method) << method;
    }

    void multiStartMatchesSingleRuns()
    {
        QFETCH(QString, method);
        const OptimizerPtr optimizer = makeTestOptimizer("(x^2+y-11)^2+(x+y^2-7)^2", {.method = method});
        const MultiStartQuery query{testPlaneSlice, {{-5, 5}, {-4, 4}}, 300, true, 7};
        const MultiStart multiStart = *runMultiStart(*optimizer, 0.01, {}, query);
        const std::vector<Point> starts = generateStarts(query);
        QCOMPARE(multiStart.startCount, 300);
        for (const int i : {0, 127, 128, 299}) {
            const RunPtr run = optimizer->run(starts[i], 0.01, {});
            for (const int n : {0, 1, 17, 200}) {
                const PointView point = run->point(std::min(n, run->lastStep()));
                QCOMPARE(multiStart.interpolatePositions(n)[i].x, float((point[0] + 5) / 10));
                QCOMPARE(multiStart.interpolatePositions(n)[i].y, float((point[1] + 4) / 8));
            }
            COMPARE_CLOSE(multiStart.interpolatePositions(0.5)[i].x,
                          ((run->point(0)[0] + run->point(1)[0]) / 2 + 5) / 10, 1e-6);
        }
    }

    void multiStartRespectsMemoryBudget()
    {
        // Each step multiplies x by 1 − 2α.
        constexpr size_t budgetBytes = 100'000;
        const MultiStartQuery query{testLineSlice, {{0, 1}, {0, 1}}, 100};
        const MultiStart multiStart =
            *runMultiStart(*makeTestOptimizer("x^2"), 1e-5, {50'000, 0}, query, budgetBytes);
        QVERIFY(multiStart.batches.front().positions.size() * sizeof(NormalizedPoint) <=
                budgetBytes + 100 * sizeof(NormalizedPoint));
        QCOMPARE(multiStart.findDisplayedStep(20.25), 20.25);
        QCOMPARE(multiStart.findDisplayedStep(50'000), 50'000.0);
        const double displayedStep = multiStart.findDisplayedStep(30'000.5);
        QVERIFY(displayedStep > 25'000 && displayedStep < 30'000);
        COMPARE_CLOSE(multiStart.interpolatePositions(30'000.5).back().x,
                      0.995 * std::pow(1 - 2e-5, displayedStep), 1e-6);
    }

    void multiStartSelectsLowestMinimum()
    {
        // f′ = 4(x + 2)x(x − 1), so every start below 0 converges to −2, where f = −32/3.
        const MultiStartQuery query{testLineSlice, {{-3, 2}, {0, 1}}, 500, true};
        const MultiStart multiStart =
            *runMultiStart(*makeTestOptimizer("x^4 + 4x^3/3 - 4x^2"), 0.01, {1000}, query);
        QVERIFY(multiStart.bestAttractor);
        COMPARE_CLOSE(multiStart.bestAttractor->value, -32.0 / 3, 1e-9);
        QCOMPARE(multiStart.bestRunCount,
                 int(std::ranges::count_if(generateStarts(query), [](const Point &p) { return p[0] < 0; })));
        QCOMPARE(multiStart.tiedAttractorCount, 0);
        QCOMPARE(multiStart.unconvergedCount, 0);

        const MultiStart tied =
            *runMultiStart(*makeTestOptimizer("(x^2-1)^2"), 0.05, {}, {testLineSlice, {{-2, 2}, {0, 1}}, 10});
        QCOMPARE(std::pair(tied.bestRunCount, tied.tiedAttractorCount), std::pair(5, 1));
        const MultiStart diverged =
            *runMultiStart(*makeTestOptimizer("x^2"), 1.5, {}, {testLineSlice, {{-2, 2}, {0, 1}}, 10});
        QVERIFY(!diverged.bestAttractor);
        QCOMPARE(diverged.unconvergedCount, 10);
    }

    void findsOptimalAndMaxStableRates()
    {
        const RateAnalysis parabola = analyzeFormulaRates("x^2 + 5x + 6", {-6.5});
        QCOMPARE(parabola.bestRate, 0.5);
        QCOMPARE(parabola.stabilityLimit, 1.0);
        using enum RateBand::Kind;
        QVERIFY(std::ranges::equal(parabola.bands, std::array{Slow, Good, Slow, Oscillating, Diverging}, {},
                                   &RateBand::kind));

        // With eigenvalues 2 and 18, the optimal rate is 2/(2 + 18); with momentum, rates below 2(1 + β)/18
        // are stable.
        const RateAnalysis paraboloid = analyzeFormulaRates("x^2 + 9y^2", {-5, 2.5});
        COMPARE_CLOSE(*paraboloid.bestRate, 0.1, 0.003);
        COMPARE_CLOSE(*paraboloid.stabilityLimit, 1.0 / 9, 1e-8);
        COMPARE_CLOSE(*analyzeFormulaRates("x^2 + 9y^2", {-5, 2.5}, {.method = "momentum"}).stabilityLimit,
                      3.8 / 18, 1e-6);
    }

    void exampleRatesAreSlowOptimalAndUnstable_data()
    {
        QTest::addColumn<QString>("formula");
        QTest::addColumn<Point>("start");
        QTest::newRow("parabola") << "x^2 - 4x" << Point{5};
        QTest::newRow("large curvature") << "1e6 x^2" << Point{1};
        QTest::newRow("small curvature") << "x^2/1e4" << Point{30};
        QTest::newRow("paraboloid") << "x^2 + 9y^2" << Point{-5, 2.5};
        QTest::newRow("Himmelblau") << "(x^2+y-11)^2+(x+y^2-7)^2" << Point{0, 0};
        QTest::newRow("Rosenbrock") << "(1-x)^2 + 100(y-x^2)^2" << Point{-1.2, 1};
    }

    void exampleRatesAreSlowOptimalAndUnstable()
    {
        QFETCH(QString, formula);
        QFETCH(Point, start);
        const auto rates = selectExampleRates(analyzeFormulaRates(formula, start));
        QVERIFY(rates);
        const RunPtr slowRun = runFormula(formula, start, {.learningRate = (*rates)[0]});
        const RunPtr optimalRun = runFormula(formula, start, {.learningRate = (*rates)[1]});
        const OutcomeKind unstableOutcome =
            runFormula(formula, start, {.learningRate = (*rates)[2]})->outcome.kind;
        QVERIFY(optimalRun->value(optimalRun->lastStep()) < slowRun->value(optimalRun->lastStep()));
        QVERIFY(unstableOutcome == OutcomeKind::Diverged || unstableOutcome == OutcomeKind::Oscillating);
    }

    void linearFunctionHasNoExampleRates() { QVERIFY(!selectExampleRates(analyzeFormulaRates("2x", {1}))); }

    void bifurcationDiagramShowsPeriodDoubling()
    {
        // x ← x − α(x² − 1) is conjugate to the logistic map with r = 1 + 2α, whose period doubles at r = 3,
        // 3.449 and 3.544.
        const OptimizerPtr optimizer = makeTestOptimizer("x^3/3 - x");
        const auto countOrbitPoints = [&](double rate) {
            const BifurcationDiagram diagram = *computeBifurcationDiagram(*optimizer, 0.5, {rate, rate}, 1);
            std::set<long> orbitPoints;
            for (const double x : diagram.iterates.front())
                orbitPoints.insert(std::lround(x * 1e4));
            return int(orbitPoints.size());
        };
        QCOMPARE(countOrbitPoints(0.9), 1);
        QCOMPARE(countOrbitPoints(1.1), 2);
        QCOMPARE(countOrbitPoints(1.25), 4);
        QVERIFY(countOrbitPoints(1.45) > 100);
        QCOMPARE(countOrbitPoints(1.6), 0);
    }

    void momentumWidensStableRateRange()
    {
        QVERIFY(!findMomentum({}));
        QCOMPARE(findMomentum({.method = "adam"})->name, "beta1");
        const MomentumMap map = *computeMomentumMap(*makeTestOptimizer("x^2", {.method = "momentum"}),
                                                    Point{1}, {}, {0.1, 4}, 40, 10);
        for (size_t i = 0; i < map.cells.size(); ++i) {
            const double stabilityRatio = map.rates[i % 40] / (1 + map.betas[i / 40]);
            if (std::abs(stabilityRatio - 1) > 0.02)
                QCOMPARE(map.cells[i].kind() == OutcomeKind::Diverged, stabilityRatio > 1);
        }
        QCOMPARE(*map.bestCellIndex / 40, size_t(0));
    }

    void canceledTaskReturnsNoResult()
    {
        std::stop_source stopSource;
        stopSource.request_stop();
        const TaskContext task{stopSource.get_token()};
        const OptimizerPtr optimizer = makeTestOptimizer("x^2", {.method = "momentum"});
        QVERIFY(!runMultiStart(*optimizer, 0.1, {}, {testLineSlice, {{0, 1}, {0, 1}}}, 1000, task));
        QVERIFY(!analyzeRates(*optimizer, Point{1}, {}, {0.1, 1}, 50, task));
        QVERIFY(!computeBifurcationDiagram(*optimizer, 1, {0.1, 1}, 50, task));
        QVERIFY(!computeMomentumMap(*optimizer, Point{1}, {}, {0.1, 1}, 5, 5, task));
    }
};

DOWNHILL_TEST(AnalysisTest)
#include "analysistest.moc"
