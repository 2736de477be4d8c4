#include "core/sampling/overlays.h"
#include "core/scene/viewport.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

using namespace downhill;

namespace {

const Bounds2D testSearchBounds{{-5, 5}, {-5, 5}};

std::vector<CriticalPoint> findFormulaCriticalPoints(const QString &formula)
{
    const ObjectivePtr objective = makeTestObjective(formula);
    const Slice slice = objective->dimension() == 1 ? Slice{{0}} : Slice{{0, 0}, 0, 1};
    return findCriticalPoints(*objective, {slice, testSearchBounds});
}

CompiledScene compileFormula(const QString &formula, const Point &start, const ViewOptions &view = {},
                             const RunOptions &options = {})
{
    return compileScene({.formula = formula, .start = start, .runs = {options}, .view = view}).value();
}

QString describeFirstRunOptimum(const CompiledScene &compiledScene)
{
    return BetterOptimumFinder().describeBetterOptimum(compiledScene, 0, *computeRuns(compiledScene).front());
}

} // namespace

class CriticalPointTest : public QObject
{
    Q_OBJECT

private slots:
    void countsCriticalPointsByKind_data()
    {
        QTest::addColumn<int>("minima");
        QTest::addColumn<int>("maxima");
        QTest::addColumn<int>("saddles");
        QTest::addColumn<int>("globalMinima");
        QTest::newRow("(x^2 + y - 11)^2 + (x + y^2 - 7)^2") << 4 << 1 << 4 << 4;
        QTest::newRow("x^2 - y^2") << 0 << 0 << 1 << 0;
        QTest::newRow("x^3 - 3x y^2") << 0 << 0 << 1 << 0;
        QTest::newRow("(1 - x)^2 + 100(y - x^2)^2") << 1 << 0 << 0 << 1;
        QTest::newRow("sqrt((x - 1)^2 + y^2)") << 1 << 0 << 0 << 1;
        QTest::newRow("abs(x) + abs(y - 1)") << 1 << 0 << 0 << 1;
        QTest::newRow("abs(x) + abs(y - x^2)") << 1 << 0 << 0 << 1;
        QTest::newRow("-abs(x) - abs(y - x^2)") << 0 << 1 << 0 << 0;
        QTest::newRow("abs(y - 0.37x) + x/100") << 0 << 0 << 0 << 0;
        QTest::newRow("abs(y - 0.37x) + x^2/10") << 1 << 0 << 0 << 1;
        QTest::newRow("abs(1 - x) + 10abs(y - x^2)") << 1 << 0 << 0 << 1;
        QTest::newRow("max(abs(x), abs(y))") << 1 << 0 << 0 << 1;
        QTest::newRow("-exp(-x^2 - y^2)") << 1 << 0 << 0 << 1;
        QTest::newRow("-1/(x^2 + y^2)") << 0 << 0 << 0 << 0;
        QTest::newRow("x + y") << 0 << 0 << 0 << 0;
        QTest::newRow("x^4 - 2x^2 + x/2") << 2 << 1 << 0 << 1;
        QTest::newRow("1e9 + (x - 1)^4") << 1 << 0 << 0 << 1;
        QTest::newRow("x^3") << 0 << 0 << 1 << 0;
        QTest::newRow("x^3 + x/100") << 0 << 0 << 0 << 0;
        QTest::newRow("x^(2/3)") << 1 << 0 << 0 << 1;
        QTest::newRow("tan x") << 0 << 0 << 0 << 0;
        QTest::newRow("ln(abs(x))") << 0 << 0 << 0 << 0;
        QTest::newRow("x - floor(x)") << 0 << 0 << 0 << 0;
        QTest::newRow("3") << 0 << 0 << 0 << 0;
    }

