#include "ui/model/session.h"
#include "core/base/limits.h"
#include "core/serialization/examples.h"
#include "tests/support/testing.h"
#include "ui/model/fitcommands.h"
#include "ui/model/runcommands.h"

#include <QSignalSpy>
#include <QUndoStack>

using namespace downhill;

namespace {

Document::Edit makeFormulaEdit(const QString &text)
{
    return [text](Scene &scene) { scene.formula = text; };
}

Document::Edit makeStartEdit(const Point &start)
{
    return [start](Scene &scene) { scene.start = start; };
}

Document::Edit makeRuleEdit(const QString &text)
{
    return [text](Scene &scene) { scene.runs[0].customRule = text; };
}

Scene makeLongRunScene()
{
    return {.formula = "x^2",
            .start = {1},
            .runs = {{.learningRate = 1e-7}},
            .criteria = {.maxSteps = limit::maxStepCount}};
}

} // namespace

struct RecordingSession : Session
{
    explicit RecordingSession(const Scene &scene = defaultScene()) : Session(compileScene(scene).value())
    {
        subscribe(this, anyChange, [this](Changes changes) { recordedChanges |= changes; });
    }
    Changes takeChanges() { return std::exchange(recordedChanges, {}); }

    Changes recordedChanges;
};

class SessionTest : public QObject
{
    Q_OBJECT

private slots:
    void nestedNotificationIsDeferredAndMerged()
    {
        ChangeNotifier notifier;
        QStringList calls;
        const auto recordCall = [&](const QString &subscriber, Changes changes) {
            calls << subscriber + QString::number(changes.toInt());
        };
        auto transientReceiver = std::make_unique<QObject>();
        notifier.subscribe(this, anyChange, [&](Changes changes) { recordCall("a", changes); });
        notifier.subscribe(this, anyChange, [&](Changes changes) {
            if (changes & Change::Scene)
                notifier.notify(Change::RunList);
            transientReceiver.reset();
            recordCall("b", changes);
        });
        notifier.subscribe(transientReceiver.get(), anyChange,
                           [&](Changes changes) { recordCall("destroyed", changes); });
        notifier.subscribe(this, Change::Scene, [&](Changes changes) { recordCall("c", changes); });
        notifier.notify(Change::Scene);
        QCOMPARE(calls.join(' '), "a1 b1 a8 b8 c9");
    }

    void autoscaleNotifiesViewChange()
    {
        Session session(
            compileScene({.formula = "x^2 + y^2", .start = {1, 1}, .runs = {{.learningRate = 0.1}}}).value());
        int viewChangeCount = 0;
        session.subscribe(&session, Change::View, [&] { ++viewChangeCount; });
        session.document().edit("start", makeStartEdit({500, 1})).value();
        QVERIFY(!session.scene().view.x);
        QCOMPARE(viewChangeCount, 1);
        session.document().undoStack().undo();
        QCOMPARE(viewChangeCount, 2);
    }

    void recomputesOnlyChangedRuns()
    {
        RecordingSession session;
        const RunSnapshotPtr before = session.snapshot();
        session.document().edit("rate", [](Scene &scene) { scene.runs[1].learningRate = 0.05; }).value();
        QCOMPARE(session.snapshot()->runs[0], before->runs[0]);
        QCOMPARE(session.snapshot()->runs[2], before->runs[2]);
        COMPARE_CLOSE(session.snapshot()->runs[1]->point(1)[0], -5 * (1 - 2 * 0.05), 1e-15);
        QCOMPARE(session.takeChanges(), Change::Scene | Change::Runs | Change::Playhead);

        session.document().edit("start", makeStartEdit({-4, 1})).value();
        QCOMPARE(session.takeChanges(), Change::Scene | Change::Runs | Change::Playhead);
        session.playback().seek(3);
        QCOMPARE(session.takeChanges(), Change::Playhead);
        session.document().setViewport([](ViewOptions &view) { view.x = {-9, 9}; }).value();
        QCOMPARE(session.takeChanges(), Change::Scene | Change::View);
    }

    void editsWithSameMergeKeyMerge()
    {
        RecordingSession session;
        Document &document = session.document();
        for (const double x : {-4.0, -3.0, -2.0})
            document.edit("start", makeStartEdit({x, 1}), "drag").value();
        document.endMerge();
        document.edit("start", makeStartEdit({-1, 1}), "drag").value();
        QCOMPARE(document.undoStack().count(), 2);
        document.undoStack().undo();
        QCOMPARE(session.scene().start, Point({-2, 1}));
        document.undoStack().undo();
        QCOMPARE(session.scene(), defaultScene());
        document.undoStack().redo();
        QCOMPARE(session.snapshot()->runs[0]->point(0)[0], -2.0);
    }

