#include "core/base/threadpool.h"

#include <QCoreApplication>
#include <QThread>

#include <array>
#include <condition_variable>
#include <deque>

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#endif

namespace downhill {
namespace {

constexpr int workerStackSize = 8 << 20; // the macOS default overflows at limit::maxNestingDepth

thread_local TaskPriority currentPriority = TaskPriority::Normal;

// Linux lets a thread lower its priority but not restore it, so each worker has a fixed priority.
// QThreadPool cannot match tasks to threads in that way.
class ThreadPool
{
public:
    ~ThreadPool() { joinWorkers(); }

    static ThreadPool &instance()
    {
        static ThreadPool pool;
        return pool;
    }

    void start(std::move_only_function<void()> task, TaskPriority priority)
    {
        const std::scoped_lock lock(m_mutex);
        Queue &queue = m_queues[std::to_underlying(priority)];
        if (m_workers.empty()) // a post routine runs once, so register it for each QCoreApplication
            qAddPostRoutine([] { instance().joinWorkers(); });
        if (queue.idleWorkerCount <= queue.tasks.size()) {
            Worker &worker = *m_workers.emplace_back(std::make_unique<Worker>(priority));
            worker.setStackSize(workerStackSize);
            worker.start(priority == TaskPriority::Low ? QThread::LowPriority : QThread::InheritPriority);
            if (!worker.isRunning())
                throw std::bad_alloc();
            ++queue.idleWorkerCount;
        }
        queue.tasks.push_back(std::move(task));
        queue.changed.notify_one();
    }

private:
    struct Worker : QThread
    {
        explicit Worker(TaskPriority priority) : taskPriority(priority) {}
        void run() override { instance().runTasks(taskPriority); }
        TaskPriority taskPriority;
    };
    struct Queue
    {
        std::deque<std::move_only_function<void()>> tasks;
        size_t idleWorkerCount = 0; // at least tasks.size()
        std::condition_variable changed;
    };

    void runTasks(TaskPriority priority)
    {
        currentPriority = priority;
#ifdef Q_OS_LINUX // Linux ignores QThread priorities, but has a nice value per thread
        if (priority == TaskPriority::Low)
            setpriority(PRIO_PROCESS, 0, 10);
#endif
        Queue &queue = m_queues[std::to_underlying(priority)];
        for (std::unique_lock lock(m_mutex);; ++queue.idleWorkerCount) {
            queue.changed.wait(lock, [&] { return !queue.tasks.empty() || m_isJoining; });
            --queue.idleWorkerCount;
            if (queue.tasks.empty())
                return;
            auto task = std::move(queue.tasks.front());
            queue.tasks.pop_front();
            lock.unlock();
            std::exchange(task, nullptr)(); // its captures are destroyed before the lock is reacquired
            lock.lock();
        }
    }

    // Runs before the application shuts down, because a worker that has painted text holds font engines.
    void joinWorkers()
    {
        std::unique_lock lock(m_mutex);
        m_isJoining = true;
        for (Queue &queue : m_queues)
            queue.changed.notify_all();
        for (; !m_workers.empty(); m_workers.pop_front()) {
            Worker &worker = *m_workers.front();
            lock.unlock();
            worker.wait();
            lock.lock();
        }
        m_isJoining = false;
    }

    std::mutex m_mutex;
    std::array<Queue, 2> m_queues; // indexed by TaskPriority
    std::deque<std::unique_ptr<Worker>> m_workers;
    bool m_isJoining = false;
};

} // namespace

void startTask(std::move_only_function<void()> task, TaskPriority priority)
{
    ThreadPool::instance().start(std::move(task), std::max(priority, currentPriority));
}

std::future<void> runAsync(std::move_only_function<void()> function)
{
    std::packaged_task<void()> task(std::move(function));
    std::future<void> future = task.get_future();
    startTask(std::move(task));
    return future;
}

} // namespace downhill
