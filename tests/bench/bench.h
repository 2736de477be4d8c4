// Benchmark registration, timing, and reporting of measurements against baselines and targets.
#pragma once

#include <QStringList>

#include <functional>
#include <vector>

namespace downhill::bench {

class Report
{
public:
    Report(bool isQuick, bool usesCpuTime) : m_isQuick(isQuick), m_usesCpuTime(usesCpuTime) {}

    // With --quick, all benchmarks together have a budget of 45 s, so each should take about 3 s.
    bool isQuick() const { return m_isQuick; }

    // Whether latency is measured in the GUI thread's CPU time, which is independent of system load.
    bool usesCpuTime() const { return m_usesCpuTime; }

    // If `minRatio` or `maxRatio` is 0, the ratio is printed but not checked.
    void reportSpeedup(const QString &label, double measuredMs, const QString &baselineName,
                       double baselineMs, double minRatio = 0);
    void reportSlowdown(const QString &label, double measuredMs, const QString &baselineName,
                        double baselineMs, double maxRatio = 0);
    void reportUpperBound(const QString &label, double value, const QString &unit, double limit);
    void reportSkipped(const QString &label, const QString &reason);
    void printDetails(const QStringList &details); // a breakdown of the previous result

    int missedTargetCount() const { return m_missedTargetCount; }

private:
    void printResult(const QString &label, const QString &measurement, const QString &target,
                     bool isTargetMet);

    bool m_isQuick;
    bool m_usesCpuTime;
    int m_missedTargetCount = 0;
};

bool registerBenchmark(const QString &name, std::function<void(Report &)> run);

double measureMs(const std::function<void()> &function);
double measureMinimumMs(int repeatCount, const std::function<void()> &function);
double computePercentile(std::vector<double> values, double fraction);
double computeGeometricMean(const std::vector<double> &values);

// Runs `script` from this directory and returns the numbers that it prints. Empty only if NumPy is not
// installed; aborts if the script fails.
std::vector<double> runNumPyBaseline(const QString &script, const QStringList &arguments);

} // namespace downhill::bench
