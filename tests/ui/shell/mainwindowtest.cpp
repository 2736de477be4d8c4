#include "core/diagnostics/outcometext.h"
#include "core/optimizer/method.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/outcomelabel.h"
#include "ui/widgets/numberfield.h"
#include "ui/widgets/toast.h"

#include <QListWidget>
#include <QSlider>

using namespace downhill;

namespace {

QStringList collectOutcomeHeadlines(const WindowFixture &fixture)
{
    QCoreApplication::processEvents();
    QStringList headlines;
    for (const OutcomeLabel *label : findVisibleChildren<OutcomeLabel>(fixture.window))
        headlines << label->headline();
    return headlines;
}

void selectMethod(WindowFixture &fixture, int runNumber, const QString &methodId)
{
    auto *box = fixture.findWidget<QComboBox>(QString("Method of run %1").arg(runNumber));
    selectComboItem(*box, box->findText(findMethod(methodId)->name));
    fixture.activate();
    fixture.waitUntilIdle();
}

} // namespace

class MainWindowTest : public QObject
{
    Q_OBJECT

private slots:
    void cleanup() { QLocale::setDefault(QLocale::c()); }

    void defaultSceneHasThreeRunsAndFitsSmallScreen()
    {
        WindowFixture fixture(defaultScene(), {1024, 700});
        QCOMPARE(fixture.window.size(), QSize(1024, 700));
        const QStringList headlines = collectOutcomeHeadlines(fixture);
        QCOMPARE(headlines.size(), 3);
        const std::array expectedKinds{OutcomeKind::Unfinished, OutcomeKind::Minimum, OutcomeKind::Diverged};
        for (int i = 0; i < 3; ++i) {
            QCOMPARE(fixture.run(i).outcome.kind, expectedKinds[i]);
            QCOMPARE(headlines[i], formatHeadline(fixture.run(i)));
        }
        QCOMPARE(fixture.run(1).lastStep(), 93);
    }

    void formulaTypingIsOneUndoCommand()
    {
        WindowFixture fixture;
        fixture.pressKey(Qt::Key_L, Qt::ControlModifier);
        fixture.typeText("(x - 1)^");
        QCOMPARE(collectOutcomeHeadlines(fixture).constFirst(), "Out of date");
        fixture.typeText("2");
        QCOMPARE(fixture.run().value(0), 36.0);
        QVERIFY(!fixture.tryFindWidget("Start y"));
        fixture.pressUndo();
        QCOMPARE(fixture.scene(), defaultScene());
        QCOMPARE(fixture.findWidget<NumberField>("Start y")->text(), "2.5");
    }

    void startDragUpdatesAllRuns()
    {
        WindowFixture fixture;
        QTest::mousePress(fixture.firstPlot(), Qt::LeftButton, {}, fixture.mapToPixel(-5, 2.5));
        for (const double x : {-4.0, -3.0}) {
            QTest::mouseMove(fixture.firstPlot(), fixture.mapToPixel(x, -1));
            for (const RunPtr &run : fixture.session.snapshot()->runs)
                COMPARE_CLOSE(run->point(0)[0], x, 0.02);
        }
        QTest::mouseRelease(fixture.firstPlot(), Qt::LeftButton, {}, fixture.mapToPixel(-3, -1));
        QCOMPARE(parseNumber(fixture.findWidget<NumberField>("Start x")->text()).value(),
                 fixture.scene().start[0]);
        QCOMPARE(fixture.undoStack().count(), 1);
    }

    void rateFieldParsesExactValue_data()
    {
        QTest::addColumn<QString>("input");
        QTest::addColumn<double>("expectedRate");
        QTest::newRow("decimal point") << "0.001" << 0.001;
        QTest::newRow("decimal comma") << "0,3" << 0.3;
        QTest::newRow("exponent") << "3e-4" << 3e-4;
        QTest::newRow("fraction") << "1/9" << 1.0 / 9;
        QTest::newRow("negative") << "-2" << 0.01;
        QTest::newRow("invalid suffix") << "0.5x" << 0.01;
    }

