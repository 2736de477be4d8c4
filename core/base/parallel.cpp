#include "core/base/parallel.h"

#include "core/base/threadpool.h"

#include <QScopeGuard>
#include <QThread>

#include <algorithm>
#include <atomic>
#include <vector>

namespace downhill {

TaskContext TaskContext::makeSubtask(Interval range) const
{
    return {stopToken,
            [parent = *this, range](double fraction) { parent.reportProgress(range.interpolate(fraction)); }};
}

int threadCount()
{
    const int requestedCount = qEnvironmentVariableIntValue("DOWNHILL_THREADS");
    return requestedCount > 0 ? std::min(requestedCount, 256) : QThread::idealThreadCount();
}

void parallelFor(int chunkCount, const TaskContext &task,
                 const std::function<void(const NextChunk &)> &worker)
{
    std::atomic<int> nextIndex = 0;
    const NextChunk nextChunk = [&]() -> std::optional<int> {
        const int chunkIndex = nextIndex++;
        if (chunkIndex >= chunkCount || task.isCanceled())
            return std::nullopt;
        task.reportProgress(double(chunkIndex) / chunkCount);
        return chunkIndex;
    };
    std::vector<std::future<void>> futures;
    // The workers reference this stack frame, so wait for them even if one throws.
    const auto waitGuard = qScopeGuard([&] {
        for (const std::future<void> &future : futures) {
            if (future.valid())
                future.wait();
        }
    });
    for (int i = 1; i < std::min(threadCount(), chunkCount); ++i)
        futures.push_back(runAsync([&] { worker(nextChunk); }));
    worker(nextChunk);
    for (std::future<void> &future : futures)
        future.get();
}

} // namespace downhill
