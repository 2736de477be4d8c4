#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/panels/detailtabs.h"
#include "ui/plots/basins/attractorpalette.h"
#include "ui/plots/basins/basinlegend.h"
#include "ui/plots/basins/outcomepainting.h"
#include "ui/plots/charts/sweepplot.h"
#include "ui/plots/multistart/multistartview.h"
#include "ui/plots/surface/surfaceprojector.h"

#include <QSignalSpy>

#include <ranges>

using namespace downhill;

namespace {

Scene makeAnalysisScene(const QString &formula, const Point &start, const RunOptions &run,
                        PlotKind plotKind = PlotKind::Contours)
{
    Scene scene{.formula = formula, .start = start, .runs = {run}};
    scene.view.x = scene.view.y = Interval{-5, 5};
    scene.view.plotKind = plotKind;
    return scene;
}

Scene makeHimmelblauScene(double rate, PlotKind plotKind)
{
    return makeAnalysisScene("(x^2+y-11)^2+(x+y^2-7)^2", {0, 0}, {.learningRate = rate}, plotKind);
}

BasinMap computeSceneBasins(const Scene &scene, double rate, int resolution)
{
    const CompiledScene compiledScene = compileScene(scene).value();
    return *computeBasinMap(*compiledScene.optimizers[0], rate, {},
                            {compiledScene.slice(), computeViewport(compiledScene), resolution, resolution});
}

// Searches the first four hues. Returns -1 for gray or no match.
int findBasinHueIndex(const QColor &color)
{
    for (int hue = 0; hue < 4 && color.hsvSaturation() > 25; ++hue) {
        if (std::abs(computeBasinColor(hue, 0.5, {}).hsvHue() - color.hsvHue()) < 8)
            return hue;
    }
    return -1;
}

void selectDetailTab(WindowFixture &fixture, const QString &title)
{
    selectTab(*fixture.window.detailTabs().findChild<QTabBar *>(), title);
}

SweepPlot *openSweepTab(WindowFixture &fixture)
{
    selectDetailTab(fixture, "Step sizes");
    fixture.waitUntilIdle();
    fixture.waitUntilIdle(); // for any job that the first results started
    return fixture.window.findChild<SweepPlot *>();
}

} // namespace

class AnalysisViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void basinColorPredictsRunEndPoint()
    {
        // At this rate, the basins are finely interleaved in the outer part of the map.
        WindowFixture fixture(makeHimmelblauScene(0.0125, PlotKind::Basins), {1024, 700});
        fixture.session.playback().seek(0);
        fixture.waitUntilIdle();
        const QImage map = grabImage(fixture.firstPlot());
        const QSignalSpy busySpy(&fixture.session.jobManager(), &JobManager::busyChanged);
        std::map<int, Point> endPointByHue;
        for (int i = 0; i < 60; ++i) {
            const QPoint pixel =
                fixture.mapToPixel((i % 2 == 0 ? 1 : -1) * (5.6 + 0.03 * i), i % 4 < 2 ? 1.3 : -2.2);
            QTest::mouseClick(fixture.firstPlot(), Qt::LeftButton, {}, pixel);
            QCoreApplication::processEvents();
            const Run &run = fixture.run();
            const int hue = findBasinHueIndex(map.pixelColor(pixel));
            QCOMPARE(run.outcome.kind == OutcomeKind::Minimum, hue >= 0);
            const PointView end = run.point(run.lastStep());
            if (hue >= 0)
                QVERIFY(distance(endPointByHue.try_emplace(hue, end.begin(), end.end()).first->second, end) <
                        1e-4);
        }
        QCOMPARE(endPointByHue.size(), size_t(4));
        QCOMPARE(busySpy.count(), 0); // moving the start does not recompute the map
    }

    void attractorHueIsStableAcrossMaps()
    {
        // At rate 0.022, two of the four minima are unstable.
        const Scene scene = makeHimmelblauScene(0.01, PlotKind::Basins);
        AttractorPalette palette;
        const std::vector<int> initialHues = palette.assignHues(computeSceneBasins(scene, 0.01, 30));
        QCOMPARE(palette.assignHues(computeSceneBasins(scene, 0.022, 30)),
                 (std::vector{initialHues[1], initialHues[2]}));
        QCOMPARE(palette.assignHues(computeSceneBasins(scene, 0.009, 50)), initialHues);
    }

    void adjacentBasinsHaveDistinctHues()
    {
        Scene scene = makeAnalysisScene("x^2 + y^2 - 10cos(2πx) - 10cos(2πy)", {1, 1}, {}, PlotKind::Basins);
        scene.view.x = scene.view.y = Interval{-9.4, 9.4};
        const BasinMap map = computeSceneBasins(scene, 0.002, 60);
        QCOMPARE(map.attractors.size(), size_t(19 * 19));
        const std::vector<int> hues = AttractorPalette().assignHues(map);
        for (size_t a = 0; a < hues.size(); ++a) {
            for (size_t b = 0; b < a; ++b)
                QVERIFY(hues[a] != hues[b] ||
                        distance(map.attractors[a].point, map.attractors[b].point) > 1.5);
        }
    }

    void percentagesNeverRoundToZeroOrHundred()
    {
        QStringList actual;
        for (const double fraction : {1e-5, 0.004, 0.25, 0.996, 0.99999, 1.0})
            actual << formatPercentage(fraction);
        QCOMPARE(actual, (QStringList{"<0.1%", "0.4%", "25%", "99.6%", ">99.9%", "100%"}));
    }

    void multiStartExtendsPlaybackAndSummarizesMinima()
    {
        WindowFixture fixture(makeAnalysisScene("(x^2-1)^2", {1}, {.learningRate = 0.01}));
        QCOMPARE(fixture.session.playback().lastStep(), 0);
        for (QAction *action : fixture.window.findChildren<QAction *>()) {
            if (action->text() == "100 starts")
                action->trigger();
        }
        QCOMPARE(fixture.scene().view.multiStart.startCount, 100);
        QCOMPARE(fixture.session.playback().lastStep(), 200);
        QVERIFY(fixture.session.playback().isPlaying());
        fixture.undoStack().undo();
        QCOMPARE(fixture.session.playback().lastStep(), 0);

        const CompiledScene &compiledScene = fixture.session.snapshot()->compiledScene;
        const MultiStart multiStart = *runMultiStart(*compiledScene.optimizers[0], 0.05, {},
                                                     {compiledScene.slice(), {{-2, 2}, {0, 1}}, 10});
        QCOMPARE(
            describeMultiStart(multiStart, false, false, "f"),
            (QStringList{"Best of 10 starts: f = 0", "Minimum at −1, found by 5", "1 other is as good"}));
    }

    void rateHandleSnapsToMarkedRates()
    {
        WindowFixture fixture(makeAnalysisScene("x^2 - 4x", {5}, {.learningRate = 0.05}));
        SweepPlot *plot = openSweepTab(fixture);
        const auto mapNearRate = [&](double rate) {
            return plot->transform().mapToPixel({std::log10(rate), 1}).toPoint() + QPoint(3, 0);
        };
        QTest::mousePress(plot, Qt::LeftButton, {}, plot->handlePosition(0).toPoint());
        QTest::mouseMove(plot, mapNearRate(0.5));
        QCOMPARE(fixture.scene().runs[0].learningRate, 0.5);
        QTest::mouseMove(plot, mapNearRate(1));
        QTest::mouseRelease(plot, Qt::LeftButton, {}, mapNearRate(1));
        QCOMPARE(fixture.scene().runs[0].learningRate, 1.0);
        QCOMPARE(fixture.undoStack().count(), 1);

        for (int i = 0; i < 20 && fixture.scene().runs[0].learningRate > 0.5; ++i)
            QTest::keyClick(plot, Qt::Key_Left);
        QCOMPARE(fixture.scene().runs[0].learningRate, 0.5);
    }

    void sweepRecomputesOnlyWhileVisible()
    {
        // f″ is 24 at the minimum x = −2, and 12 at x = 1.
        WindowFixture fixture(makeAnalysisScene("x^4 + 4x^3/3 - 4x^2", {1.1}, {.learningRate = 0.05}));
        const auto moveStart = [&](double x) {
            fixture.session.document().edit("move", [x](Scene &scene) { scene.start = {x}; }).value();
            fixture.waitUntilIdle();
        };
        const SweepPlot *plot = openSweepTab(fixture);
        COMPARE_CLOSE(*plot->analysis()->stabilityLimit, 2.0 / 12, 1e-6);
        moveStart(-2.1);
        COMPARE_CLOSE(*plot->analysis()->stabilityLimit, 2.0 / 24, 1e-6);

        selectDetailTab(fixture, "This step");
        moveStart(1.1);
        QVERIFY(!plot->analysis());
    }

    void appliesThreeExampleRates()
    {
        WindowFixture fixture(makeAnalysisScene("x^2 - 4x", {5}, {.learningRate = 0.05}));
        openSweepTab(fixture);
        fixture.click("Too small, best, too large");
        fixture.waitUntilIdle();
        std::vector<OutcomeKind> outcomes;
        for (const RunPtr &run : fixture.session.snapshot()->runs)
            outcomes.push_back(run->outcome.kind);
        QCOMPARE(outcomes,
                 (std::vector{OutcomeKind::Unfinished, OutcomeKind::Minimum, OutcomeKind::Diverged}));
        QCOMPARE(fixture.scene().runs[1].learningRate, 0.5);
    }

    void surfaceOccludesOverlays()
    {
        const CompiledScene compiledScene =
            compileScene(makeAnalysisScene("exp(-x^2-y^2)", {1, 1}, {}, PlotKind::Surface)).value();
        const HeightField heightField = sampleHeightField(*compiledScene.objective, compiledScene.slice(),
                                                          computeViewport(compiledScene), 193 * 193);
        const QRectF bounds(0, 0, 600, 500);
        for (const double azimuth : {0, 180}) {
            const Projection projection({azimuth, 20}, bounds, 1);
            const SurfaceFramebuffer framebuffer(heightField, projection, bounds, 1,
                                                 SurfaceFramebuffer::RenderQuality::Preview, {});
            const SurfaceProjector projector{heightField, projection, framebuffer, bounds};
            const double farSign = azimuth == 0 ? 1 : -1;
            QVERIFY(projector.projectPoint({0, 2 * farSign})->isOccluded);
            QVERIFY(!projector.projectPoint({0, -2 * farSign})->isOccluded &&
                    !projector.projectPoint({3, 2 * farSign})->isOccluded);
            const PlotPoint picked =
                *projector.pickPoint(projector.projectPoint({0.3, -0.8 * farSign})->pixel);
            QVERIFY(std::hypot(picked.x - 0.3, picked.y + 0.8 * farSign) < 0.05);
            // A line behind the peak splits into two visible segments.
            const QLineF line(projector.topDownTransform().mapToPixel({-4, 2 * farSign}),
                              projector.topDownTransform().mapToPixel({4, 2 * farSign}));
            QCOMPARE(projector.projectLines({&line, 1}).size(), size_t(2));
        }
    }

    void surfaceSupportsRotationAndStartPicking()
    {
        WindowFixture fixture(makeAnalysisScene("x + y/5", {-4, -4}, {}, PlotKind::Surface));
        const QPoint center = fixture.firstPlot()->createContext().bodyRect.center().toPoint();
        QTest::mouseClick(fixture.firstPlot(), Qt::LeftButton, {}, center);
        QVERIFY(norm(fixture.scene().start) < 1);

        const QPoint dragStart = center + QPoint(80, 0);
        QTest::mousePress(fixture.firstPlot(), Qt::LeftButton, {}, dragStart);
        QTest::mouseMove(fixture.firstPlot(), dragStart + QPoint(50, 25));
        QTest::mouseRelease(fixture.firstPlot(), Qt::LeftButton, {}, dragStart + QPoint(50, 25));
        QTest::keyClick(fixture.firstPlot(), Qt::Key_Left, Qt::ShiftModifier);
        QTest::keyClick(fixture.firstPlot(), Qt::Key_Plus);
        QCOMPARE(fixture.scene().view.camera, (Camera{-50, 45, 1.25}));
        QTest::keyClick(fixture.firstPlot(), Qt::Key_0);
        QCOMPARE(fixture.scene().view.camera, Camera{});
    }

    void exportRendersWithoutBackgroundJobs_data()
    {
        QTest::addColumn<PlotKind>("plotKind");
        QTest::newRow("basins") << PlotKind::Basins;
        QTest::newRow("surface") << PlotKind::Surface;
    }

    void exportRendersWithoutBackgroundJobs()
    {
        QFETCH(PlotKind, plotKind);
        Scene scene = makeHimmelblauScene(0.01, plotKind);
        scene.view.multiStart.startCount = 100;
        Session session(compileScene(scene).value());
        PlotGridRenderer renderer(session);
        QImage image(400, 400, QImage::Format_RGB32);
        QPainter painter(&image);
        renderer.paint(painter, image.rect(), 5);
        QVERIFY(!session.jobManager().isBusy());
        // Most of the center row is the colored map or surface; the rest is labels and points.
        const auto isColored = [&](int x) { return image.pixelColor(x, 200).hsvSaturation() > 15; };
        QVERIFY(std::ranges::count_if(std::views::iota(120, 320), isColored) > 120);
    }
};

DOWNHILL_TEST(AnalysisViewsTest)
#include "analysisviewstest.moc"
