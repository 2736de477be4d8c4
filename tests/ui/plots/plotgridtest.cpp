#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/plots/charts/losspainter.h"
#include "ui/plots/contourpainting.h"
#include "ui/plots/thumbnail.h"
#include "ui/plots/viewcommands.h"

#include <QBuffer>
#include <QDialog>
#include <QSignalSpy>
#include <QSvgGenerator>

using namespace downhill;

namespace {

Scene makeQuadraticScene()
{
    Scene scene = makeThreeRateScene(200);
    scene.view = {.x = Interval{-6, 2}, .y = Interval{-4, 4}};
    return scene;
}

void dragOnPlot(QWidget *plot, QPoint from, QPoint to)
{
    QTest::mousePress(plot, Qt::LeftButton, {}, from);
    for (const double fraction : {0.3, 0.6, 1.0}) {
        QTest::mouseMove(plot, from + (to - from) * fraction);
        QCoreApplication::processEvents();
    }
    QTest::mouseRelease(plot, Qt::LeftButton, {}, to);
}

int countRunPixels(const QImage &image, int styleIndex, QRect rect = {})
{
    rect = rect.isNull() ? image.rect() : rect;
    const QRgb color = Theme().runColor(styleIndex).rgb();
    int count = 0;
    for (int y = rect.top(); y <= rect.bottom(); ++y) {
        for (int x = rect.left(); x <= rect.right(); ++x)
            count += image.pixel(x, y) == color;
    }
    return count;
}

QRect makeProbeRect(QPointF pixel)
{
    return {pixel.toPoint() - QPoint(2, 2), QSize(5, 5)};
}

template <typename Renderer>
QImage renderToImage(Session &session, double playhead, QSize size = {900, 400})
{
    QImage image(size, QImage::Format_RGB32);
    image.fill(session.theme().window);
    QPainter painter(&image);
    Renderer(session).paint(painter, image.rect(), playhead);
    return image;
}

} // namespace

class PlotGridTest : public QObject
{
    Q_OBJECT

private slots:
    void startDragIsOneUndoCommandAndPreservesViewport()
    {
        WindowFixture fixture(makeQuadraticScene());
        const PlotTransform transform = fixture.plotTransform();
        dragOnPlot(fixture.firstPlot(), fixture.mapToPixel(-5, 2.5), fixture.mapToPixel(-2, -1));
        QVERIFY(distance(fixture.scene().start, Point{-2, -1}) < 0.05);
        QCOMPARE(fixture.run(2).point(0)[0], fixture.scene().start[0]);

        // Drag beyond the corner, across the margin added by equal axes.
        dragOnPlot(fixture.firstPlot(), fixture.mapToPixel(-2, -1), {-200, -200});
        QVERIFY(transform.contains({fixture.scene().start[0], fixture.scene().start[1]}));
        QVERIFY(QLineF(fixture.plotTransform().mapToPixel({0, 0}), transform.mapToPixel({0, 0})).length() <
                1e-6);

        QCOMPARE(fixture.undoStack().count(), 2);
        fixture.undoStack().setIndex(0);
        QVERIFY(fixture.scene() == makeQuadraticScene());
    }

    void clickAndArrowKeysMoveStart()
    {
        WindowFixture fixture(makeQuadraticScene());
        fixture.firstPlot()->setFocus();
        fixture.pressKey(Qt::Key_Right);
        fixture.pressKey(Qt::Key_Down);
        QCOMPARE(fixture.scene().start, (Point{-4.9, 2.4}));
        fixture.clickPlot(1, -3);
        QVERIFY(distance(fixture.scene().start, Point{1, -3}) < 0.05);
    }

    void perRunStartMovesIndependently()
    {
        Scene scene = makeQuadraticScene();
        scene.runs[1].start = Point{1, 1};
        scene.view.layout = PlotLayout::Overlay;
        WindowFixture fixture(scene);
        dragOnPlot(fixture.firstPlot(), fixture.mapToPixel(1, 1), fixture.mapToPixel(0, 3));
        QVERIFY(distance(*fixture.scene().runs[1].start, Point{0, 3}) < 0.05);
        QCOMPARE(fixture.scene().start, scene.start);
    }

