#include "ui/jobs/job.h"

#include "core/base/threadpool.h"

#include <QCoreApplication>

#include <algorithm>

namespace downhill {

bool sleepUnlessCanceled(const TaskContext &task, double durationMs)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(
        lock, task.stopToken, std::chrono::duration<double, std::milli>(durationMs), [] { return false; });
    return !task.isCanceled();
}

JobManager::~JobManager()
{
    waitForWorkers();
}

bool JobManager::isBusy() const
{
    return std::ranges::any_of(m_jobs, &Job::isBusy);
}

double JobManager::progress() const
{
    // Jobs with indeterminate progress report 0 and are ignored.
    std::optional<double> minProgress;
    for (const Job *job : m_jobs) {
        if (job->isBusy() && job->progress() > 0)
            minProgress = std::min(minProgress.value_or(1), job->progress());
    }
    return minProgress.value_or(isBusy() ? 0 : 1);
}

void JobManager::cancelAll()
{
    for (Job *job : QList(m_jobs)) {
        if (m_jobs.contains(job) && job->isBusy()) {
            job->cancel();
            emit job->canceledByUser();
        }
    }
}

void JobManager::waitUntilIdle()
{
    do {
        waitForWorkers();
        QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
    } while (isBusy());
}

void JobManager::enqueue(const std::shared_ptr<Queue> &queue, std::function<void()> task)
{
    const std::scoped_lock lock(m_mutex);
    std::swap(queue->nextTask, task); // the replaced task is destroyed after the unlock
    if (queue->nextTask && !queue->hasWorker) {
        startTask([this, queue] { drainQueue(*queue); }, TaskPriority::Low);
        queue->hasWorker = true;
        ++m_workerCount;
    }
}

void JobManager::drainQueue(Queue &queue)
{
    std::unique_lock lock(m_mutex);
    while (std::function<void()> task = std::exchange(queue.nextTask, nullptr)) {
        lock.unlock();
        std::exchange(task, nullptr)();
        lock.lock();
    }
    queue.hasWorker = false;
    --m_workerCount;
    m_workerFinished.notify_all();
}

void JobManager::waitForWorkers()
{
    std::unique_lock lock(m_mutex);
    m_workerFinished.wait(lock, [this] { return m_workerCount == 0; });
}

Job::Job(JobManager &manager) : m_manager(manager)
{
    m_manager.m_jobs.append(this);
}

Job::~Job()
{
    cancel();
    m_manager.m_jobs.removeOne(this);
}

void Job::start(Task task)
{
    std::exchange(m_stopSource, {}).request_stop();
    m_progress = std::make_shared<std::atomic<double>>(0);
    m_manager.enqueue(m_queue, [this, manager = &m_manager, progress = m_progress, task = std::move(task),
                                stopToken = m_stopSource.get_token()] {
        const PostResult postResult = [&](std::function<void()> callback) {
            const auto runUnlessCanceled = [stopToken, callback = std::move(callback)] {
                if (!stopToken.stop_requested())
                    callback();
            };
            QMetaObject::invokeMethod(manager, runUnlessCanceled, Qt::QueuedConnection);
        };
        task({stopToken, [&](double fraction) { *progress = fraction; }}, postResult);
        postResult([this] { setBusy(false); });
    });
    setBusy(true);
}

void Job::cancel()
{
    m_stopSource.request_stop();
    m_manager.enqueue(m_queue, nullptr);
    setBusy(false);
}

void Job::setBusy(bool isBusy)
{
    if (std::exchange(m_isBusy, isBusy) != isBusy)
        emit m_manager.busyChanged();
}

} // namespace downhill