    void undoPreservesViewport()
    {
        RecordingSession session;
        Document &document = session.document();
        document.edit("start", makeStartEdit({-4, 1})).value();
        document.setViewport([](ViewOptions &view) { view.x = {-9, 9}; }).value();
        QCOMPARE(document.undoStack().count(), 1);
        document.undoStack().undo();
        QCOMPARE(session.scene().start, defaultScene().start);
        QCOMPARE(session.scene().view.x, (Interval{-9, 9}));

        document.editText("formula", makeFormulaEdit("x^4 + y^2"), "formula");
        QVERIFY(!session.scene().view.x);
        document.undoStack().undo();
        QCOMPARE(session.scene().view.x, (Interval{-9, 9}));
    }

    void invalidEditHasNoEffect()
    {
        RecordingSession session;
        const Expected<> result =
            session.document().edit("rate", [](Scene &scene) { scene.runs[0].learningRate = -1; });
        QVERIFY(!result);
        QCOMPARE(result.error().inputId, InputId::Rate);
        QCOMPARE(session.document().scene(), defaultScene());
        QCOMPARE(session.document().undoStack().count(), 0);
        QCOMPARE(session.takeChanges(), Changes());
    }

    void invalidFormulaKeepsLastValidScene()
    {
        RecordingSession session;
        Document &document = session.document();
        document.editText("formula", makeFormulaEdit("x^2 +"), "formula");
        QVERIFY(session.isOutOfDate());
        QCOMPARE(document.error()->inputId, InputId::Formula);
        QCOMPARE(session.scene(), defaultScene());

        VERIFY_OK(document.edit("start", makeStartEdit({-3, 1})));
        removeRun(session, 0);
        QVERIFY(!document.edit("rate", [](Scene &scene) { scene.runs[0].learningRate = 0; }));
        QCOMPARE(document.scene().formula, "x^2 +");
        QCOMPARE(session.snapshot()->runCount(), 2);
        QCOMPARE(session.snapshot()->runs[0]->point(0)[0], -3.0);

        document.editText("formula", makeFormulaEdit("x^2 + 1"), "formula");
        QVERIFY(!session.isOutOfDate());
        QCOMPARE(session.scene().start, Point{-3});
        document.undoStack().undo();
        QVERIFY(session.isOutOfDate());
        QCOMPARE(session.scene().formula, defaultScene().formula);
    }

    void reintroducedVariablesRestoreValues()
    {
        RecordingSession session;
        Document &document = session.document();
        document.edit("run start", [](Scene &scene) { scene.runs[1].start = Point{-1, 1}; }).value();
        document.editText("formula", makeFormulaEdit("a x^2 + y^2"), "formula");
        document.edit("slider", [](Scene &scene) { scene.sliders["a"].value = 3; }).value();
        document.editText("formula", makeFormulaEdit("x"), "formula");
        QVERIFY(session.scene().sliders.empty());
        QCOMPARE(session.scene().runs[1].start, Point{-1});
        document.editText("formula", makeFormulaEdit("x + a y"), "formula");
        QCOMPARE(session.scene().start, defaultScene().start);
        QCOMPARE(session.scene().runs[1].start, Point({-1, 1}));
        QCOMPARE(session.scene().sliders.at("a").value, 3.0);
    }

    void ruleEditUpdatesHyperparameters()
    {
        RecordingSession session;
        const auto typeRule = [&](const QString &rule) {
            session.document().editText("rule", makeRuleEdit(rule), "rule");
        };
        typeRule("x = x - alpha*k*g");
        QVERIFY(!session.isOutOfDate());
        COMPARE_CLOSE(session.snapshot()->runs[0]->point(1)[0], -5 + 0.01 * 0.5 * 10, 1e-15);
        typeRule("x = x - alpha*");
        QCOMPARE(session.document().error()->inputId, InputId::Rule);
        typeRule("x = x - alpha*g");
        QVERIFY(session.scene().runs[0].hyperparameters.empty());
    }

    void invalidRuleDoesNotBlockOtherEdits()
    {
        RecordingSession session;
        Document &document = session.document();
        document.editText("rule", makeRuleEdit("x = x -"), "rule");
        document.editText("formula", makeFormulaEdit("x^4"), "formula");
        QCOMPARE(session.snapshot()->runs[0]->value(0), 625.0);
        QCOMPARE(document.error()->inputId, InputId::Rule);
        document.editText("rule", makeRuleEdit("x = x - 1"), "rule");
        QVERIFY(!session.isOutOfDate());
        QCOMPARE(session.snapshot()->runs[0]->point(1)[0], -6.0);
    }

