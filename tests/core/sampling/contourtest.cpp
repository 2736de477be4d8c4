#include "core/sampling/contourlevels.h"
#include "core/sampling/heightfield.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

#include <numbers>

using namespace downhill;

namespace {

Contours traceFormulaContours(const QString &formula, std::vector<double> levels = {},
                              Bounds2D bounds = {{-4, 4}, {-4, 4}})
{
    const ObjectivePtr objective = makeTestObjective("f(x, y) = " + formula);
    const Slice plane{{0, 0}, 0, 1};
    ValueGrid grid = sampleGrid(*objective, plane, bounds, 150, 140);
    if (levels.empty())
        levels = selectContourLevels(grid);
    return traceContours(*objective, plane, std::move(grid), std::move(levels));
}

HeightField sampleFormulaHeightField(const QString &formula, const Bounds2D &bounds = {{-2, 2.1}, {-2, 2.1}})
{
    return sampleHeightField(*makeTestObjective(formula), {{0, 0}, 0, 1}, bounds, 193 * 193);
}

} // namespace

class ContourTest : public QObject
{
    Q_OBJECT

private slots:
    void paraboloidContoursAreClosedCircles()
    {
        const Contours contours = traceFormulaContours("x^2 + y^2", {1, 9, 25});
        QCOMPARE(contours.lines.size(), 6); // the largest circle is clipped into four arcs
        for (const ContourLine &line : contours.lines) {
            const PlotPoint first = line.points.front();
            const PlotPoint last = line.points.back();
            QCOMPARE(std::hypot(first.x - last.x, first.y - last.y) < 1e-12, line.levelIndex < 2);
            for (const PlotPoint point : line.points)
                COMPARE_CLOSE(std::hypot(point.x, point.y), 1 + 2 * line.levelIndex, 1e-3);
        }
        QCOMPARE(contours.resolution, Contours::Resolution::Resolved);
    }

    void contoursDoNotCrossSaddle()
    {
        const Contours contours = traceFormulaContours("xy", {1e-5});
        QCOMPARE(contours.lines.size(), 2);
        for (const ContourLine &line : contours.lines)
            QVERIFY(std::ranges::all_of(line.points,
                                        [&](PlotPoint point) { return point.x * line.points[0].x > 0; }));
    }

    void verticesMatchContourLevel_data()
    {
        QTest::addColumn<double>("tolerance");
        QTest::newRow("1/(x - 0.7y)") << 0.5;
        QTest::newRow("tan(x) + y") << 0.5;
        QTest::newRow("floor(x) + y/3") << 1e-9;
        QTest::newRow("x < y/2 ? y : y + 2") << 1e-9;
        QTest::newRow("atan2(y, x)") << 0.2;
        QTest::newRow("ln(xy)") << 0.2;
    }

    // Fails if a contour is interpolated across a pole or a discontinuity.
    void verticesMatchContourLevel()
    {
        QFETCH(double, tolerance);
        const Contours contours = traceFormulaContours(QTest::currentDataTag());
        const ObjectivePtr objective = makeTestObjective(QString("f(x, y) = ") + QTest::currentDataTag());
        const auto evaluator = objective->createEvaluator();
        QVERIFY(contours.lines.size() >= 10);
        for (const ContourLine &line : contours.lines) {
            for (const PlotPoint point : line.points)
                COMPARE_CLOSE(evaluator->evaluateValue(Point{point.x, point.y}),
                              contours.levels[line.levelIndex], tolerance);
        }
    }

    void continuousSingularityDoesNotSplitContour()
    {
        const Contours contours = traceFormulaContours("(x < 0 ? -x : x^2) + y^2", {2});
        QCOMPARE(contours.lines.size(), 1);
        QCOMPARE(std::count(contours.discontinuities.begin(), contours.discontinuities.end(), true), 0);
    }

    void undefinedNodesHaveSeparateBand()
    {
        const Contours contours = traceFormulaContours("ln(xy)");
        QCOMPARE(std::ranges::count(contours.bands, Contours::undefinedBand), 150 * 140 / 2);
    }

