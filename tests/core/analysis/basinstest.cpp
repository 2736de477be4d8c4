#include "core/analysis/basins.h"
#include "core/analysis/sweep.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

using namespace downhill;

namespace {

BasinGrid makeSquareGrid(double halfWidth, int size)
{
    return {{{0, 0}, 0, 1}, {{-halfWidth, halfWidth}, {-halfWidth, halfWidth}}, size, size};
}

std::vector<Attractor> filterMinima(const BasinMap &map)
{
    std::vector<Attractor> minima = map.attractors;
    std::erase_if(minima, [](const Attractor &attractor) { return attractor.kind != OutcomeKind::Minimum; });
    return minima;
}

} // namespace

class BasinsTest : public QObject
{
    Q_OBJECT

private slots:
    void himmelblauBasinSizesMatchNumPy()
    {
        const auto map = computeBasinMap(*makeTestOptimizer("(x^2+y-11)^2+(x+y^2-7)^2"), 0.004, {3000},
                                         makeSquareGrid(5, 128));
        const std::vector<std::pair<Point, int>> expected{
            {{-3.7793, -3.2832}, 3885}, {{-2.8051, 3.1313}, 4255}, {{3, 2}, 4195}, {{3.5844, -1.8481}, 4049}};
        QCOMPARE(map->attractors.size(), expected.size());
        for (size_t i = 0; i < expected.size(); ++i) {
            QVERIFY(distance(map->attractors[i].point, expected[i].first) < 1e-4);
            QCOMPARE(map->attractors[i].cellFraction * 128 * 128, double(expected[i].second));
        }
    }

    void everyCellMatchesSingleRun()
    {
        const std::vector<std::pair<const char *, RunOptions>> cases{
            {"(x^2+y-11)^2+(x+y^2-7)^2", {0.022}},
            {"x^2+y^2-10cos(2 pi x)-10cos(2 pi y)", {0.012}},
            {"sin(x y) + x^2/9 - ln(y+3)", {.learningRate = 0.3, .method = "momentum"}},
            {"-exp(-x^2-y^2)", {.learningRate = 0.2, .method = "adam"}},
            {"abs(x) + max(0, y)^2", {0.125}},
            {"x^3 - 3x + y^2", {.learningRate = 0.1, .noiseDeviation = 0.2}},
            {"(x^2+y-11)^2+(x+y^2-7)^2", {.learningRate = 1, .method = "newton"}},
            {"x^4 - x^2 + cosh y", {.learningRate = 1, .method = "bfgs"}},
        };
        for (const auto &[formula, options] : cases) {
            const OptimizerPtr optimizer = makeTestOptimizer(formula, options);
            const BasinGrid grid = makeSquareGrid(4.5, 18);
            const auto map = computeBasinMap(*optimizer, options.learningRate, {}, grid);
            for (int cellIndex = 0; cellIndex < 18 * 18; ++cellIndex) {
                const RunPtr run = optimizer->run(grid.computeStart(cellIndex % 18, cellIndex / 18),
                                                  options.learningRate, {});
                const BasinCell &mapCell = map->cells[cellIndex];
                QVERIFY2(mapCell.kind() == run->outcome.kind && int(mapCell.stepCount) == run->lastStep(),
                         qPrintable(QString("%1, cell %2").arg(formula).arg(cellIndex)));
                if (mapCell.attractorIndex >= 0 && !map->attractors[mapCell.attractorIndex].isNonIsolated)
                    QVERIFY(distance(map->attractors[mapCell.attractorIndex].point,
                                     run->point(run->lastStep())) < 0.1);
            }
        }
    }

    void zeroToleranceMapDetectsOverflowAtExactStep()
    {
        for (const RunOptions &options :
             {RunOptions{0.022}, RunOptions{.learningRate = 0.02, .method = "momentum"}}) {
            const OptimizerPtr optimizer = makeTestOptimizer("(x^2+y-11)^2+(x+y^2-7)^2", options);
            const BasinGrid grid = makeSquareGrid(7, 24);
            const auto map = computeBasinMap(*optimizer, options.learningRate, {300, 0}, grid);
            QVERIFY(map->outcomeFractions[int(OutcomeKind::Diverged)] > 0.1 &&
                    map->outcomeFractions[int(OutcomeKind::Diverged)] < 0.9);
            for (int cellIndex = 0; cellIndex < 24 * 24; ++cellIndex) {
                const RunPtr run = optimizer->run(grid.computeStart(cellIndex % 24, cellIndex / 24),
                                                  options.learningRate, {300, 0});
                QCOMPARE(map->cells[cellIndex].kind(), run->outcome.kind);
                QCOMPARE(int(map->cells[cellIndex].stepCount), run->lastStep());
            }
        }
    }

