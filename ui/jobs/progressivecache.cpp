#include "ui/jobs/progressivecache.h"

#include "core/base/threadpool.h"

#include <QElapsedTimer>

namespace downhill {
namespace {

constexpr double debounceMs = 35; // about two frames
constexpr int staleDelayMs = 150; // an indicator that appeared sooner would flicker during a drag
constexpr double levelGrowthFactor = 9;
constexpr double inlineTimeoutFactor = 4; // relative to Workload::inlineBudgetMs

double measureItemsPerMs(double itemCount, const QElapsedTimer &timer)
{
    return 1e6 * itemCount / double(timer.nsecsElapsed() + 1);
}

// If the cost is unpredictable, a pilot sample is timed first. The timing matters only if the estimate is far
// too low; otherwise the result is deterministic.
double planExportCount(Workload workload, const auto &compute, const TaskContext &task)
{
    constexpr double pilotFraction = 1.0 / 256;
    const double plannedCount = workload.estimateCount(maxLevelDurationMs);
    const double pilotCount = std::max(pilotFraction * plannedCount, workload.minCount);
    if (workload.isCostPredictable || 4 * pilotCount > plannedCount)
        return plannedCount;
    QElapsedTimer timer;
    timer.start();
    compute(pilotCount, TaskContext{task.stopToken});
    workload.itemsPerMs = measureItemsPerMs(pilotCount, timer);
    return std::min(plannedCount, workload.estimateCount(2 * maxLevelDurationMs));
}

} // namespace

void CacheGroup::runExclusively(bool isCoarsest, const TaskContext &task,
                                const std::function<void()> &function)
{
    std::optional<std::stop_token> &owner = isCoarsest ? m_coarseOwner : m_fineOwner;
    const auto release = [&] {
        const std::scoped_lock releaseLock(m_mutex);
        if (owner == task.stopToken)
            owner.reset();
        m_released.notify_all();
    };
    std::unique_lock lock(m_mutex);
    if (!m_released.wait(lock, task.stopToken, [&] { return !owner; }) || task.isCanceled())
        return;
    owner = task.stopToken;
    lock.unlock();
    const std::stop_callback releaseOnCancel(task.stopToken, release);
    function();
    release();
}

// Computes the levels of a workload in order.
class ProgressiveCacheBase::LevelSequence
{
public:
    LevelSequence(const Workload &workload, ComputeItems compute, std::shared_ptr<CacheGroup> group)
        : m_workload(workload), m_compute(std::move(compute)), m_group(std::move(group)),
          m_count(std::min(workload.estimateCount(workload.inlineBudgetMs),
                           std::max(workload.minCount, workload.maxInlineCount)))
    {
    }

    // Has no value if the coarsest level does not fit the frame or times out.
    ErasedLevel computeInline()
    {
        if (!m_workload.fitsInline())
            return {};
        if (m_workload.isCostPredictable)
            return computeNext({});
        std::stop_source timeout;
        startTask([timeout, timeoutMs = inlineTimeoutFactor * m_workload.inlineBudgetMs]() mutable {
            sleepUnlessCanceled({timeout.get_token()}, timeoutMs);
            timeout.request_stop();
        });
        const ErasedLevel level = computeNext({timeout.get_token()});
        timeout.request_stop();
        if (!level.value)
            m_count = m_workload.estimateCount(m_workload.inlineBudgetMs / inlineTimeoutFactor);
        return level;
    }

    ErasedLevel computeInBackground(const TaskContext &task)
    {
        // In a group, the debounce also lets another cache enter runExclusively().
        const bool isDebounced = m_levelIndex == 0 ? m_workload.debounce == Debounce::Always
                                                   : m_workload.debounce != Debounce::Never &&
                                                         (m_levelIndex == 1 || m_group->cacheCount > 1);
        ErasedLevel level;
        if (!isDebounced || sleepUnlessCanceled(task, debounceMs))
            m_group->runExclusively(m_levelIndex == 0, task, [&] { level = computeNext(task); });
        return level;
    }

private:
    ErasedLevel computeNext(const TaskContext &task)
    {
        QElapsedTimer timer;
        timer.start();
        ErasedLevel level{
            m_compute(m_count, task.makeSubtask({m_previousCount / m_maxCount, m_count / m_maxCount}))};
        if (!level.value || task.isCanceled())
            return {};
        if (!m_workload.isCostPredictable)
            m_workload.itemsPerMs = measureItemsPerMs(m_count, timer);
        if (m_levelIndex++ == 0)
            level.itemsPerMs = m_workload.itemsPerMs;

        // A level with less than twice the items of its predecessor is skipped.
        m_maxCount = m_workload.estimateCount(maxLevelDurationMs / m_group->cacheCount);
        level.isFinal = m_count >= m_workload.targetCount ||
                        (m_maxCount < m_workload.targetCount && m_maxCount < 2 * m_count);
        const double grownCount = levelGrowthFactor * m_count;
        m_previousCount = std::exchange(m_count, 2 * grownCount > m_maxCount ? m_maxCount : grownCount);
        return level;
    }

