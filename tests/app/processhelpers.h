// Runs the downhill executable as a child process, without a display and in the C locale.
#pragma once

#include "tests/support/files.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace downhill {

struct ProcessResult
{
    int exitCode = -1;
    QByteArray out;
    QString err;

    QJsonObject parseJson() const { return QJsonDocument::fromJson(out).object(); }
};

// Double quotes in `command` group arguments. `configure` is called before the process starts. The exit code
// is -1 after a crash or a timeout.
inline ProcessResult runDownhill(const QString &command, const QString &workingDirectory = {},
                                 const std::function<void(QProcess &)> &configure = {})
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char *name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    environment.insert("LC_ALL", "C");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(workingDirectory);
    if (configure)
        configure(process);
    process.start(QCoreApplication::applicationDirPath() + "/downhill", QProcess::splitCommand(command));
    if (!process.waitForFinished() || process.exitStatus() != QProcess::NormalExit)
        return {};
    return {process.exitCode(), process.readAllStandardOutput(),
            QString::fromUtf8(process.readAllStandardError())};
}

} // namespace downhill
