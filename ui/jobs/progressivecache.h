// A value that is derived from a key and refined in levels, coarse before fine. The coarsest level is
// computed inline if it fits the frame, and the others in the background. A new key cancels the work for the
// old one and drops its results, so the calling thread never waits for a job. An export gets the final level
// at once.
//
// if (cache.updateKey(key))
//     cache.startWorkload(workload, compute);
// paint(cache.currentValue());
#pragma once

#include "ui/jobs/costmodel.h"
#include "ui/jobs/job.h"

#include <QTimer>

namespace downhill {

// Where a cache computes, and whom it notifies.
struct ComputeContext
{
    JobManager *jobManager = nullptr; // null in an export, which computes synchronously
    // Called on the GUI thread when a background level arrives, the value becomes stale or the user cancels.
    std::function<void()> onUpdate = [] {};
    TaskContext exportTask; // if canceled, the value is null

    bool isExporting() const { return !jobManager; }
};

// Serializes the background levels of several caches. Each level uses every core, so running them
// concurrently would starve the GUI thread.
class CacheGroup
{
public:
    // Calls `function` unless `task` is canceled first. The next caller proceeds when `function` returns or
    // `task` is canceled. A coarsest level never waits for a finer one.
    void runExclusively(bool isCoarsest, const TaskContext &task, const std::function<void()> &function);

    std::atomic<int> cacheCount = 1; // the caches share maxLevelDurationMs

private:
    std::mutex m_mutex;
    std::condition_variable_any m_released;
    std::optional<std::stop_token> m_coarseOwner;
    std::optional<std::stop_token> m_fineOwner;
};

// The type-erased implementation of ProgressiveCache.
class ProgressiveCacheBase
{
public:
    explicit ProgressiveCacheBase(ComputeContext context);

    bool isCurrent() const { return m_isCurrent; } // if false, the value is null or belongs to an earlier key
    // Whether the value has been out of date long enough to show an indicator.
    bool isStale() const { return !m_isCurrent && (!m_value || !m_staleTimer.isActive()); }
    bool isFinished() const { return m_isFinished; }
    bool isCanceled() const { return m_isCanceled; } // by the user

protected:
    using ErasedValue = std::shared_ptr<const void>;
    using ComputeItems = std::function<ErasedValue(double itemCount, const TaskContext &)>;
    struct ErasedLevel
    {
        ErasedValue value;
        bool isFinal = false;
        double itemsPerMs = 0; // measured; set only for the coarsest level of a workload
    };

    void startErased(const ErasedLevel &coarsest, std::function<ErasedLevel(const TaskContext &)> refine,
                     Debounce debounce);
    void startErasedWorkload(Workload workload, ComputeItems compute, std::shared_ptr<CacheGroup> group);
    void clearValue();
    const ErasedValue &erasedValue() const { return m_value; }

private:
    class LevelSequence;
    void acceptLevel(const ErasedLevel &level);

    ComputeContext m_context;
    ErasedValue m_value;
    double m_estimatedItemsPerMs = 0;
    double m_measuredItemsPerMs = 0; // used until the estimate changes
    bool m_isCurrent = false;
    bool m_isFinished = false;
    bool m_isCanceled = false;
    QTimer m_staleTimer;
    std::optional<Job> m_job;
};

template <typename Value>
struct CacheLevel
{
    std::optional<Value> value;
    bool isFinal = true;
};

// The callbacks run on worker threads and may outlive the cache, so they must capture by value. What they
// return after their task is canceled is discarded.
template <typename Key, typename Value>
class ProgressiveCache : public ProgressiveCacheBase
{
public:
    using ProgressiveCacheBase::ProgressiveCacheBase;
    using Level = CacheLevel<Value>;

    // Returns whether the key changed. If so, the caller must call start() or startWorkload() next.
    [[nodiscard]] bool updateKey(const Key &key)
    {
        if (m_key == key)
            return false;
        m_key = key;
        return true;
    }

    // Adopts `coarsest` if it has a value, then calls `refine` until a level is final or has no value.
    void start(Level coarsest, std::function<Level(const TaskContext &)> refine, Debounce debounce)
    {
        startErased(
            eraseLevel(std::move(coarsest)),
            [refine = std::move(refine)](const TaskContext &task) { return eraseLevel(refine(task)); },
            debounce);
    }

    // Lets the cost model choose the item count of each level.
    void startWorkload(const Workload &workload,
                       std::function<std::optional<Value>(double itemCount, const TaskContext &)> compute,
                       std::shared_ptr<CacheGroup> group = std::make_shared<CacheGroup>())
    {
        const auto computeErased = [compute = std::move(compute)](double itemCount, const TaskContext &task) {
            return eraseLevel({compute(itemCount, task)}).value;
        };
        startErasedWorkload(workload, computeErased, std::move(group));
    }

    void clear() // also cancels pending work
    {
        m_key.reset();
        clearValue();
    }

    const std::optional<Key> &key() const { return m_key; }

    // The newest level of any key, which a view can show instead of flickering. May be null.
    std::shared_ptr<const Value> latestValue() const
    {
        return std::static_pointer_cast<const Value>(erasedValue());
    }
    std::shared_ptr<const Value> currentValue() const { return isCurrent() ? latestValue() : nullptr; }

private:
    static ErasedLevel eraseLevel(Level level)
    {
        return {level.value ? std::make_shared<const Value>(*std::move(level.value)) : nullptr,
                level.isFinal};
    }

    std::optional<Key> m_key;
};

} // namespace downhill
