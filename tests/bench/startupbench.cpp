// The time to the first frame of a new process, and the executable's memory and CPU use when idle.
#include "core/serialization/examples.h"
#include "tests/bench/bench.h"
#include "tests/bench/process.h"
#include "ui/model/session.h"
#include "ui/shell/mainwindow.h"

#include <QTest>
#include <cstdlib>
#include <qcustomplot.h>

namespace downhill::bench {
namespace {

// The benchmark starts itself with this environment variable set, and times the child's first frame.
constexpr const char *firstFrameVariable = "DOWNHILL_BENCH_FIRST_FRAME";

[[noreturn]] void paintOnceAndExit(QWidget &window)
{
    window.resize(1440, 880);
    window.show();
    const bool isExposed = QTest::qWaitForWindowExposed(&window);
    QCoreApplication::processEvents();
    std::_Exit(isExposed ? 0 : 1);
}

[[noreturn]] void runFirstFrameChild(const QByteArray &kind)
{
    if (kind == "empty") {
        QCustomPlot plot;
        paintOnceAndExit(plot);
    }
    Session session(compileScene(defaultScene()).value());
    MainWindow window(session);
    paintOnceAndExit(window);
}

double measureFirstFrameMs(const char *kind, int repeatCount)
{
    qputenv(firstFrameVariable, kind);
    const double elapsedMs = measureMinimumMs(repeatCount, [] {
        QProcess process;
        process.start(QCoreApplication::applicationFilePath(), {"startup"});
        process.waitForFinished();
        requireSuccess(process);
    });
    qunsetenv(firstFrameVariable);
    return elapsedMs;
}

void benchIdleUsage(Report &report)
{
    QProcess program;
    program.start(executablePath(), {"--formula", "x^2 + 9y^2", "--rate", "0.01,0.08,0.112", "--steps", "3"});
    // Wait for playback to end. The delay is fixed because the only external sign of that is the absence of
    // context switches, which is the quantity under test.
    QTest::qSleep(1500);
    // An active process either blocks or is preempted, so count both kinds of context switch.
    const auto readContextSwitchCount = [&] {
        return readProcessStatus(program, "voluntary_ctxt_switches") +
               readProcessStatus(program, "nonvoluntary_ctxt_switches");
    };
    const double initialSwitchCount = readContextSwitchCount();
    QTest::qSleep(report.isQuick() ? 500 : 2000);
    if (std::isnan(initialSwitchCount)) {
        report.reportSkipped("idle memory and CPU", "this system has no /proc");
    } else {
        report.reportUpperBound("peak resident memory", readProcessStatus(program, "VmHWM") / 1024, "MiB",
                                100);
        report.reportUpperBound("idle CPU after playback", readContextSwitchCount() - initialSwitchCount,
                                "context switches", 0);
    }
    program.kill();
    program.waitForFinished();
}

[[maybe_unused]] const bool isStartupRegistered = registerBenchmark("startup", [](Report &report) {
    if (qEnvironmentVariableIsSet(firstFrameVariable))
        runFirstFrameChild(qgetenv(firstFrameVariable));
    const int repeatCount = report.isQuick() ? 3 : 9;
    report.reportSlowdown("first frame", measureFirstFrameMs("main", repeatCount), "empty window",
                          measureFirstFrameMs("empty", repeatCount), 3);
    benchIdleUsage(report);
});

} // namespace
} // namespace downhill::bench