    void countsCriticalPointsByKind()
    {
        const std::vector<CriticalPoint> criticalPoints = findFormulaCriticalPoints(QTest::currentDataTag());
        const auto countKind = [&](OutcomeKind kind) {
            return int(std::ranges::count(criticalPoints, kind, &CriticalPoint::kind));
        };
        QTEST(countKind(OutcomeKind::Minimum), "minima");
        QTEST(countKind(OutcomeKind::Maximum), "maxima");
        QTEST(countKind(OutcomeKind::Saddle), "saddles");
        const auto isGlobalMinimum = [](const CriticalPoint &criticalPoint) {
            return criticalPoint.isGlobalInView && criticalPoint.kind == OutcomeKind::Minimum;
        };
        QTEST(int(std::ranges::count_if(criticalPoints, isGlobalMinimum)), "globalMinima");
    }

    void findsNonsmoothMinimumOfAckley()
    {
        const CriticalPoint minimum =
            findFormulaCriticalPoints(
                "-20exp(-0.2sqrt((x^2 + y^2)/2)) - exp((cos(2pi x) + cos(2pi y))/2) + e + 20")
                .front();
        QVERIFY(minimum.isGlobalInView && minimum.isNonsmooth);
        COMPARE_CLOSE(std::hypot(minimum.position.x, minimum.position.y), 0, 1e-8);
    }

    void reportsBetterOptimumInViewport()
    {
        // The stationary points of x⁴ − 2x² + x/2 are the roots of 4x³ − 4x + 1/2.
        const QString doubleWell = "x^4 - 2x^2 + x/2";
        QCOMPARE(describeFirstRunOptimum(compileFormula(doubleWell, {1.2})),
                 "A lower minimum is in view at −1.057, where f = −1.515.");
        QCOMPARE(describeFirstRunOptimum(compileFormula(doubleWell, {-1.2})), "");
        QCOMPARE(describeFirstRunOptimum(compileFormula(doubleWell, {1.2}, {.x = Interval{0, 2}})), "");
        QCOMPARE(
            describeFirstRunOptimum(compileFormula("-(" + doubleWell + ")", {1.2}, {}, {.maximize = true})),
            "A higher maximum is in view at −1.057, where f = 1.515.");
        QCOMPARE(describeFirstRunOptimum(compileFormula("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", {2, 1}, {},
                                                        {.learningRate = 0.01})),
                 "");
    }

    void autoscaleIncludesStartAndNearbyOptimum_data()
    {
        QTest::addColumn<Point>("start");
        QTest::addColumn<Point>("criticalPoint");
        QTest::addColumn<double>("maxWidth");
        QTest::newRow("x^2 - 4x") << Point{5} << Point{2} << 15.0;
        QTest::newRow("(x - 1000)^2") << Point{2} << Point{1000} << 4000.0;
        QTest::newRow("(x - 0.002)^2") << Point{0.005} << Point{0.002} << 0.02;
        QTest::newRow("(x - 1e6)^2") << Point{1e6 + 3} << Point{1e6} << 15.0;
        QTest::newRow("x^2") << Point{0} << Point{0} << 15.0;
        QTest::newRow("abs(x + 1)") << Point{2} << Point{-1} << 15.0;
        // The viewport extends in the descent direction, away from the maximum.
        QTest::newRow("x - x^2/2") << Point{0.5} << Point{0} << 15.0;
        QTest::newRow("exp(x)") << Point{2} << Point{0} << 15.0;
        QTest::newRow("3") << Point{2} << Point{2} << 15.0;
        QTest::newRow("(1 - x)^2 + 100(y - x^2)^2") << Point{-1.2, 1} << Point{1, 1} << 10.0;
        QTest::newRow("(x - 300)^2 + (y + 2)^2") << Point{0, 0} << Point{300, -2} << 1000.0;
    }

    void autoscaleIncludesStartAndNearbyOptimum()
    {
        QFETCH(Point, start);
        QFETCH(Point, criticalPoint);
        QFETCH(double, maxWidth);
        const CompiledScene compiledScene = compileFormula(QTest::currentDataTag(), start);
        const Bounds2D bounds = computeViewport(compiledScene);
        for (const Point &point : {start, criticalPoint}) {
            QVERIFY(bounds.x.low < point[0] && point[0] < bounds.x.high);
            const double y = point.size() > 1
                                 ? point[1]
                                 : compiledScene.objective->createEvaluator()->evaluateValue(point);
            QVERIFY(bounds.y.low < y && y < bounds.y.high);
        }
        QVERIFY(bounds.x.length() <= maxWidth);
    }

