#include "tests/support/files.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/fit/dataimporter.h"
#include "ui/fit/importdialog.h"
#include "ui/model/fitcommands.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/steppanel.h"
#include "ui/plots/fit/modelplot.h"
#include "ui/plots/fit/parameterplot.h"
#include "ui/plots/layercaches.h"
#include "ui/typesetting/mathview.h"

#include <numbers>

using namespace downhill;

class FitWindowTest : public QObject
{
    Q_OBJECT

    static Scene makeThreePointScene()
    {
        Scene scene{
            .formula = "a x + b", .start = {0, 0}, .runs = {{.learningRate = 0.1}}, .criteria = {2000}};
        scene.fit = FitOptions{.data = std::make_shared<DataSet>(DataSet{.x = {-1, 0, 1}, .y = {-1, 0, 1}})};
        return scene;
    }

    static ModelPlot *findModelPlot(WindowFixture &fixture)
    {
        return fixture.window.findChild<ModelPlot *>();
    }
    static QPoint mapToPixel(WindowFixture &fixture, double x, double y)
    {
        return findModelPlot(fixture)->transform().mapToPixel({x, y}).toPoint();
    }
    static const DataSet &getDataSet(WindowFixture &fixture) { return *fixture.scene().fit->data; }

    static PointView waitForFinalIterate(WindowFixture &fixture)
    {
        fixture.waitUntilIdle();
        const Run &run = fixture.run();
        return run.point(run.lastStep());
    }

    static void pasteText(WindowFixture &fixture, const QString &text)
    {
        QGuiApplication::clipboard()->setText(text);
        fixture.pressKey(Qt::Key_V, Qt::ControlModifier);
        fixture.waitUntilIdle();
    }

private slots:
    void fitControlsAreHiddenWithoutFit()
    {
        WindowFixture fixture;
        QVERIFY(!findModelPlot(fixture) && !fixture.tryFindWidget("Standardise x"));
        pasteText(fixture, "1\t2\n3\t4\n");
        fixture.click("Use these points");
        QVERIFY(findModelPlot(fixture)->isVisible());
        fixture.click("Go back to a function");
        QVERIFY(!fixture.scene().fit && !findModelPlot(fixture)->isVisible() &&
                !fixture.tryFindWidget("Standardise x"));
    }

