// Cancelable background work. A job has at most one running and one queued task. See ProgressiveCache for a
// value that a view derives from its inputs.
//
// A task runs on a worker thread and may outlive its job, so it must read only what it captured by value. A
// callback that it passes to its `PostResult` argument runs on the GUI thread, and only if the task has been
// neither canceled nor replaced.
#pragma once

#include "core/base/parallel.h"

#include <QList>
#include <QObject>

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace downhill {

class Job;

// Returns false if `task` is canceled before `durationMs` has elapsed.
bool sleepUnlessCanceled(const TaskContext &task, double durationMs);

// The registry of a session's jobs. It must outlive them.
class JobManager : public QObject
{
    Q_OBJECT

public:
    ~JobManager() override; // waits for the tasks that are still running

    bool isBusy() const;
    double progress() const; // the minimum over the jobs that report progress
    void cancelAll();        // emits Job::canceledByUser()

    // Blocks until no task is running or queued. Delivers no results, so a destructor may call it.
    void waitForWorkers();

    // Also delivers the results, but no other events, and waits for the jobs that those results start.
    void waitUntilIdle();

signals:
    void busyChanged();

private:
    friend class Job;

    struct Queue // of one job, which it may outlive
    {
        std::function<void()> nextTask;
        bool hasWorker = false;
    };

    void enqueue(const std::shared_ptr<Queue> &queue, std::function<void()> task); // replaces `nextTask`
    void drainQueue(Queue &queue);

    QList<Job *> m_jobs;
    std::mutex m_mutex; // guards the queues and m_workerCount
    std::condition_variable m_workerFinished;
    int m_workerCount = 0;
};

class Job : public QObject
{
    Q_OBJECT

public:
    using PostResult = std::function<void(std::function<void()>)>;
    using Task = std::function<void(const TaskContext &, const PostResult &)>;

    explicit Job(JobManager &manager);
    ~Job() override; // cancels without waiting, since a task may be slow to poll its stop token

    void start(Task task); // replaces any running or queued task
    void cancel();
    bool isBusy() const { return m_isBusy; }
    double progress() const { return *m_progress; }

signals:
    void canceledByUser();

private:
    friend class JobManager;
    void setBusy(bool isBusy);

    JobManager &m_manager;
    std::shared_ptr<JobManager::Queue> m_queue = std::make_shared<JobManager::Queue>();
    std::stop_source m_stopSource;
    std::shared_ptr<std::atomic<double>> m_progress = std::make_shared<std::atomic<double>>(0);
    bool m_isBusy = false;
};

} // namespace downhill