    void levelsAdaptToValueDistribution()
    {
        const std::vector<double> rosenbrockLevels =
            traceFormulaContours("(1 - x)^2 + 100(y - x^2)^2", {}, {{-2, 2}, {-1, 3}}).levels;
        QVERIFY(rosenbrockLevels.front() < 3 && rosenbrockLevels.back() > 1000);
        // Levels concentrate on the Gaussian, not on its flat tails.
        for (const char *formula : {"-exp(-x^2 - y^2)", "exp(-x^2 - y^2)", "1e9 + exp(-x^2 - y^2)"}) {
            const std::vector<double> levels = traceFormulaContours(formula).levels;
            const auto isAwayFromAsymptote = [](double level) {
                return std::fmod(std::abs(level), 1) > 0.01;
            };
            QVERIFY2(std::ranges::count_if(levels, isAwayFromAsymptote) >= 12, formula);
        }
        // Levels span both the values near 1e300 and those near the minimum.
        const std::vector<double> steepLevels =
            traceFormulaContours("exp(x^2 + y^2)", {}, {{-30, 30}, {-30, 30}}).levels;
        QVERIFY(steepLevels.front() < 1e10 && steepLevels.back() > 1e200);
        QVERIFY(traceFormulaContours("3").levels.empty());
        QVERIFY(traceFormulaContours("sqrt(-1 - x^2)").levels.empty());
        QVERIFY(traceFormulaContours("sin(x)^2 + cos(x)^2").levels.empty());
        QCOMPARE(traceFormulaContours("x < y ? 1 : 2").levels, std::vector{1.5});
    }

    void levelsIgnoreNodesNearPole()
    {
        // Columns are 0.06 apart, and column 60 is within 1e-7 of the pole at π/2.
        const double left = std::numbers::pi / 2 + 1e-7 - 60 * 0.06;
        const Contours contours =
            traceFormulaContours("tan(x) + tan(y)", {}, {{left, left + 149 * 0.06}, {-4, 4}});
        QVERIFY(std::ranges::count_if(contours.levels, [](double level) { return std::abs(level) < 10; }) >=
                6);
    }

    void heightFieldOmitsUndefinedAndDiscontinuousCells()
    {
        const HeightField paraboloid = sampleFormulaHeightField("x^2 + y^2", {{-1, 1}, {-1, 1}});
        QCOMPARE(paraboloid.valueRange, (Interval{0, 2}));
        COMPARE_CLOSE(paraboloid.interpolateHeight(0.75, 0.5), 0.125, 1e-6);
        QVERIFY(std::isnan(paraboloid.interpolateHeight(1.01, 0.5)));

        const double originFraction = 2 / 4.1;
        const HeightField hemisphere = sampleFormulaHeightField("sqrt(1 - x^2 - y^2)");
        QVERIFY(std::isnan(hemisphere.interpolateHeight(0.1, 0.1)) &&
                hemisphere.interpolateHeight(originFraction, originFraction) > 0.99);
        const HeightField pole = sampleFormulaHeightField("1/x + y");
        QVERIFY(pole.isClippedAbove && pole.isClippedBelow &&
                std::isnan(pole.interpolateHeight(originFraction, 0.5)));
        QVERIFY(!std::isnan(pole.interpolateHeight(0.2, 0.5)));
        QVERIFY(
            std::isnan(sampleFormulaHeightField("sign(x) + y/10").interpolateHeight(originFraction, 0.5)));
        QVERIFY(sampleFormulaHeightField("1/(x^2 + y^2)").isClippedAbove);
        QVERIFY(!sampleFormulaHeightField("-1/(1 + 5x^2 + 5y^2)").isClippedBelow);
    }

    void detectsUndersampledGrid()
    {
        // Each width aliases differently: some grids look like noise, others like a smooth function.
        for (const double halfWidth : {1e3, 3e4, 7e5, 2e7, 5e8}) {
            const Bounds2D bounds{{-halfWidth, halfWidth}, {-halfWidth, halfWidth}};
            const Contours contours = traceFormulaContours("sin(x) + cos(y)", {}, bounds);
            QCOMPARE(contours.resolution, Contours::Resolution::Aliased);
            QVERIFY(contours.lines.empty());
            const HeightField heightField =
                sampleHeightField(*makeTestObjective("sin(x) + cos(y)"), {{0, 0}, 0, 1}, bounds, 1e4);
            QVERIFY(std::isnan(heightField.interpolateHeight(0.5, 0.5)));
        }
        for (const char *formula : {"tan(x) + tan(y)", "floor(3x) + floor(3y)", "sin(9x) sin(9y)"})
            QVERIFY2(traceFormulaContours(formula).resolution != Contours::Resolution::Aliased, formula);
    }
};

DOWNHILL_TEST(ContourTest)
#include "contourtest.moc"