    // The sines are orthogonal over a full period, so the least-squares solution has one nonzero coefficient.
    void largeFitDefersReduction()
    {
        DataSet data;
        for (int i = 0; i < 200'000; ++i) {
            data.x.push_back(2 * std::numbers::pi * i / 200'000);
            data.y.push_back(3 * std::sin(2 * data.x.back()));
        }
        Scene scene = makeThreePointScene();
        scene.fit->data = std::make_shared<DataSet>(data);
        scene.runs[0].learningRate = 0.5;
        Session session(compileScene(scene).value());
        const auto typeSineSeries = [&](int count) {
            QStringList terms;
            for (int k = 1; k <= count; ++k)
                terms << QString("a%1 sin(%1 x)").arg(k);
            session.document().editText("edit", [&](Scene &edited) { edited.formula = terms.join('+'); }, {});
            QVERIFY(session.snapshot()->compiledScene.isReductionPending());
        };
        typeSineSeries(18);
        typeSineSeries(16);
        session.jobManager().cancelAll();
        session.document().edit("steps", [](Scene &edited) { edited.criteria.maxSteps = 100; }).value();
        session.jobManager().waitUntilIdle();

        QVERIFY(!session.snapshot()->compiledScene.isReductionPending());
        QCOMPARE(session.document().undoStack().count(), 3);
        const Run &run = *session.snapshot()->runs[0];
        QCOMPARE(run.records, computeRuns(compileScene(session.scene()).value())[0]->records);
        Point optimum(16);
        optimum[1] = 3;
        COMPARE_CLOSE(distance(run.point(run.lastStep()), optimum), 0, 1e-5);
    }

    void placeholdersReportCancellation()
    {
        Scene scene = makeThreePointScene();
        scene.formula = "a tanh(b x)";
        scene.start = {1, 2};
        scene.criteria = {100'000, 0};
        scene.fit->data = std::make_shared<DataSet>(DataSet{.x = Point(200'000, 1), .y = Point(200'000, 2)});
        Session session(compileScene(scene).value());
        const LayerContext context{session, {&session.jobManager()}};
        SamplingCache<int, int> cache(
            context, [](const Objective &, const int &, double, const TaskContext &) { return 0; });
        StepPanel stepPanel(session);
        stepPanel.show();
        QVERIFY(!cache.get(session.snapshot()->compiledScene.objective, 0, 1e6));
        QVERIFY(cache.placeholderText().startsWith("Working"));
        session.jobManager().cancelAll();
        QVERIFY(cache.placeholderText().startsWith("Stopped"));
        QVERIFY(stepPanel.findChild<MathView *>()->accessibleDescription().contains("cancelled"));
    }

    void touchpadScrollsOnePagePerNotch()
    {
        Scene scene = makeThreePointScene();
        scene.formula = "a1";
        for (int k = 2; k <= 60; ++k)
            scene.formula += QString(" + a%1 sin(%1 x)").arg(k);
        scene.start.assign(60, 0);
        scene.criteria.maxSteps = 2;
        WindowFixture fixture(scene);
        fixture.click("Parameters");
        fixture.waitUntilIdle();
        auto *plot = fixture.window.findChild<ParameterPlot *>();
        const auto scrollAndGrab = [&](int eventCount, int delta) {
            for (int i = 0; i < eventCount; ++i) {
                QWheelEvent wheel({9, 9}, {}, {}, {0, delta}, {}, {}, Qt::NoScrollPhase, false);
                QCoreApplication::sendEvent(plot, &wheel);
            }
            return grabImage(plot);
        };
        const QImage firstPage = scrollAndGrab(0, 0);
        const QImage secondPage = scrollAndGrab(1, -120);
        QVERIFY(secondPage != firstPage);
        QCOMPARE(scrollAndGrab(1, 120), firstPage);
        QCOMPARE(scrollAndGrab(12, -10), secondPage);
    }

    void pointDragRefitsAsOneUndoCommand()
    {
        WindowFixture fixture(makeThreePointScene());
        const PlotTransform before = findModelPlot(fixture)->transform();
        QTest::mousePress(findModelPlot(fixture), Qt::LeftButton, {}, mapToPixel(fixture, 0, 0));
        for (const double y : {0.5, 1.0, 1.5}) {
            QTest::mouseMove(findModelPlot(fixture), mapToPixel(fixture, 0, y));
            fixture.waitUntilIdle();
        }
        QTest::mouseRelease(findModelPlot(fixture), Qt::LeftButton, {}, mapToPixel(fixture, 0, 1.5));
        QVERIFY(findModelPlot(fixture)->transform() == before);
        COMPARE_CLOSE(getDataSet(fixture).y[1], 1.5, 0.03);
        // The fitted line passes through the centroid.
        COMPARE_CLOSE(waitForFinalIterate(fixture)[1], 0.5, 0.02);
        fixture.pressUndo();
        QVERIFY(fixture.scene().fit == makeThreePointScene().fit);
    }

    void addsAndRemovesPoints()
    {
        WindowFixture fixture(makeThreePointScene());
        QTest::mouseClick(findModelPlot(fixture), Qt::LeftButton, {}, mapToPixel(fixture, 2, -1));
        COMPARE_CLOSE(getDataSet(fixture).x.at(3), 2, 0.02);
        findModelPlot(fixture)->setFocus();
        fixture.pressKey(Qt::Key_N);
        fixture.pressKey(Qt::Key_Up);
        QVERIFY(getDataSet(fixture).y[0] > -1 && getDataSet(fixture).x[0] == -1);
        for (int i = 0; i < 5; ++i) {
            fixture.pressKey(Qt::Key_Delete);
            fixture.pressKey(Qt::Key_N);
        }
        QCOMPARE(getDataSet(fixture).x.size(), 1);
        fixture.pressKey(Qt::Key_Insert);
        QCOMPARE(getDataSet(fixture).x.size(), 2);
        fixture.pressUndo(); // removes the selected point
        fixture.pressKey(Qt::Key_Delete);
        fixture.waitUntilIdle();
        QCOMPARE(getDataSet(fixture).x.size(), 1);
    }

    void previewsDroppedFile()
    {
        const QTemporaryDir directory;
        const QString path = directory.filePath("houses.csv");
        writeFile(path, "year;area;price\n1990;80,5;161\n2001;120;240\n2010;64;128\n");
        WindowFixture fixture;
        QVERIFY(dropFile(fixture.window, path));
        fixture.waitUntilIdle();

        auto *dialog = fixture.window.findChild<ImportDialog *>();
        QVERIFY(dialog && !fixture.scene().fit);
        const QList<QComboBox *> columnBoxes = dialog->findChildren<QComboBox *>();
        selectComboItem(*columnBoxes[0], columnBoxes[0]->findText("area"));
        selectComboItem(*columnBoxes[1], columnBoxes[1]->findText("price"));
        fixture.waitUntilIdle();
        QTest::keyClick(dialog, Qt::Key_Return);
        QVERIFY(fixture.scene().fit);
        QVERIFY((getDataSet(fixture) == DataSet{"area", "price", {80.5, 120, 64}, {161, 240, 128}}));
        // The default scene's learning rates would diverge on this data.
        for (const RunPtr &run : fixture.session.snapshot()->runs)
            QVERIFY(run->value(run->lastStep()) < run->value(0) / 100);
    }

    void failedImportPreservesScene()
    {
        WindowFixture fixture(makeThreePointScene());
        pasteText(fixture, "x\ty\n1\t2\nseven\t3\n4\t5\n");
        QVERIFY(fixture.tryFindWidget("Row 3, x: “seven” is not a number."));
        QVERIFY(!fixture.findWidget("Use these points")->isEnabled());
        fixture.window.findChild<ImportDialog *>()->reject();
        fixture.activate();
        pasteText(fixture, "<b>no numbers</b>");
        QVERIFY(fixture.window.findChild<QMessageBox *>()->text().contains("no rows of numbers"));
        QVERIFY(fixture.scene() == makeThreePointScene());
    }

    void standardizationImprovesConditioning()
    {
        WindowFixture fixture(findExample("fit-scaling")->scene);
        QVERIFY(fixture.tryFindWidget("Condition number: 190\nIf standardised: 1"));
        QCOMPARE(fixture.run(1).outcome.kind, OutcomeKind::Unfinished);
        const Point optimum = fixture.session.snapshot()->compiledScene.objective->leastSquares()->solve();
        QTest::keyClick(fixture.findWidget("Standardise x"), Qt::Key_Space);
        fixture.waitUntilIdle();
        QCOMPARE(fixture.run(1).outcome.kind, OutcomeKind::Minimum);
        fixture.session.playback().seek(200);
        VERIFY_CONTAINS(findModelPlot(fixture)->accessibleDescription(),
                        QString::number(optimum[0], 'g', 4) + "x");
    }

    void equalAxesDependOnDataScale()
    {
        WindowFixture fixture(makeThreePointScene());
        pasteText(fixture, "1000,300000\n2000,500000\n4000,900000\n");
        fixture.click("Use these points");
        QVERIFY(!fixture.scene().view.equalAxes);
        FitCommands(fixture.session).setStandardized(true);
        QVERIFY(fixture.scene().view.equalAxes);
    }

    // At 0, the Hessian of the logistic loss is 1/8 that of the squared loss.
    void changingLossRescalesRates()
    {
        Scene scene = makeThreePointScene();
        scene.fit->data = std::make_shared<DataSet>(DataSet{.x = {-1, 0, 1}, .y = {0, 1, 0}});
        WindowFixture fixture(scene);
        for (const auto &[loss, rate] :
             {std::pair(Loss::Absolute, 0.1), {Loss::Logistic, 0.8}, {Loss::Squared, 0.1}}) {
            FitCommands(fixture.session).setLoss(loss);
            QCOMPARE(fixture.scene().runs[0].learningRate, rate);
        }
    }

    void suggestedStartMatchesDataScale()
    {
        Scene scene = makeThreePointScene();
        scene.formula = "a exp(-b x)";
        scene.start = {2, 4};
        scene.fit->data = std::make_shared<DataSet>(DataSet{.x = {0, 1000, 2000}, .y = {3100, 1100, 400}});
        WindowFixture fixture(scene);
        fixture.click("Suggest start");
        fixture.waitUntilIdle();
        QCOMPARE(fixture.scene().start, (Point{3000, 0.001}));
        QCOMPARE(fixture.run().outcome.kind, OutcomeKind::Unfinished);
        fixture.pressUndo();
        QVERIFY(fixture.scene() == scene);
    }

    void rejectsLogisticLossForNonBinaryData()
    {
        WindowFixture fixture(makeThreePointScene());
        const QSignalSpy statusSpy(&fixture.session, &Session::statusMessageRequested);
        auto *loss = fixture.findWidget<QComboBox>("Loss");
        selectComboItem(*loss, int(Loss::Absolute));
        selectComboItem(*loss, int(Loss::Logistic));
        QCOMPARE(fixture.scene().fit->loss, Loss::Absolute);
        QCOMPARE(loss->currentIndex(), int(Loss::Absolute));
        QVERIFY(statusSpy.last()[0].toString().contains("0 or 1"));
    }

    void refitsWhileTargetIsTyped()
    {
        Scene scene = makeThreePointScene();
        scene.fit = FitOptions{"x", {-1, 1}};
        WindowFixture fixture(scene);
        QWidget *target = fixture.findWidget<QPlainTextEdit>("Target function");
        replaceText(target, "3x+");
        QVERIFY(fixture.session.isOutOfDate());
        fixture.typeText("2");
        COMPARE_CLOSE(distance(waitForFinalIterate(fixture), Point{3, 2}), 0, 1e-5);

        fixture.click("Parameters");
        fixture.waitUntilIdle();
        fixture.session.playback().seek(0);
        QTest::keyClick(fixture.window.findChild<ParameterPlot *>(), Qt::Key_Right);
        QTRY_COMPARE(fixture.session.playback().position(), 1);
    }

    void sineExamplesMatchDescriptions()
    {
        WindowFixture fixture(findExample("fit-sine")->scene, {1024, 700});
        QCOMPARE(fixture.run().outcome.kind, OutcomeKind::Minimum);
        COMPARE_CLOSE(fixture.run().value(fixture.run().lastStep()) / 6.13e-5, 1, 1e-3);
        COMPARE_CLOSE(fixture.run(1).outcome.maxStableRate.value() / 3.05e-5, 1, 2e-3);
        QCOMPARE(fixture.window.width(), 1024);
        QVERIFY(findModelPlot(fixture)->transform().area.width() > 250);

        const auto clipped = computeRuns(compileScene(findExample("fit-sine-clipped")->scene).value());
        QVERIFY(!isConverged(clipped[0]->outcome.kind) && clipped[0]->value(clipped[0]->lastStep()) < 0.01);
        QCOMPARE(clipped[1]->outcome.kind, OutcomeKind::Diverged);
    }
};

DOWNHILL_TEST(FitWindowTest)
#include "fitwindowtest.moc"
