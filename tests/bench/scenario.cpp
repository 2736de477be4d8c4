#include "tests/bench/scenario.h"

#include "core/serialization/builtinlessons.h"
#include "tests/bench/frametiming.h"
#include "tests/bench/inputs.h"
#include "tests/bench/latencymonitor.h"
#include "tests/support/windowfixture.h"
#include "ui/export/exportactions.h"
#include "ui/fit/dataimporter.h"
#include "ui/fit/importdialog.h"
#include "ui/model/fitcommands.h"
#include "ui/plots/fit/modelplot.h"
#include "ui/plots/viewcommands.h"

#include <QDialog>
#include <QDir>

namespace downhill::bench {
namespace {

constexpr double maxAllowedStallMs = 50;

class ScenarioRunner : WindowFixture
{
public:
    ScenarioRunner(Report &report, Scene initialScene)
        : WindowFixture(defaultScene(), fullHd), m_scene(std::move(initialScene)),
          m_monitor(session.jobManager(), report.usesCpuTime(), report.isQuick() ? 100 : 2500)
    {
    }

    void openScene()
    {
        const QString path = writeTemporaryScene(m_scene);
        measure("open", {[&] { window.fileActions().open(path); }, makeSeek(1)});
        activate();
        if (scene() != m_scene)
            qFatal("The opened scene differs from the scenario's");
        session.playback().pause();
    }

    void navigate()
    {
        measure("play", {makeSeek(0.3), makeSeek(0.7), makeSeek(0.71), makeSeek(1)});
        const QRectF area = firstPlot()->createContext().transform().area;
        measure("pan", makeDrag(firstPlot(), area.bottomRight().toPoint() - QPoint(10, 10)));
        window.focusPlotGrid();
        measure("zoom", {makeKeyPress("+"), makeKeyPress("+"), makeKeyPress("-"), makeKeyPress("-"),
                         makeKeyPress("-")});
        measure("fit view", {makeKeyPress("Ctrl+0")});
        measure("start", {makeKeyPress("Right"), makeKeyPress("Right"), makeKeyPress("Left")});
    }

    void editScene()
    {
        window.focusFormula();
        measure("type", {makeKeyPress("End"), makeKeyPress("+"), makeKeyPress("1"), makeKeyPress("/"),
                         makeKeyPress("9")});
        if (scene().formula != m_scene.formula + "+1/9" || session.isOutOfDate())
            qFatal("The typed text did not reach the formula");
        window.focusPlotGrid();
        measure("undo", {makeKeyPress("Ctrl+Z")});
        measure("rate", {makeKeyPress("Ctrl+Down"), makeKeyPress("Ctrl+Up")});
        measure("remove and add a run", {makeKeyPress("Ctrl+Shift+T"), makeKeyPress("Ctrl+T")});
    }

    void openDetails()
    {
        measure("Table", {makeKeyPress("Ctrl+2"), makeSeek(0.5), makeKeyPress("Ctrl+J"), makeSeek(1)});
        measure("rate with Table open", {makeKeyPress("Ctrl+Down")});
        measure("Step sizes", {makeKeyPress("Ctrl+3")});
        measure("This step", {makeKeyPress("Ctrl+1"), makeSeek(0.9), makeKeyPress("."), makeSeek(1)});
    }

    void changeViews()
    {
        using enum Overlay;
        const ViewOptions originalView = scene().view;
        measure("overlays", {makeViewEdit([](ViewOptions &v) {
                    v.overlays = {StationaryPoints, GradientField, Convexity, Chord, Kinks, StepArrows};
                })});
        window.focusPlotGrid();
        measure("zoom with overlays", {makeKeyPress("+")});
        const Action toggleLayout = makeViewEdit([&](ViewOptions &v) {
            v.overlays = originalView.overlays;
            v.layout = v.layout == PlotLayout::Overlay ? PlotLayout::SideBySide : PlotLayout::Overlay;
        });
        measure("layout",
                {toggleLayout, makeViewEdit([&](ViewOptions &v) { v.layout = originalView.layout; })});
        if (m_scene.start.size() > 1)
            measure("surface", {makeViewEdit([](ViewOptions &v) { v.plotKind = PlotKind::Surface; })});
        measure("basins", {makeViewEdit([](ViewOptions &v) { v.plotKind = PlotKind::Basins; })});
        measure("multi-start", {makeViewEdit([](ViewOptions &v) {
                                    v.plotKind = PlotKind::Contours;
                                    v.multiStart.startCount = 1000;
                                }),
                                makeViewEdit([](ViewOptions &v) { v.multiStart.startCount = 400; })});
        measure("back to contours", {makeViewEdit([](ViewOptions &v) { v.multiStart.startCount = 0; })});
    }