    void resultIsIndependentOfThreadCount()
    {
        const OptimizerPtr optimizer = makeTestOptimizer("x^2+y^2-10cos(2 pi x)-10cos(2 pi y)");
        std::vector<BasinMap> maps;
        for (const char *threadCount : {"1", "5"}) {
            qputenv("DOWNHILL_THREADS", threadCount);
            maps.push_back(*computeBasinMap(*optimizer, 0.002, {}, makeSquareGrid(5.2, 150)));
        }
        qunsetenv("DOWNHILL_THREADS");
        QCOMPARE(filterMinima(maps[0]).size(), size_t(121));
        QCOMPARE(maps[0].attractors[0].value, -20.0);
        QVERIFY(std::ranges::equal(maps[0].attractors, maps[1].attractors, {}, &Attractor::point,
                                   &Attractor::point));
        QVERIFY(std::ranges::equal(maps[0].cells, maps[1].cells, {}, &BasinCell::attractorIndex,
                                   &BasinCell::attractorIndex));
    }

    void nonIsolatedMinimaFormOneAttractor()
    {
        const std::vector<std::tuple<const char *, double, int, size_t, bool>> cases{
            {"(x+y)^2", 0.1, 500, 1, true},
            {"(x^2+y^2-1)^2", 0.02, 2000, 1, true},
            {"f(x,y) = (x^2-1)^2", 0.02, 2000, 2, true},
            {"x^4+y^2", 0.1, 50'000, 1, false}};
        for (const auto &[formula, rate, maxSteps, expectedCount, isNonIsolated] : cases) {
            const auto minima = filterMinima(
                *computeBasinMap(*makeTestOptimizer(formula), rate, {maxSteps}, makeSquareGrid(2, 40)));
            QCOMPARE(minima.size(), expectedCount);
            QCOMPARE(minima[0].isNonIsolated, isNonIsolated);
            COMPARE_CLOSE(minima[0].cellFraction, 1.0 / double(expectedCount), 1e-12);
        }
    }

    void basinBoundaryIn1DIsLocalMaximum()
    {
        const auto map =
            computeBasinMap(*makeTestOptimizer("(x^2-1)^2"), 0.02, {1000}, {{{0}}, {{-1, 2}}, 300});
        QCOMPARE(map->attractors.size(), size_t(2));
        COMPARE_CLOSE(map->attractors[0].cellFraction, 1.0 / 3, 1e-12);
    }

    void canceledTaskReturnsNoResult()
    {
        std::stop_source source;
        const TaskContext task{source.get_token(), [&](double) { source.request_stop(); }};
        QVERIFY(
            !computeBasinMap(*makeTestOptimizer("x^2+y^2"), 1e-9, {1'000'000}, makeSquareGrid(1, 512), task));
        QVERIFY(!makeTestOptimizer("x^2")->run(Point{1}, 1e-9, {1'000'000}, task));
    }

    void rejectsMapWithTooManyStationaryPoints()
    {
        // There is a minimum at every integer lattice point: 81 in this grid, which is a single tile.
        const BasinGrid grid{{{0, 0}, 0, 1}, {{-4.4, 4.4}, {-4.4, 4.4}}, 16, 16};
        const OptimizerPtr optimizer = makeTestOptimizer("-cos(2 pi x) - cos(2 pi y)");
        QCOMPARE(computeBasinMap(*optimizer, 0.02, {}, grid, {}, 81)->attractors.size(), 81);
        QVERIFY(!computeBasinMap(*optimizer, 0.02, {}, grid, {}, 80));
    }

    // For Hessian eigenvalues a ≤ b, the optimal rate is 2/(a + b) and the maximum stable rate is 2/b.
    void sweepFindsOptimalAndMaxStableRates()
    {
        const std::vector<double> rates = makeLogspace({0.001, 1}, 400);
        QVERIFY(rates.front() == 0.001 && rates.back() == 1);
        const auto sweep = sweepRates(*makeTestOptimizer("x^2+9y^2"), Point{-5, -4}, rates, {2000});
        COMPARE_CLOSE(*sweep->bestRate / 0.1, 1, 0.03);
        COMPARE_CLOSE(*sweep->maxConvergedRate * 9, 1, 0.03);
        QCOMPARE(sweepRates(*makeTestOptimizer("x^2+9y^2"), Point{-5, -4}, rates, {2000, 0})->bestRate,
                 sweep->bestRate);
        for (const Sweep::Entry &entry : sweep->entries)
            QCOMPARE(entry.kind == OutcomeKind::Diverged, entry.rate > 1.0 / 9);
    }

    void sweepExcludesPlateauFromStableRates()
    {
        const auto sweep =
            sweepRates(*makeTestOptimizer("-exp(-x^2)"), Point{0.5}, makeLogspace({0.01, 100}, 100), {});
        QCOMPARE(sweep->entries.back().kind, OutcomeKind::Plateau);
        QVERIFY(*sweep->maxConvergedRate < 1);
    }
};

DOWNHILL_TEST(BasinsTest)
#include "basinstest.moc"
