#include "tests/bench/bench.h"

#include "tests/bench/process.h"

#include <QElapsedTimer>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace downhill::bench {
namespace {

QString formatMeasurement(double value)
{
    return value >= 100 ? QString::number(value, 'f', 0) : QString::number(value, 'g', 3);
}

QString formatComparison(double measuredMs, const QString &baselineName, double baselineMs)
{
    return QString("%1 ms; %2 %3 ms; ")
        .arg(formatMeasurement(measuredMs), baselineName, formatMeasurement(baselineMs));
}

} // namespace

void Report::reportSpeedup(const QString &label, double measuredMs, const QString &baselineName,
                           double baselineMs, double minRatio)
{
    printResult(label,
                formatComparison(measuredMs, baselineName, baselineMs) +
                    formatMeasurement(baselineMs / measuredMs) + "× as fast",
                minRatio > 0 ? "at least " + formatMeasurement(minRatio) : QString(),
                baselineMs / measuredMs >= minRatio);
}

void Report::reportSlowdown(const QString &label, double measuredMs, const QString &baselineName,
                            double baselineMs, double maxRatio)
{
    printResult(label,
                formatComparison(measuredMs, baselineName, baselineMs) +
                    formatMeasurement(measuredMs / baselineMs) + "× as long",
                maxRatio > 0 ? "at most " + formatMeasurement(maxRatio) : QString(),
                measuredMs / baselineMs <= maxRatio);
}

void Report::reportUpperBound(const QString &label, double value, const QString &unit, double limit)
{
    printResult(label, formatMeasurement(value) + " " + unit, "at most " + formatMeasurement(limit),
                value <= limit);
}

void Report::reportSkipped(const QString &label, const QString &reason)
{
    printResult(label, "not measured: " + reason, {}, true);
}

void Report::printDetails(const QStringList &details)
{
    constexpr int entriesPerLine = 6;
    for (int firstIndex = 0; firstIndex < details.size(); firstIndex += entriesPerLine)
        std::puts(qUtf8Printable("      " + details.mid(firstIndex, entriesPerLine).join(", ")));
    std::fflush(stdout);
}

void Report::printResult(const QString &label, const QString &measurement, const QString &target,
                         bool isTargetMet)
{
    QString line = "  " + label.leftJustified(50) + " " + measurement;
    if (!target.isEmpty()) {
        line += QString("  [%1: %2]").arg(target, isTargetMet ? "met" : "MISSED");
        m_missedTargetCount += !isTargetMet;
    }
    std::puts(qUtf8Printable(line));
    std::fflush(stdout);
}

double measureMs(const std::function<void()> &function)
{
    QElapsedTimer timer;
    timer.start();
    function();
    return double(timer.nsecsElapsed()) / 1e6;
}

double measureMinimumMs(int repeatCount, const std::function<void()> &function)
{
    double minMs = INFINITY;
    for (int i = 0; i < repeatCount; ++i)
        minMs = std::min(minMs, measureMs(function));
    return minMs;
}

// By the nearest-rank method.
double computePercentile(std::vector<double> values, double fraction)
{
    std::ranges::sort(values);
    return values.at(std::max(1.0, std::ceil(fraction * double(values.size()))) - 1);
}

double computeGeometricMean(const std::vector<double> &values)
{
    double sum = 0;
    for (const double value : values)
        sum += std::log(value);
    return std::exp(sum / double(values.size()));
}

std::vector<double> runNumPyBaseline(const QString &script, const QStringList &arguments)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("OPENBLAS_NUM_THREADS", "1");
    // Debian installs NumPy for the system Python, which may not be first in PATH.
    for (const char *python : {"python3", "/usr/bin/python3"}) {
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(python, {"-c", "import numpy"});
        if (!process.waitForFinished() || process.exitCode() != 0)
            continue;
        process.start(python, QStringList{DOWNHILL_BENCH_DIRECTORY "/" + script} + arguments);
        process.waitForFinished(-1);
        requireSuccess(process);
        std::vector<double> numbers;
        for (const QByteArray &token : process.readAllStandardOutput().simplified().split(' '))
            numbers.push_back(token.toDouble());
        return numbers;
    }
    return {};
}

} // namespace downhill::bench