    void rateFieldParsesExactValue()
    {
        QFETCH(QString, input);
        QFETCH(double, expectedRate);
        QLocale::setDefault(QLocale::German);
        WindowFixture fixture;
        auto *field = fixture.findWidget<NumberField>("Rate of run 1");
        replaceText(field, input);
        fixture.pressKey(Qt::Key_Return);
        QVERIFY(fixture.scene().runs[0].learningRate == expectedRate);
        QVERIFY(parseNumber(field->text()).value() == expectedRate);
        QCOMPARE(fixture.undoStack().count(), expectedRate == 0.01 ? 0 : 1);
    }

    void stepLimitErrorStatesMaximum()
    {
        WindowFixture fixture;
        replaceText(fixture.findWidget("Step limit"), "20e9");
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.scene().criteria.maxSteps, 200);
        QVERIFY(fixture.window.findChild<Toast *>()->accessibleName().contains("1,000,000"));
    }

    void invalidInputDoesNotAffectNextScene()
    {
        for (const char *field : {"Start x", "Start y", "Tolerance"}) {
            WindowFixture fixture;
            replaceText(fixture.findWidget(field), "3?");
            const Scene next{.formula = "x^2", .start = {7}, .runs = {{}}};
            VERIFY_OK(fixture.session.document().replaceScene("open", next));
            fixture.window.focusPlotGrid();
            QVERIFY(fixture.scene() == next);
        }
    }

    void rateSliderDragIsOneUndoCommand()
    {
        WindowFixture fixture;
        auto *slider = fixture.findWidget<QSlider>("Rate of run 2");
        QPoint position(slider->width() / 5, slider->height() / 2);
        QTest::mousePress(slider, Qt::LeftButton, {}, position);
        for (int i = 0; i < 5; ++i) {
            const double before = fixture.scene().runs[1].learningRate;
            QTest::mouseMove(slider, position += QPoint(12, 0));
            QVERIFY(fixture.run(1).learningRate > before);
        }
        QTest::mouseRelease(slider, Qt::LeftButton, {}, position);
        QCOMPARE(fixture.undoStack().count(), 1);
    }

    void runsAreAddedAndRemoved()
    {
        WindowFixture fixture;
        fixture.click("Add run");
        QCOMPARE(collectOutcomeHeadlines(fixture).size(), 4);
        fixture.click("Settings of run 4");
        replaceText(fixture.findWidget<NumberField>("Rate of run 4"), "0.5x");
        fixture.click("Remove run 4");
        fixture.click("Remove run 1");
        QCOMPARE(fixture.findWidget<NumberField>("Rate of run 1")->text(), "0.08");
        fixture.click("Remove run 2");
        QVERIFY(!fixture.findWidget("Remove run 1")->isEnabled());
        for (int i = 0; i < 5; ++i)
            fixture.pressUndo();
        QCOMPARE(fixture.scene(), defaultScene());
        QCOMPARE(collectOutcomeHeadlines(fixture).size(), 3);
    }

    void plotGridKeepsFocusWhenPlotIsRemoved()
    {
        WindowFixture fixture;
        fixture.window.plotGrid().plots().back()->setFocus();
        fixture.session.selectRun(2);
        fixture.pressKey(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(fixture.session.snapshot()->runCount(), 2);
        QVERIFY(fixture.firstPlot()->hasFocus());
        QCOMPARE(fixture.session.selectedRunIndex(), 1);
    }

    void panEndsWhenPlotIsRemoved()
    {
        const auto grabFirstPlot = [](WindowFixture &fixture) {
            fixture.waitUntilIdle();
            return grabImage(fixture.firstPlot());
        };
        WindowFixture fixture;
        const QPoint corner =
            fixture.window.plotGrid().plots().back()->mapTo(&fixture.window, QPoint(90, 80));
        QTest::mousePress(fixture.window.windowHandle(), Qt::LeftButton, {}, corner);
        QTest::mouseMove(fixture.window.windowHandle(), corner + QPoint(40, 30));
        fixture.pressKey(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier);
        QTest::mouseRelease(fixture.window.windowHandle(), Qt::LeftButton, {}, corner + QPoint(40, 30));
        QCOMPARE(fixture.session.snapshot()->runCount(), 2);
        QVERIFY(fixture.scene().view.x != defaultScene().view.x);
        const QImage actual = grabFirstPlot(fixture);
        WindowFixture reference(fixture.scene());
        reference.session.selectRun(fixture.session.selectedRunIndex());
        QCOMPARE(actual, grabFirstPlot(reference));
    }

    void destroyingFocusedFieldEmitsNoSignal()
    {
        WindowFixture fixture;
        auto *field = new FormulaEdit("Schedule", 1, &fixture.window);
        field->show();
        field->setFocus();
        QVERIFY(field->hasFocus());
        bool finished = false;
        connect(field, &FormulaEdit::editFinished, this, [&] { finished = true; });
        delete field;
        QVERIFY(!finished);
    }

    void methodChangeSuggestsRate()
    {
        WindowFixture fixture;
        selectMethod(fixture, 3, "adam");
        QCOMPARE(fixture.scene().runs[2].method, "adam");
        QCOMPARE(fixture.scene().runs[2].learningRate, 0.112);
        fixture.click("Rate offered for run 3");
        QVERIFY(fixture.scene().runs[2].learningRate != 0.112);
        QVERIFY(!fixture.tryFindWidget("Rate offered for run 3"));

        selectMethod(fixture, 2, "adam");
        QVERIFY(fixture.tryFindWidget("Rate offered for run 2"));
        replaceText(fixture.findWidget<NumberField>("Rate of run 2"), "0.123");
        QVERIFY(!fixture.tryFindWidget("Rate offered for run 2"));

        QVERIFY(!fixture.tryFindWidget("beta1 of run 3"));
        fixture.click("Settings of run 3");
        replaceText(fixture.findWidget<NumberField>("beta1 of run 3"), "0.5");
        replaceText(fixture.findWidget<NumberField>("beta2 of run 3"), "7");
        replaceText(fixture.findWidget<NumberField>("Gradient clip of run 3"), "2");
        QVERIFY(fixture.tryFindWidget("beta1 0.5 · clip 2"));
    }

    void optionControlsApplyToRun()
    {
        WindowFixture fixture;
        fixture.click("Settings of run 1");
        replaceText(fixture.findWidget("Schedule of run 1"), "2/(1+");
        QVERIFY(fixture.session.isOutOfDate());
        fixture.typeText("n)");
        fixture.findWidget("Climb (ascent) of run 1")->setFocus();
        fixture.pressKey(Qt::Key_Space);
        fixture.findWidget("Its own start of run 1")->setFocus();
        fixture.pressKey(Qt::Key_Space);
        replaceText(fixture.findWidget("Start x of run 1"), "1");
        const Run &run = fixture.run();
        COMPARE_CLOSE(run.point(2)[0], 1.04 * 1.02, 1e-15);
        QCOMPARE(fixture.scene().start, defaultScene().start);
        QVERIFY(!fixture.session.playback().isPlaying());
    }

    void playbackControlsMovePlayhead()
    {
        WindowFixture fixture;
        const Playback &playback = fixture.session.playback();
        fixture.click("Step on");
        fixture.pressKey(Qt::Key_PageDown);
        fixture.pressKey(Qt::Key_Period);
        fixture.pressKey(Qt::Key_Comma);
        QTRY_COMPARE(playback.position(), 2.0);
        QVERIFY(fixture.tryFindWidget("Step 2 of 200"));
        fixture.click("Step");
        QVERIFY(std::abs(playback.step() - 100) <= 2);
        fixture.pressKey(Qt::Key_Space);
        QVERIFY(playback.isPlaying());
        fixture.click("Pause");
        QVERIFY(!playback.isPlaying());
    }

    void everyExampleOpensFromGallery()
    {
        QTest::failOnWarning(QRegularExpression("QPainter|QCP|paint buffer"));
        WindowFixture fixture;
        fixture.click("Examples");
        auto *exampleList = fixture.findWidget<QListWidget>("Examples");
        QCOMPARE(exampleList->count(), int(builtInExamples().size()));
        QTest::mouseClick(exampleList->viewport(), Qt::LeftButton, {},
                          exampleList->visualItemRect(exampleList->item(2)).center());
        QCOMPARE(fixture.scene(), builtInExamples()[2].scene);
        QVERIFY(fixture.session.playback().isPlaying());

        for (const Example &example : builtInExamples()) {
            fixture.window.fileActions().openExample(example);
            fixture.waitUntilIdle();
            QCOMPARE(fixture.scene(), example.scene);
            QCOMPARE(collectOutcomeHeadlines(fixture).size(), int(example.scene.runs.size()));
        }
        QVERIFY(!fixture.window.isWindowModified());
    }

    void playbackWaitsForPendingRuns()
    {
        Playback playback;
        playback.setLastStep(0, true);
        playback.restart();
        EventCounter frames(playback, QEvent::Timer);
        QTRY_VERIFY(frames.count >= 2);
        QVERIFY(playback.isPlaying() && !playback.isAtEnd());
        playback.setLastStep(9000, false);
        QCOMPARE(playback.speed(), 200); // 9000 steps in 45 seconds
        QTRY_VERIFY(playback.step() > 0);
    }

    void presentationModeHidesOutcomes()
    {
        WindowFixture fixture;
        fixture.pressKey(Qt::Key_F5);
        fixture.activate();
        QVERIFY(fixture.window.isFullScreen());
        QVERIFY(!fixture.tryFindWidget("Add run"));
        QCOMPARE(collectOutcomeHeadlines(fixture), QStringList(3, "How will it end?"));
        fixture.pressKey(Qt::Key_Up, Qt::ControlModifier);
        QCOMPARE(fixture.findWidget<NumberField>("Rate of run 1")->text(), "0.012");
        fixture.pressKey(Qt::Key_End, Qt::ControlModifier);
        QCOMPARE(collectOutcomeHeadlines(fixture)[1], "Minimum in 93 steps");
        fixture.pressKey(Qt::Key_Escape);
        QVERIFY(!fixture.window.isFullScreen());
        QVERIFY(fixture.tryFindWidget("Add run"));
    }

    void tabOrderVisitsNamedControls()
    {
        WindowFixture fixture;
        fixture.click("Add run");
        fixture.click("Settings of run 1");
        fixture.pressKey(Qt::Key_L, Qt::ControlModifier);
        const QWidget *first = QApplication::focusWidget();
        QStringList names;
        do {
            const QWidget *focused = QApplication::focusWidget();
            names << (focused->accessibleName().isEmpty() ? focused->property("text").toString()
                                                          : focused->accessibleName());
            QVERIFY2(!names.last().isEmpty(), focused->metaObject()->className());
            fixture.pressKey(Qt::Key_Tab);
        } while (QApplication::focusWidget() != first && names.size() < 200);
        qsizetype previousIndex = -1;
        for (const char *name : {"Examples", "Start x", "Rate of run 1", "Schedule of run 1", "Rate of run 4",
                                 "Add run", "Tolerance", "Play", "Details"}) {
            QVERIFY2(names.indexOf(name) > previousIndex, qPrintable(name + (": " + names.join(", "))));
            previousIndex = names.indexOf(name);
        }
    }

    void shortcutsAreUnique()
    {
        WindowFixture fixture;
        QList<QKeySequence> keys;
        for (const QAction *action : fixture.window.findChildren<QAction *>()) {
            for (const QKeySequence &key : action->shortcuts()) {
                QVERIFY2(!keys.contains(key), qPrintable(key.toString()));
                keys << key;
            }
        }
        fixture.pressKey(Qt::Key_F1);
        QVERIFY(fixture.tryFindWidget("Ctrl+Shift+S"));
        QVERIFY(fixture.findWidget("Ctrl+Shift+S")->parentWidget()->width() < 1000);
    }
};

DOWNHILL_TEST(MainWindowTest)
#include "mainwindowtest.moc"
