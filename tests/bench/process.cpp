#include "tests/bench/process.h"

#include "tests/bench/bench.h"

#include <QCoreApplication>
#include <QFile>

#include <cmath>

namespace downhill::bench {

QString executablePath()
{
    return QCoreApplication::applicationDirPath() + "/downhill";
}

double readProcessStatus(const QProcess &process, const QString &fieldName)
{
    QFile statusFile(QString("/proc/%1/status").arg(process.processId()));
    if (!statusFile.open(QIODevice::ReadOnly))
        return NAN;
    return QString(statusFile.readAll())
        .section('\n' + fieldName + ':', 1)
        .simplified()
        .section(' ', 0, 0)
        .toDouble();
}

ResourceUsage runProgram(const QStringList &arguments, int threadCount)
{
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (threadCount > 0)
        environment.insert("DOWNHILL_THREADS", QString::number(threadCount));
    process.setProcessEnvironment(environment);
    process.setStandardOutputFile(QProcess::nullDevice());
    ResourceUsage usage;
    usage.elapsedMs = measureMs([&] {
        process.start(executablePath(), arguments);
        while (!process.waitForFinished(10) && process.state() != QProcess::NotRunning)
            usage.peakBytes = std::fmax(usage.peakBytes, 1024 * readProcessStatus(process, "VmHWM"));
    });
    requireSuccess(process);
    return usage;
}

void requireSuccess(QProcess &process)
{
    if (process.error() == QProcess::FailedToStart || process.state() != QProcess::NotRunning ||
        process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        qFatal("%s %s failed: %s", qUtf8Printable(process.program()),
               qUtf8Printable(process.arguments().join(' ').left(200)),
               process.readAllStandardError().constData());
}

} // namespace downhill::bench