    void addsAndRemovesRunsUpToLimit()
    {
        RecordingSession session;
        QSignalSpy statusSpy(&session, &Session::statusMessageRequested);
        session.selectRun(2);
        removeRun(session, 0);
        QCOMPARE(session.selectedRunIndex(), 1);
        addRun(session);
        QCOMPARE(session.selectedRunIndex(), 2);
        QCOMPARE(session.scene().runs[2].styleIndex, 0);
        for (int i = 0; i < 10; ++i)
            addRun(session);
        QCOMPARE(session.snapshot()->runCount(), limit::maxRunCount);
        QCOMPARE(statusSpy.count(), 1);
    }

    void longRunCompletesInBackground()
    {
        RecordingSession session(makeLongRunScene());
        QVERIFY(!session.snapshot()->isComplete[0]);
        COMPARE_CLOSE(session.snapshot()->runs[0]->point(100)[0], std::pow(1 - 2e-7, 100), 1e-12);
        session.document().edit("start", makeStartEdit({2})).value();
        session.jobManager().waitUntilIdle();
        QVERIFY(session.snapshot()->isComplete[0]);
        QCOMPARE(session.playback().lastStep(), limit::maxStepCount);
        COMPARE_CLOSE(session.snapshot()->runs[0]->point(limit::maxStepCount)[0], 2 * std::pow(1 - 2e-7, 1e6),
                      1e-9);
    }

    void canceledRunReportsStopped()
    {
        RecordingSession session(makeLongRunScene());
        session.jobManager().cancelAll();
        session.jobManager().waitUntilIdle();
        QVERIFY(!session.snapshot()->isComplete[0]);
        QCOMPARE(session.snapshot()->runs[0]->status, RunStatus::Canceled);
    }

    void fitEditsWaitInOrderForBackgroundReduction()
    {
        Scene scene{.formula = "a1 x",
                    .start = Point(20, 0),
                    .runs = {{.learningRate = 0.01}},
                    .criteria = {.maxSteps = 2}};
        for (int k = 2; k <= 20; ++k)
            scene.formula += QString(" + a%1 sin(%1 x)").arg(k);
        scene.fit.emplace().data = std::make_shared<DataSet>(DataSet{.x = {-1, 1}, .y = {0, 1}});
        const auto largeData =
            std::make_shared<DataSet>(DataSet{.x = Point(250'000, 30), .y = Point(250'000, 1)});
        RecordingSession session(scene);
        const QUndoStack &undoStack = session.document().undoStack();

        FitCommands(session).setData(largeData);
        session.jobManager().cancelAll();
        session.jobManager().waitUntilIdle();
        QCOMPARE(undoStack.count(), 0);

        FitCommands(session).setData(largeData);
        FitCommands(session).setStart(Point(20, 1));
        session.document().edit("steps", [](Scene &edited) { edited.criteria.maxSteps = 3; }).value();
        QCOMPARE(undoStack.count(), 1);
        session.jobManager().waitUntilIdle();
        QCOMPARE(undoStack.count(), 3);
        QVERIFY(session.scene().fit->data == largeData);
        QCOMPARE(session.scene().start, Point(20, 1));
        QCOMPARE(session.scene().criteria.maxSteps, 3);
        QVERIFY(session.scene().runs[0].learningRate < 0.01);
    }

    void playbackStopsAtAndTracksLastStep()
    {
        RecordingSession session;
        Playback &playback = session.playback();
        playback.stepBy(1);
        playback.stepBy(1);
        QTRY_COMPARE(playback.position(), 2.0);
        playback.setSpeed(10000);
        playback.play();
        QTRY_VERIFY(!playback.isPlaying());
        QCOMPARE(playback.step(), 200);
        QCOMPARE(session.currentStep(1), 93); // 2·5·0.84ⁿ first falls below 1e-6 at n = 93
        session.document().edit("steps", [](Scene &scene) { scene.criteria.maxSteps = 300; }).value();
        QCOMPARE(playback.step(), 300);
    }

    void outcomesAreHiddenUntilPlayed()
    {
        RecordingSession session;
        session.setPresenting(true, {});
        session.playback().seek(100);
        QVERIFY(session.isOutcomeHidden(0));
        QVERIFY(!session.isOutcomeHidden(1));
        session.document().edit("start", makeStartEdit({-4, 1})).value();
        QVERIFY(session.isOutcomeHidden(1));
        session.setPresenting(false, {});
        QVERIFY(!session.isOutcomeHidden(0));
    }
};

DOWNHILL_TEST(SessionTest)
#include "sessiontest.moc"