    void autoscaleIgnoresExtremeValues()
    {
        QVERIFY(computeViewport(compileFormula("tan x", {1}, {.x = Interval{-5, 5}})).y.length() < 30);
        QVERIFY(computeViewport(compileFormula("1/x", {2}, {.x = Interval{-5, 5}})).y.length() < 30);
        QVERIFY(computeViewport(compileFormula("exp(x^2)", {1}, {.x = Interval{-5, 5}})).y.length() < 1000);
    }

    void autoscaleAdaptsToTinyValues()
    {
        QVERIFY(computeViewport(compileFormula("1e-200 x^2", {2}, {.x = Interval{-3, 3}})).y.length() <
                2e-199);
    }

    void viewportIsPinnedUntilStartLeavesIt()
    {
        const CompiledScene before = compileFormula("x^2", {2});
        Scene nearScene = before.scene;
        nearScene.start = {1};
        pinViewport(nearScene, before);
        QVERIFY(nearScene.view.x == computeViewport(before).x);
        Scene farScene = nearScene;
        farScene.start = {100};
        pinViewport(farScene, compileScene(nearScene).value());
        QVERIFY(computeViewport(compileScene(farScene).value()).x.contains(100));
    }

    void findsKinksAtDerivativeDiscontinuities_data()
    {
        QTest::addColumn<Point>("kinks");
        QTest::newRow("abs(x - 1)") << Point{1};
        QTest::newRow("max(x^2, 4)") << Point{-2, 2};
        QTest::newRow("x^(2/3)") << Point{0};
        QTest::newRow("x < 0.5 ? x : 1 - x") << Point{0.5};
        QTest::newRow("abs(x)^2") << Point{};
        QTest::newRow("x abs(x)") << Point{};
        QTest::newRow("floor x") << Point{};
        QTest::newRow("1/abs(x)") << Point{};
    }

    void findsKinksAtDerivativeDiscontinuities()
    {
        QFETCH(Point, kinks);
        std::vector<PlotPoint> actual =
            findKinks(*makeTestObjective(QTest::currentDataTag()), {{0}}, testSearchBounds, 500);
        std::ranges::sort(actual, {}, &PlotPoint::x);
        QCOMPARE(actual.size(), kinks.size());
        for (size_t i = 0; i < kinks.size(); ++i)
            COMPARE_CLOSE(actual[i].x, kinks[i], 1e-8);
    }

    void convexityMatchesHessianDefiniteness()
    {
        // Rosenbrock's Hessian has determinant 80000 (x² − y + 1/200).
        const ValueGrid grid = sampleConvexity(*makeTestObjective("(1 - x)^2 + 100(y - x^2)^2"),
                                               {{0, 0}, 0, 1}, testSearchBounds, 40, 40);
        for (int node = 0; node < 1600; ++node) {
            const int row = node / 40;
            const PlotPoint point = grid.mapToPoint(node % 40, row);
            QCOMPARE(grid.values[node] >= 0, point.y < point.x * point.x + 0.005);
        }
        const ValueGrid semidefiniteGrid =
            sampleConvexity(*makeTestObjective("(0.3x - 0.7y)^4"), {{0, 0}, 0, 1}, testSearchBounds, 40, 40);
        QVERIFY(std::ranges::min(semidefiniteGrid.values) >= 0);
    }

    void classifiesChordRelativeToCurve()
    {
        const auto classifyChord = [](const QString &formula) {
            return testChord(*makeTestObjective(formula), Point{-1}, Point{1.5}).outcome;
        };
        QCOMPARE(classifyChord("x^2"), ChordTest::Outcome::Above);
        QCOMPARE(classifyChord("x^3"), ChordTest::Outcome::Below);
        QCOMPARE(classifyChord("0.1x + 7"), ChordTest::Outcome::Touching);
        QCOMPARE(classifyChord("sqrt(x^2 - 0.5)"), ChordTest::Outcome::Undefined);
    }
};

DOWNHILL_TEST(CriticalPointTest)
#include "criticalpointtest.moc"
