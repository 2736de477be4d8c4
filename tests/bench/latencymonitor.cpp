#include "tests/bench/latencymonitor.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QThread>

#include <ctime>

namespace downhill::bench {

LatencyMonitor::LatencyMonitor(JobManager &jobs, bool usesCpuTime, int jobTimeoutMs)
    : m_jobs(jobs), m_usesCpuTime(usesCpuTime), m_jobTimeoutMs(jobTimeoutMs)
{
    // Outside an event loop, a tick can only occur between an input and its frame, which count as one stall.
    m_pollTimer.callOnTimeout([this] {
        if (QThread::currentThread()->loopLevel() > 0)
            recordStall();
    });
    m_pollTimer.setTimerType(Qt::PreciseTimer);
    m_pollTimer.start(1);
}

double LatencyMonitor::readClockMs() const
{
#ifdef CLOCK_THREAD_CPUTIME_ID
    if (timespec cpuTime{}; m_usesCpuTime && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpuTime) == 0)
        return 1e3 * double(cpuTime.tv_sec) + 1e-6 * double(cpuTime.tv_nsec);
#endif
    return 1e-6 * double(QDeadlineTimer::current(Qt::PreciseTimer).deadlineNSecs());
}

void LatencyMonitor::recordStall()
{
    const double startMs = std::exchange(m_stallStartMs, readClockMs());
    m_measurement.maxStallMs = std::max(m_measurement.maxStallMs, m_stallStartMs - startMs);
}

void LatencyMonitor::measureInput(const std::function<void()> &action)
{
    m_stallStartMs = readClockMs();
    action();
    // A layout request can defer painting by one event loop iteration.
    QCoreApplication::sendPostedEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
    recordStall();
}

bool LatencyMonitor::waitUntil(const std::function<bool()> &predicate, int timeoutMs)
{
    const QDeadlineTimer deadline(timeoutMs);
    QEventLoop loop;
    int satisfiedTickCount = 0; // results are painted in a later iteration, which may start more jobs
    m_pollTimer.callOnTimeout(&loop, [&] {
        satisfiedTickCount = predicate() || deadline.hasExpired() ? satisfiedTickCount + 1 : 0;
        if (satisfiedTickCount == 3)
            loop.quit();
    });
    m_stallStartMs = readClockMs();
    loop.exec();
    recordStall();
    return predicate();
}

void LatencyMonitor::waitForJobs()
{
    if (!waitUntil([this] { return !m_jobs.isBusy(); }, m_jobTimeoutMs)) {
        m_measurement.wasCanceled = true;
        measureInput([this] { m_jobs.cancelAll(); });
    }
}

} // namespace downhill::bench
