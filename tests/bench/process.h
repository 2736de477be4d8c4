// Runs the downhill executable and measures its time and memory.
#pragma once

#include <QProcess>

namespace downhill::bench {

// The executable under test is in the benchmark's directory.
QString executablePath();

// Reads a numeric field, such as VmHWM, from /proc/PID/status; NaN without /proc.
double readProcessStatus(const QProcess &process, const QString &fieldName);

struct ResourceUsage
{
    double elapsedMs = 0;
    double peakBytes = 0; // 0 where there is no /proc
};

// Aborts if the program fails, and discards its standard output. A `threadCount` of 0 means one per core.
ResourceUsage runProgram(const QStringList &arguments, int threadCount = 0);

// Aborts with the standard error of `process` unless it has exited with status 0.
void requireSuccess(QProcess &process);

} // namespace downhill::bench