    void runShellActions()
    {
        measure("theme", {makeKeyPress("Ctrl+K"), makeKeyPress("Ctrl+K"), makeKeyPress("Ctrl+K")});
        // Called directly: with a key press, QTest would process the window system's response, which belongs
        // to a later event loop iteration, in the same stall.
        measure("present", {[this] { window.appearance().setPresenting(true); }});
        measure("exit presentation", {[this] { window.appearance().setPresenting(false); }});
        measure("resize", {[this] { window.resize(1024, 700); }, [this] { window.resize(fullHd); }});
        for (const auto &[name, keys] :
             {std::pair("Examples", "Ctrl+E"), std::pair("Lessons", "Ctrl+Shift+L")}) {
            measure(name, {makeKeyPress(keys)});
            closeDialog();
        }
        for (const Lesson &lesson : {builtInLessons().front(), builtInLessons().back()}) {
            window.fileActions().file().markSaved();
            measure("open a lesson", {[&] { window.lessonActions().open(lesson); }});
            measure("next page", {makeKeyPress("Ctrl+PgDown")});
        }
    }

    void saveFiles()
    {
        const QDateTime editTime = QDateTime::currentDateTime();
        m_monitor.measureInput(makeKeyPress("Ctrl+Down"));
        waitUntil("the autosave file", [&] {
            const QFileInfoList newestFirst = QDir(AutosaveManager::defaultDirectory())
                                                  .entryInfoList({"*.downhill"}, QDir::Files, QDir::Time);
            return !newestFirst.isEmpty() && newestFirst.first().lastModified() > editTime;
        });
        measure("autosave", {});
        measure("save", {makeKeyPress("Ctrl+S")});
        if (window.fileActions().file().isModified())
            qFatal("The scene was not saved");
        activate();
    }

    void exportAllFormats()
    {
        auto *exports = window.findChild<ExportActions *>();
        for (const QString &suffix : exportSuffixes()) {
            measure(suffix, {[&] {
                        ExportRequest request = makeExportRequest(session);
                        request.format = ExportFormat(exportSuffixes().indexOf(suffix));
                        request.speed = session.playback().lastStep() / 2.0; // a GIF of two seconds
                        exports->saveToFile(makeTemporaryPath("export." + suffix), request);
                    }});
        }
        measure("copy image", {[&] { exports->copyAction()->trigger(); }});
        measure("export dialog", {[&] { exports->exportAction()->trigger(); }});
        closeDialog();
    }

    void changeFit()
    {
        FitCommands commands(session);
        auto *plot = window.findChild<ModelPlot *>();
        measure("pan the data",
                makeDrag(plot, plot->transform().area.bottomRight().toPoint() - QPoint(5, 5)));
        measure("Parameters", {[this] { click("Parameters"); }, [this] { click("Model"); }});
        measure("standardize", {[&] { commands.setStandardized(true); }});
        measure("undo standardize", {makeKeyPress("Ctrl+Z")});
        measure("suggest start", {[this] { click("Suggest start"); }});
        if (!m_scene.fit->data)
            return;
        const auto setBatchSize = [](Scene &edited) { edited.runs[0].batchSize = 32; };
        measure("mini-batch", {[&] { session.document().edit("batch", setBatchSize).value(); }});
        measure("loss",
                {[&] { commands.setLoss(Loss::Absolute); }, [&] { commands.setLoss(Loss::Squared); }});
        DataSet reversedData = *m_scene.fit->data;
        std::ranges::reverse(reversedData.y);
        const QString path = writeTemporaryFile("input.csv", formatDataAsCsv(reversedData));
        m_monitor.measureInput([&] { window.importer().openFile(path); });
        waitUntil("the data preview", [this] { return !session.jobManager().isBusy(); });
        measure("preview data", {});
        measure("import data", {[this] { window.findChild<ImportDialog *>()->accept(); }});
        activate();
    }

