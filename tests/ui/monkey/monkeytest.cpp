// Monkey test: performs random actions on the main window, and after each compares the display with a
// recomputation. DOWNHILL_ACTIONS sets the action count and DOWNHILL_SEED the seed. DOWNHILL_VERBOSE logs
// each action before it is performed, to diagnose crashes.
#include "tests/support/testing.h"
#include "tests/ui/monkey/monkeytester.h"
#include "tests/ui/monkey/oracle.h"
#include "ui/panels/formulabar.h"
#include "ui/panels/formulaedit.h"

#include <QMutex>

using namespace downhill;

namespace {

// Collects Qt's messages from all threads as test failures, except those about the offscreen platform or a
// drag outside the window.
class QtWarningCollector
{
public:
    QtWarningCollector() : m_previousHandler(qInstallMessageHandler(handleMessage)) {}
    ~QtWarningCollector() { qInstallMessageHandler(m_previousHandler); }

    static QString takeWarnings()
    {
        const QMutexLocker lock(&mutex);
        return std::exchange(warnings, {});
    }

private:
    static void handleMessage(QtMsgType type, const QMessageLogContext &, const QString &text)
    {
        const QMutexLocker lock(&mutex);
        if (type == QtFatalMsg)
            std::fprintf(stderr, "%s\n", qUtf8Printable(text));
        else if (!text.startsWith("This plugin does not support") && !text.startsWith("Mouse event at"))
            warnings += text + '\n';
    }

    static inline QMutex mutex;
    static inline QString warnings;
    QtMessageHandler m_previousHandler;
};

// Returns true if all jobs finish in time. Otherwise cancels them.
bool waitOrCancelJobs(WindowFixture &fixture)
{
    if (waitForJobs(fixture.session))
        return true;
    fixture.session.jobManager().cancelAll();
    return false;
}

} // namespace

class MonkeyTest : public QObject
{
    Q_OBJECT

private slots:
    void viewsMatchRecomputationAfterRandomActions()
    {
        constexpr int defaultActionCount = 400;
        constexpr int idleCheckInterval = 12; // most actions thus occur while jobs are running
        const int seed = qEnvironmentVariableIntValue("DOWNHILL_SEED");
        const int requestedActionCount = qEnvironmentVariableIntValue("DOWNHILL_ACTIONS");
        const int actionCount = requestedActionCount > 0 ? requestedActionCount : defaultActionCount;
        int actionNumber = 0;
        QStringList recentActions;
        MonkeyTester tester(seed, [&](const QString &description) {
            recentActions << QString("%1: %2").arg(QString::number(actionNumber), description);
            recentActions = recentActions.last(std::min<qsizetype>(recentActions.size(), 20));
            if (qEnvironmentVariableIsSet("DOWNHILL_VERBOSE"))
                std::fprintf(stderr, "%s\n", qUtf8Printable(recentActions.constLast()));
        });
        QString errors;
        {
            const QtWarningCollector warningCollector;
            while (errors.isEmpty() && ++actionNumber <= actionCount) {
                tester.performAction();
                errors = checkRuns(tester.fixture(), m_expectedRuns);
                if (errors.isEmpty() && actionNumber % idleCheckInterval == 0)
                    errors = checkWhenIdle(tester.fixture());
                errors += QtWarningCollector::takeWarnings();
            }
        }
        if (!errors.isEmpty())
            std::fprintf(stderr, "%s\n%s", qUtf8Printable(recentActions.join('\n')),
                         qUtf8Printable('\n' + errors));
        QVERIFY2(errors.isEmpty(),
                 qPrintable(QString("DOWNHILL_SEED=%1, action %2").arg(seed).arg(actionNumber)));
    }

private:
    QString checkWhenIdle(WindowFixture &fixture)
    {
        const auto stopPlayback = [&playback = fixture.session.playback()] {
            playback.seek(playback.position()); // unlike pause(), also stops a step animation
        };
        stopPlayback();
        if (QWidget *field = QApplication::focusWidget())
            field->clearFocus(); // commits pending input
        FormulaEdit &formulaEdit = fixture.window.findChild<FormulaBar *>()->formulaEdit();
        emit formulaEdit.editFinished();                    // even if the window is inactive
        QCoreApplication::processEvents();                  // lays out any new sliders
        const bool hasFinished = waitOrCancelJobs(fixture); // results may start more jobs
        stopPlayback();                                     // or start playback
        if (!hasFinished || !waitOrCancelJobs(fixture))
            m_canceledObjective = fixture.session.snapshot()->compiledScene.objective;
        if (m_canceledObjective == fixture.session.snapshot()->compiledScene.objective)
            return {};

        const QString errors = checkRuns(fixture, m_expectedRuns);
        return errors + checkViews(fixture);
    }

    ExpectedRuns m_expectedRuns;
    ObjectivePtr m_canceledObjective; // its views may remain at coarse resolution
};

DOWNHILL_TEST(MonkeyTest)
#include "monkeytest.moc"
