// Measures GUI thread stalls: first from an input to its frame, then each event loop iteration until the
// background jobs that it started have delivered their results.
#pragma once

#include "ui/jobs/job.h"

#include <QTimer>

#include <functional>
#include <utility>

namespace downhill::bench {

class LatencyMonitor
{
public:
    // Jobs still running after `jobTimeoutMs` are canceled, and the cancellation is measured too.
    LatencyMonitor(JobManager &jobs, bool usesCpuTime, int jobTimeoutMs);

    void measureInput(const std::function<void()> &action);
    [[nodiscard]] bool waitUntil(const std::function<bool()> &predicate, int timeoutMs); // false on timeout
    void waitForJobs();

    struct Measurement
    {
        double maxStallMs = 0;
        bool wasCanceled = false;
    };
    Measurement takeMeasurement() { return std::exchange(m_measurement, {}); }

private:
    double readClockMs() const;
    void recordStall();

    JobManager &m_jobs;
    bool m_usesCpuTime;
    int m_jobTimeoutMs;
    QTimer m_pollTimer;
    double m_stallStartMs = 0;
    Measurement m_measurement;
};

} // namespace downhill::bench