    void reportResults(Report &report)
    {
        QStringList details;
        for (const auto &[name, measurement] : m_measurements)
            details << name + ' ' + QString::number(qRound(measurement.maxStallMs)) +
                           (measurement.wasCanceled ? " (canceled)" : "");
        const auto &[slowestName, measurement] = *std::ranges::max_element(
            m_measurements, {}, [](const auto &entry) { return entry.second.maxStallMs; });
        report.reportUpperBound("longest stall: " + slowestName, measurement.maxStallMs, "ms",
                                maxAllowedStallMs);
        report.printDetails(details);
    }

private:
    using Action = std::function<void()>;

    // Runs `actions` without waiting between them, as in fast typing, then waits for background jobs.
    void measure(const QString &name, const std::vector<Action> &actions)
    {
        for (const Action &action : actions)
            m_monitor.measureInput(action);
        m_monitor.waitForJobs();
        m_measurements.emplace_back(name, m_monitor.takeMeasurement());
    }

    void waitUntil(const char *subject, const std::function<bool()> &predicate)
    {
        constexpr int timeoutMs = 120'000;
        if (!m_monitor.waitUntil(predicate, timeoutMs))
            qFatal("Timed out after %d ms waiting for %s", timeoutMs, subject);
    }

    Action makeKeyPress(const char *keys)
    {
        return [this, combination = QKeySequence(keys)[0]] {
            pressKey(combination.key(), combination.keyboardModifiers());
        };
    }

    Action makeViewEdit(const std::function<void(ViewOptions &)> &mutate)
    {
        return [this, mutate] { editView(session, "view", mutate); };
    }

    Action makeSeek(double fraction)
    {
        return [this, fraction] { session.playback().seek(fraction * session.playback().lastStep()); };
    }

    std::vector<Action> makeDrag(QWidget *plot, QPoint origin)
    {
        std::vector<Action> actions{[=] { QTest::mousePress(plot, Qt::LeftButton, {}, origin); }};
        for (int i = 1; i <= 5; ++i)
            actions.emplace_back([=] { QTest::mouseMove(plot, origin - QPoint(6 * i, 2 * i)); });
        actions.emplace_back([=] { QTest::mouseRelease(plot, Qt::LeftButton); });
        return actions;
    }

    void closeDialog()
    {
        for (QDialog *dialog : window.findChildren<QDialog *>())
            dialog->reject();
        activate();
    }

    Scene m_scene;
    LatencyMonitor m_monitor;
    std::vector<std::pair<QString, LatencyMonitor::Measurement>> m_measurements;
};

} // namespace

void runScenario(Report &report, const Scene &scene, ActionGroups groups)
{
    ScenarioRunner runner(report, scene);
    runner.openScene();
    // Shell runs last, because opening a lesson replaces the scene.
    for (const auto &[group, runGroup] : {std::pair(Navigation, &ScenarioRunner::navigate),
                                          {Editing, &ScenarioRunner::editScene},
                                          {Details, &ScenarioRunner::openDetails},
                                          {Views, &ScenarioRunner::changeViews},
                                          {Fitting, &ScenarioRunner::changeFit},
                                          {Files, &ScenarioRunner::saveFiles},
                                          {Exports, &ScenarioRunner::exportAllFormats},
                                          {Shell, &ScenarioRunner::runShellActions}}) {
        if (groups.testFlag(group))
            (runner.*runGroup)();
    }
    runner.reportResults(report);
}

} // namespace downhill::bench
