// Edits and events that are still pending when the user undoes, saves, cancels or closes the window.
#include "core/base/limits.h"
#include "tests/support/messageboxresponder.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/model/fitcommands.h"

#include <QTemporaryDir>
#include <QUndoStack>

using namespace downhill;

namespace {

// Its model has enough terms that the QR factorization after setLargeData() runs in the background.
Scene makeSineSeriesScene()
{
    Scene scene{.formula = "a1 x",
                .start = Point(20, 0),
                .runs = {{.learningRate = 0.01}},
                .criteria = {.maxSteps = 2}};
    for (int k = 2; k <= 20; ++k)
        scene.formula += QString(" + a%1 sin(%1 x)").arg(k);
    scene.fit.emplace().data = std::make_shared<DataSet>(DataSet{.x = {-1, 1}, .y = {0, 1}});
    return scene;
}

constexpr size_t largeRowCount = 250'000;

void setLargeData(Session &session)
{
    FitCommands(session).setData(
        std::make_shared<DataSet>(DataSet{.x = Point(largeRowCount, 30), .y = Point(largeRowCount, 1)}));
}

} // namespace

class DeferredWorkTest : public QObject
{
    Q_OBJECT

private slots:
    void undoDropsPendingFitEditAndKeepsRedo()
    {
        Session session(compileScene(makeSineSeriesScene()).value());
        session.edit("steps", [](Scene &scene) { scene.criteria.maxSteps = 3; });
        setLargeData(session);
        session.document().undoStack().undo();
        session.jobManager().waitUntilIdle();
        QVERIFY(session.document().undoStack().canRedo());
        QCOMPARE(session.scene().fit->data->x.size(), size_t(2));
    }

    void pendingFitEditKeepsTextBeingTyped()
    {
        Session session(compileScene(makeSineSeriesScene()).value());
        setLargeData(session);
        session.document().editText("formula", [](Scene &scene) { scene.formula = "a x +"; }, {});
        session.fitReducer().waitForEdits();
        QCOMPARE(session.scene().fit->data->x.size(), largeRowCount);
        QCOMPARE(session.document().scene().formula, "a x +");
        QVERIFY(session.document().error());
    }

    void pendingFitEditCountsAsUnsavedChange()
    {
        Session session(compileScene(makeSineSeriesScene()).value());
        QWidget window;
        FileActions files(session, window);
        setLargeData(session);
        const MessageBoxResponder responder(QMessageBox::Cancel);
        QVERIFY(!files.maybeSave());
        QCOMPARE(session.scene().fit->data->x.size(), largeRowCount);
    }

    void restartedRunIsNotShownAsCanceled()
    {
        const Scene longRunScene{.formula = "x^2",
                                 .start = {1},
                                 .runs = {{.learningRate = 1e-7}},
                                 .criteria = {.maxSteps = limit::maxStepCount}};
        Session session(compileScene(longRunScene).value());
        session.jobManager().cancelAll();
        session.edit("add run", [](Scene &scene) { scene.runs.push_back({.learningRate = 0.5}); });
        QCOMPARE(session.snapshot()->runs[0]->status, RunStatus::Computing);
    }

    void windowDestructionDiscardsQueuedDrop()
    {
        const QTemporaryDir directory;
        const QString path = directory.filePath("dropped.downhill");
        VERIFY_OK(saveSceneFile(path, SceneDocument{.scene = makeSineSeriesScene()}));
        Session session(compileScene(defaultScene()).value());
        {
            MainWindow window(session);
            window.show();
            QVERIFY(dropFile(window, path));
        }
        QCoreApplication::processEvents();
        QVERIFY(session.scene() == defaultScene());
    }
};

DOWNHILL_TEST(DeferredWorkTest)
#include "deferredworktest.moc"
