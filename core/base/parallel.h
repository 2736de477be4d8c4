// Cancellation, progress reporting and a parallel loop.
#pragma once

#include "core/base/geometry.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace downhill {

// The stop token and progress callback of a long-running task.
struct TaskContext
{
    std::stop_token stopToken;
    std::function<void(double)> onProgress; // fraction in [0, 1]; optional; called from any thread

    bool isCanceled() const { return stopToken.stop_requested(); }
    void reportProgress(double fraction) const
    {
        if (onProgress)
            onProgress(fraction);
    }

    // Returns a context that shares the stop token and maps its progress from [0, 1] to `range`.
    TaskContext makeSubtask(Interval range) const;
};

// The number of logical cores, unless the environment variable DOWNHILL_THREADS overrides it.
int threadCount();

// Claims the next chunk index. Returns nullopt once all chunks are claimed or the task is canceled.
using NextChunk = std::function<std::optional<int>()>;

// Calls `worker` once on each of up to threadCount() threads, including the calling thread, and waits for
// them. Each worker creates its per-thread state, then claims indices in [0, chunkCount) from `NextChunk`. A
// worker's exception is rethrown.
void parallelFor(int chunkCount, const TaskContext &task,
                 const std::function<void(const NextChunk &)> &worker);

} // namespace downhill