    Workload m_workload;
    ComputeItems m_compute;
    std::shared_ptr<CacheGroup> m_group;
    int m_levelIndex = 0; // of the next level, as is m_count
    double m_count;
    double m_previousCount = 0;
    double m_maxCount = m_workload.targetCount; // the expected count of the final level
};

ProgressiveCacheBase::ProgressiveCacheBase(ComputeContext context) : m_context(std::move(context))
{
    if (m_context.isExporting())
        return;
    m_staleTimer.setSingleShot(true);
    m_staleTimer.callOnTimeout(m_context.onUpdate);
    m_job.emplace(*m_context.jobManager);
    QObject::connect(&*m_job, &Job::canceledByUser, &*m_job, [this] {
        m_isCanceled = !m_isFinished; // the job is still busy for a moment after its final level
        m_context.onUpdate();
    });
}

void ProgressiveCacheBase::startErased(const ErasedLevel &coarsest,
                                       std::function<ErasedLevel(const TaskContext &)> refine,
                                       Debounce debounce)
{
    const bool wasCurrent = std::exchange(m_isCurrent, false);
    m_isFinished = m_isCanceled = false;
    if (coarsest.value)
        acceptLevel(coarsest);
    if (m_context.isExporting()) {
        while (!m_isFinished) {
            const ErasedLevel level = refine(m_context.exportTask);
            if (!level.value || m_context.exportTask.isCanceled())
                return clearValue();
            acceptLevel(level);
        }
        return;
    }
    if (m_isFinished)
        return m_job->cancel();
    if (wasCurrent && !m_isCurrent)
        m_staleTimer.start(staleDelayMs);
    m_job->start([this, refine = std::move(refine), debounce](const TaskContext &task,
                                                              const Job::PostResult &postResult) {
        if (debounce != Debounce::Never)
            sleepUnlessCanceled(task, debounceMs);
        for (ErasedLevel level; !level.isFinal && !task.isCanceled();) {
            level = refine(task);
            if (!level.value)
                return;
            postResult([this, level] {
                acceptLevel(level);
                m_context.onUpdate();
            });
        }
    });
}

void ProgressiveCacheBase::startErasedWorkload(Workload workload, ComputeItems compute,
                                               std::shared_ptr<CacheGroup> group)
{
    if (m_context.isExporting()) {
        const auto computeFinalLevel = [&](const TaskContext &task) {
            const auto &range = workload.exportProgressRange;
            return ErasedLevel{compute(planExportCount(workload, compute, task),
                                       range ? task.makeSubtask(*range) : TaskContext{task.stopToken}),
                               true};
        };
        return startErased({}, computeFinalLevel, Debounce::Never);
    }
    if (!workload.isCostPredictable) {
        if (std::exchange(m_estimatedItemsPerMs, workload.itemsPerMs) != workload.itemsPerMs)
            m_measuredItemsPerMs = workload.itemsPerMs;
        else if (!m_isCurrent) // the previous coarsest level never arrived, so make this one coarser
            m_measuredItemsPerMs /= 3;
        workload.itemsPerMs = m_measuredItemsPerMs;
    }
    m_job->cancel(); // frees the cores for the inline level
    const auto levels = std::make_shared<LevelSequence>(workload, std::move(compute), std::move(group));
    startErased(
        levels->computeInline(),
        [levels](const TaskContext &task) { return levels->computeInBackground(task); }, Debounce::Never);
}

void ProgressiveCacheBase::clearValue()
{
    m_value.reset();
    m_isCurrent = m_isFinished = m_isCanceled = false;
    m_staleTimer.stop();
    if (m_job)
        m_job->cancel();
}

void ProgressiveCacheBase::acceptLevel(const ErasedLevel &level)
{
    if (level.itemsPerMs > 0)
        m_measuredItemsPerMs = level.itemsPerMs;
    m_staleTimer.stop();
    m_value = level.value;
    m_isCurrent = true;
    m_isFinished = level.isFinal;
}

} // namespace downhill