    void plotsShareViewportWithEqualAxes()
    {
        WindowFixture fixture(makeQuadraticScene());
        const QPoint pressPosition = fixture.mapToPixel(0, -2);
        dragOnPlot(fixture.firstPlot(), pressPosition, pressPosition - QPoint(60, 40));
        const QPoint anchor = fixture.mapToPixel(0, -2);
        QCOMPARE(anchor, pressPosition - QPoint(60, 40));

        const double width = fixture.scene().view.x->length();
        QWheelEvent wheel(anchor, fixture.firstPlot()->mapToGlobal(anchor), {}, {0, 240}, {}, {},
                          Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(fixture.firstPlot(), &wheel);
        COMPARE_CLOSE(fixture.scene().view.x->length(), width / 1.44, 1e-12);
        QVERIFY((fixture.mapToPixel(0, -2) - anchor).manhattanLength() <= 1);
        for (const ObjectivePlot *plot : fixture.window.plotGrid().plots()) {
            const PlotTransform transform = plot->createContext().transform();
            QVERIFY(transform == fixture.plotTransform());
            COMPARE_CLOSE(transform.area.width() / transform.region.x.length(),
                          transform.area.height() / transform.region.y.length(), 1e-9);
        }
        QCOMPARE(fixture.scene().start, makeQuadraticScene().start);
        QCOMPARE(fixture.undoStack().count(), 0);

        setViewport(fixture.session, {{100, 101}, {100, 101}});
        fixture.click("Fit view");
        QVERIFY(fixture.plotTransform().contains({-5, 2.5}) && fixture.plotTransform().contains({0, 0}));
    }

    void pinchZoomsAboutGestureCenter()
    {
        WindowFixture fixture(makeQuadraticScene());
        const QPoint anchor = fixture.mapToPixel(-3, 1);
        const QPointingDevice touchpad("pad", 1, QInputDevice::DeviceType::TouchPad,
                                       QPointingDevice::PointerType::Finger, {}, 2, 0);
        for (const double zoomDelta : {0.25, 0.6}) {
            const QPoint windowPosition = fixture.firstPlot()->mapTo(&fixture.window, anchor);
            QNativeGestureEvent pinch(Qt::ZoomNativeGesture, &touchpad, 2, windowPosition, windowPosition,
                                      fixture.firstPlot()->mapToGlobal(anchor), zoomDelta, {});
            QCoreApplication::sendEvent(fixture.window.windowHandle(), &pinch);
        }
        COMPARE_CLOSE(fixture.scene().view.x->length(), 8 / (1.25 * 1.6), 1e-12);
        QVERIFY((fixture.mapToPixel(-3, 1) - anchor).manhattanLength() <= 2);
    }

    void plotRepaintsOncePerChange()
    {
        class CountingPlot : public Plot
        {
        public:
            using Plot::Plot;
            int staticPaintCount = 0;

        protected:
            void paintStatic(QPainter &) override { ++staticPaintCount; }
        };
        Session session(compileScene(makeQuadraticScene()).value());
        CountingPlot plot(session);
        plot.show();
        QVERIFY(QTest::qWaitForWindowActive(&plot));
        // A second window, painted later by a queued update, shows that no repaint of the plot is pending.
        QWidget sentinel;
        sentinel.show();
        QVERIFY(QTest::qWaitForWindowExposed(&sentinel));
        const auto waitForSentinelPaint = [&] {
            EventCounter sentinelPaints(sentinel, QEvent::Paint);
            QTimer::singleShot(0, &sentinel, qOverload<>(&QWidget::update));
            return QTest::qWaitFor([&] { return sentinelPaints.count > 0; });
        };
        QVERIFY(waitForSentinelPaint());
        QCOMPARE(plot.staticPaintCount, 1);
        EventCounter paints(plot, QEvent::Paint);
        plot.redraw();
        QTRY_COMPARE(plot.staticPaintCount, 2);
        QVERIFY(waitForSentinelPaint());
        QCOMPARE(paints.count, 1);
    }

    void presentationToggleRepaintsWindow()
    {
        WindowFixture fixture(makeQuadraticScene(),
                              QGuiApplication::primaryScreen()->size().expandedTo({1024, 700}));
        const auto isScreenCurrent = [&] {
            const QImage screenImage = fixture.window.screen()->grabWindow(fixture.window.winId()).toImage();
            return fixture.window.updatesEnabled() &&
                   screenImage.convertToFormat(QImage::Format_RGB32) ==
                       fixture.window.grab().toImage().convertToFormat(QImage::Format_RGB32);
        };
        for (const bool presenting : {true, false}) {
            fixture.window.update(); // an update request that arrives while painting is suspended
            fixture.window.appearance().setPresenting(presenting);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
            QTRY_VERIFY_WITH_TIMEOUT(isScreenCurrent(), 3000);
        }
    }

    // Shaped Arabic letters are narrower than their isolated forms.
    void themeFontShapesText()
    {
        const QFontMetricsF metrics(Theme().font());
        const QChar letter(0x633);
        QVERIFY(metrics.horizontalAdvance(QString(4, letter)) < 3.6 * metrics.horizontalAdvance(letter));
    }

    void labelAvoidsObstacles()
    {
        const QRectF bounds(0, 0, 300, 200);
        const auto renderLabel = [&](std::optional<QLineF> obstacle) {
            QImage image(bounds.size().toSize(), QImage::Format_RGB32);
            image.fill(Qt::black);
            QPainter painter(&image);
            LabelPlacer labels;
            labels.addLabel({"Start", Qt::white}, bounds.center(), {1, 0}, 10);
            if (obstacle)
                labels.addSoftObstacle(*obstacle);
            labels.paint(painter, bounds, {});
            return image;
        };
        const QRect obstacleRect(150, 99, 150, 3);
        QImage blank(obstacleRect.size(), QImage::Format_RGB32);
        blank.fill(Qt::black);
        QVERIFY(renderLabel({}).copy(obstacleRect) != blank);
        const QImage displaced = renderLabel(QLineF(150, 100, 300, 100));
        QCOMPARE(displaced.copy(obstacleRect), blank);
        QVERIFY(displaced.pixel(165, 118) != qRgb(0, 0, 0)); // the label moved below the obstacle
    }

    void trajectoryEndsAtInterpolatedMarker()
    {
        WindowFixture fixture(makeQuadraticScene());
        ObjectivePlot *plot = fixture.window.plotGrid().plots()[1];
        const PlotTransform transform = plot->createContext().transform();
        const auto countPixelsNear = [&](double x, double y) {
            return countRunPixels(grabImage(plot), 1, makeProbeRect(transform.mapToPixel({x, y})));
        };
        // The first step at a rate of 0.08 goes from (−5, 2.5) to (−4.2, −1.1).
        fixture.session.playback().seek(0.5);
        QCOMPARE(countPixelsNear(-4.6, 0.7), 25);
        QCOMPARE(countPixelsNear(-4.2, -1.1), 0);
        fixture.session.playback().seek(1);
        QCOMPARE(countPixelsNear(-4.2, -1.1), 25);
        QVERIFY(plot->accessibleDescription().contains("step 1 is at (−4.2, −1.1)"));
        QVERIFY(plot->accessibleDescription().contains("Minimum in 93 steps"));
    }

    void plotsOmitHiddenOutcomes()
    {
        WindowFixture fixture(makeQuadraticScene());
        const QRect rightHalf(450, 0, 450, 400);
        QVERIFY(countRunPixels(renderToImage<LossPainter>(fixture.session, 3), 0, rightHalf) > 100);
        fixture.session.setHidesOutcomes(true);
        QCOMPARE(countRunPixels(renderToImage<LossPainter>(fixture.session, 3), 0, rightHalf), 0);
        QVERIFY(!fixture.window.plotGrid().plots()[1]->accessibleDescription().contains("Minimum"));
    }

    void predictionModeCapturesInputAndHidesTrajectories()
    {
        WindowFixture fixture(makeQuadraticScene());
        PlotGrid &plotGrid = fixture.window.plotGrid();
        const QRect plotRect = fixture.plotTransform().area.toRect();
        fixture.session.playback().seek(200);
        QVERIFY(countRunPixels(grabImage(fixture.firstPlot()), 0, plotRect) > 100);

        const QSignalSpy predictions(&plotGrid, &PlotGrid::predicted);
        plotGrid.setPredicting(true);
        QCOMPARE(countRunPixels(grabImage(fixture.firstPlot()), 0, plotRect), 0);
        fixture.clickPlot(-1, 1);
        QTest::keyClick(fixture.firstPlot(), Qt::Key_Right);
        QCOMPARE(predictions.size(), 2);
        QVERIFY(distance(*plotGrid.prediction(), Point{-0.9, 1}) < 0.05);
        dragOnPlot(fixture.firstPlot(), fixture.mapToPixel(-5, 2.5), fixture.mapToPixel(-2, -1));
        QCOMPARE(fixture.scene().start, makeQuadraticScene().start);
    }

    void chordEndpointsMoveByMouseAndKeyboard()
    {
        WindowFixture fixture({.formula = "x^2",
                               .start = {3},
                               .runs = {{}},
                               .view = {.x = Interval{-4, 4},
                                        .y = Interval{-1, 16},
                                        .overlays = {Overlay::Chord},
                                        .chord = {{{-2}, {1}}}}});
        dragOnPlot(fixture.firstPlot(), fixture.mapToPixel(-2, 4), fixture.mapToPixel(-3, 2));
        COMPARE_CLOSE(fixture.scene().view.chord->first[0], -3, 0.01);
        for (const Qt::Key key : {Qt::Key_C, Qt::Key_C, Qt::Key_Right})
            QTest::keyClick(fixture.firstPlot(), key);
        QCOMPARE(fixture.scene().view.chord->second[0], 1.1);
        QCOMPARE(fixture.scene().start, Point{3});
    }

    void lossChartClickSeeksPlayhead()
    {
        WindowFixture fixture(makeQuadraticScene());
        QWidget *chart = fixture.findWidget("Loss chart. The arrow keys step through the runs.");
        QTest::mouseClick(chart, Qt::LeftButton, {}, {chart->width() - 2, 40});
        QCOMPARE(fixture.session.playback().step(), 200);
        QTest::mouseClick(chart, Qt::LeftButton, {}, {2, 40});
        QCOMPARE(fixture.session.playback().step(), 0);
    }

    void lossChartAxisCountsEvaluations_data()
    {
        QTest::addColumn<LossAxis>("axis");
        QTest::addColumn<double>("differenceStep");
        QTest::addColumn<int>("batchSize");
        QTest::addColumn<double>("unitsPerStep");
        QTest::newRow("gradient evaluations") << LossAxis::GradientEvaluations << 0.0 << 0 << 1.0;
        QTest::newRow("central differences") << LossAxis::FunctionEvaluations << 0.01 << 0 << 4.0;
        QTest::newRow("full batch") << LossAxis::Epochs << 0.0 << 0 << 1.0;
        QTest::newRow("batch of 2 from 8") << LossAxis::Epochs << 0.0 << 2 << 0.25;
    }

    void lossChartAxisCountsEvaluations()
    {
        QFETCH(LossAxis, axis);
        QFETCH(double, differenceStep);
        QFETCH(int, batchSize);
        QFETCH(double, unitsPerStep);
        const DataSet data{.x = {0, 1, 2, 3, 4, 5, 6, 7}, .y = {1, 3, 2, 5, 4, 7, 9, 8}};
        Scene scene{"a x + b", FitOptions{.data = std::make_shared<DataSet>(data)}, {}, {-1, -1}};
        scene.runs = {{.learningRate = 0.001, .differenceStep = differenceStep, .batchSize = batchSize}};
        scene.criteria = {40, 0};
        scene.view.lossAxis = axis;
        Session session(compileScene(scene).value());
        session.jobManager().waitUntilIdle();
        QImage image(900, 400, QImage::Format_RGB32);
        QPainter painter(&image);
        LossPainter chart(session);
        chart.paint(painter, image.rect(), 0);
        QCOMPARE(chart.transform().region.x.high, 40 * unitsPerStep);
        QCOMPARE(chart.mapToPlayhead(chart.transform().mapToPixel({10 * unitsPerStep, 0})), 10.0);
    }

    void contourBandsMatchLevelsOfLinearFunction()
    {
        const Session session(compileScene({.formula = "x - 2y", .start = {0, 0}, .runs = {{}}}).value());
        const CompiledScene &compiledScene = session.snapshot()->compiledScene;
        const PlotTransform transform{{0, 0, 200, 100}, {{-1, 1}, {-1, 1}}};
        const Theme theme;
        for (const double sign : {1.0, -1.0}) {
            ValueGrid grid =
                sampleGrid(*compiledScene.objective, compiledScene.slice(), transform.region, 4, 3, {});
            for (double &value : grid.values)
                value *= sign;
            Contours contours = traceContours(*compiledScene.objective, compiledScene.slice(), grid,
                                              {-1.003, 0.001, 0.102, 0.204});
            contours.lines.clear();
            const QImage image = renderContourImage(transform, 1, contours, theme);
            for (int pixel = 0; pixel < 200 * 100; ++pixel) {
                const QPoint position(pixel % 200, pixel / 200);
                const PlotPoint point = transform.mapFromPixel(position + QPointF(0.5, 0.5));
                QCOMPARE(image.pixel(position),
                         theme.sampleColormap(contours.findBand(sign * (point.x - 2 * point.y)) / 4.0).rgb());
            }
        }
    }

    void modalDialogEndsDrag()
    {
        WindowFixture fixture(makeQuadraticScene());
        const QPoint pressPosition = fixture.mapToPixel(0, -2);
        QTest::mousePress(fixture.firstPlot(), Qt::LeftButton, {}, pressPosition);
        QTest::mouseMove(fixture.firstPlot(), pressPosition - QPoint(30, 0));
        const ViewOptions viewAtInterrupt = fixture.scene().view;
        QDialog dialog(&fixture.window);
        dialog.open();
        dialog.close();
        QTest::mouseMove(fixture.firstPlot(), pressPosition - QPoint(60, 0));
        QTest::mouseRelease(fixture.firstPlot(), Qt::LeftButton);
        QVERIFY(fixture.scene().view == viewAtInterrupt && viewAtInterrupt != makeQuadraticScene().view);
    }

    void twelvePlotsHaveEqualSizeWithoutOverlap()
    {
        Scene scene = makeQuadraticScene();
        for (int styleIndex = 3; styleIndex < 12; ++styleIndex)
            scene.runs.push_back({.learningRate = 0.001 * styleIndex, .styleIndex = styleIndex});
        WindowFixture fixture(scene, {1024, 700});
        const std::vector<ObjectivePlot *> &plots = fixture.window.plotGrid().plots();
        QCOMPARE(plots.size(), 12);
        QRegion covered;
        for (const ObjectivePlot *plot : plots) {
            QCOMPARE(plot->size(), plots.front()->size());
            QVERIFY(plot->parentWidget()->rect().contains(plot->geometry()) &&
                    !covered.intersects(plot->geometry()));
            covered += plot->geometry();
        }
        fixture.click("Overlay");
        QCOMPARE(plots.size(), 1);
    }

    void sixCurvePlotsUseWideCells()
    {
        Session session(
            compileScene({.formula = "x^2", .start = {1}, .runs = std::vector<RunOptions>(6)}).value());
        const std::vector<QRect> rects = PlotGridRenderer(session).computeLayout({716, 280});
        QVERIFY(rects[0].width() > rects[0].height() && rects[3].top() > 0);
    }

    // After each edit, the visible plot must equal that of a new plot grid with empty caches.
    void cachedRenderingMatchesUncached()
    {
        WindowFixture fixture(makeQuadraticScene());
        const std::vector<Document::Edit> edits{
            [](Scene &scene) { scene.runs[0].learningRate = 0.05; },
            [](Scene &scene) { scene.start = {-3, 1}; },
            [](Scene &scene) { scene.view.overlays = {Overlay::StationaryPoints, Overlay::StepArrows}; },
            [](Scene &scene) { scene.view.layout = PlotLayout::Overlay; },
            [](Scene &scene) { scene.formula = "a ln(xy) + z^2 + x^2 + y^2"; },
            [](Scene &scene) { scene.sliders["a"].value = -2; },
            [](Scene &scene) { scene.start[2] = 3; },
            [](Scene &scene) { scene.formula = "tan x"; },
            [](Scene &scene) { scene.runs.pop_back(); },
        };
        for (const Document::Edit &edit : edits) {
            VERIFY_OK(fixture.session.document().edit("edit", edit));
            fixture.session.playback().seek(4);
            fixture.waitUntilIdle();
            PlotGrid reference(fixture.session);
            reference.resize(fixture.window.plotGrid().size());
            reference.grab();
            fixture.waitUntilIdle();
            reference.plots().front()->resize(fixture.firstPlot()->size());
            fixture.firstPlot()->clearFocus();
            QCOMPARE(grabImage(fixture.firstPlot()), grabImage(reference.plots().front()));
        }
    }

    // QSvgGenerator ignores clipping, so a coordinate outside the bounds would draw a spurious line.
    void svgCoordinatesAreWithinBounds_data()
    {
        QTest::addColumn<Point>("start");
        for (const char *formula : {"tan x", "1/x", "exp(x^2)", "sin(1/x)", "floor x", "3", "sqrt(-1 - x^2)"})
            QTest::newRow(formula) << Point{1.5};
        for (const char *formula : {"ln(xy)", "x^4 + y^4", "1/(x - y)", "exp(exp(x^2 + y^2))"})
            QTest::newRow(formula) << Point{2, 1.5};
    }

    void svgCoordinatesAreWithinBounds()
    {
        QFETCH(Point, start);
        const ViewOptions allOverlays{.overlays = {Overlay::StationaryPoints, Overlay::GradientField,
                                                   Overlay::Convexity, Overlay::Chord, Overlay::Derivative,
                                                   Overlay::Kinks, Overlay::StepArrows}};
        Session session(compileScene({.formula = QTest::currentDataTag(),
                                      .start = start,
                                      .runs = {{.learningRate = 0.9}},
                                      .view = allOverlays})
                            .value());
        QBuffer file;
        QSvgGenerator generator;
        generator.setOutputDevice(&file);
        QPainter painter(&generator);
        PlotGridRenderer(session).paint(painter, {0, 0, 500, 400}, 2.5);
        LossPainter(session).paint(painter, {0, 0, 500, 400}, 2.5);
        painter.end();

        const QString text = file.data();
        QVERIFY(text.contains(">α = 0.9</text>"));
        const QRegularExpression coordinates(" (?:d|points|c?x|c?y)=.([-+.,0-9a-zMLC ]*)");
        int coordinateCount = 0;
        for (const auto &shape : coordinates.globalMatch(text)) {
            for (const QString &number :
                 shape.captured(1).split(QRegularExpression("[MLC, ]"), Qt::SkipEmptyParts)) {
                QVERIFY2(number.toDouble() > -1 && number.toDouble() < 501, qPrintable(number));
                ++coordinateCount;
            }
        }
        QVERIFY(coordinateCount > 100);
    }

    void decimationPreservesExtremeIterate()
    {
        Scene scene{.formula = "x^2 + y^2",
                    .start = {0, 0},
                    .runs = {{.noiseDeviation = 3}},
                    .criteria = {200000},
                    .view = {.x = Interval{-3, 3}, .y = Interval{-3, 3}}};
        Session session(compileScene(scene).value());
        session.jobManager().waitUntilIdle();
        const Run &run = *session.snapshot()->runs.front();
        int leftmostStep = 0;
        for (int n = 0; n <= run.lastStep(); ++n)
            leftmostStep = run.point(n)[0] < run.point(leftmostStep)[0] ? n : leftmostStep;
        const PlotTransform transform = PlotGridRenderer(session).createContext(0, {900, 400}, 0).transform();
        const QRect probeRect =
            makeProbeRect(transform.mapToPixel({run.point(leftmostStep)[0], run.point(leftmostStep)[1]}));
        QVERIFY(countRunPixels(renderToImage<PlotGridRenderer>(session, run.lastStep()), 0, probeRect) > 0);
    }

    void thumbnailShowsEachRun()
    {
        const QImage image = renderThumbnail(makeQuadraticScene(), {160, 100}, 2, Theme());
        QCOMPARE(image.size(), QSize(320, 200));
        for (const int styleIndex : {0, 1, 2})
            QVERIFY(countRunPixels(image, styleIndex) > 20);
    }
};

DOWNHILL_TEST(PlotGridTest)
#include "plotgridtest.moc"
