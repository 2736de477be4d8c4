#include "ui/model/runscheduler.h"

#include <algorithm>
#include <functional>

namespace downhill {
namespace {

std::vector<RunKey> makeRunKeys(const CompiledScene &compiledScene)
{
    const Scene &scene = compiledScene.scene;
    std::vector<RunKey> keys;
    keys.reserve(scene.runs.size());
    for (int i = 0; i < std::ssize(compiledScene.optimizers); ++i)
        keys.emplace_back(compiledScene.optimizers[i], scene.runs[i].learningRate, scene.effectiveStart(i),
                          scene.criteria);
    return keys;
}

// The coarsest level: the runs of `previous` that still apply, and prefixes of the others, limited by
// computeInlineRunBudget().
RunSnapshot computeInlineRuns(const CompiledScene &compiledScene, const RunSnapshot &previous)
{
    const std::vector<RunKey> keys = makeRunKeys(compiledScene);
    const std::vector<RunKey> previousKeys = makeRunKeys(previous.compiledScene);
    // A canceled run restarts, so its placeholder no longer applies.
    const auto findPrevious = [&](const RunKey &key) -> std::optional<Optimizer::PartialRun> {
        const auto index = std::ranges::find(previousKeys, key) - previousKeys.begin();
        if (index == previous.runCount() || previous.runs[index]->status == RunStatus::Canceled)
            return {};
        return Optimizer::PartialRun{previous.runs[index], previous.isComplete[index]};
    };
    const auto changedCount = double(std::ranges::count_if(keys, std::not_fn(findPrevious)));
    const double totalBudget = computeInlineRunBudget(*compiledScene.objective);
    RunSnapshot next{compiledScene};
    for (const RunKey &key : keys) {
        const auto &[optimizer, rate, start, criteria] = key;
        const auto reused = findPrevious(key);
        const auto [run, isComplete] =
            reused ? *reused : optimizer->runWithBudget(totalBudget / changedCount, start, rate, criteria);
        next.runs.push_back(run);
        next.isComplete.push_back(isComplete);
    }
    return next;
}

} // namespace

RunScheduler::RunScheduler(JobManager &jobManager, std::function<void()> onUpdate)
    : m_cache({&jobManager, [this, onUpdate = std::move(onUpdate)] {
                   adoptBackgroundRuns();
                   onUpdate();
               }})
{
}

void RunScheduler::updateRuns(const CompiledScene &compiledScene)
{
    if (!m_cache.updateKey(makeRunKeys(compiledScene))) {
        m_snapshot = std::make_shared<const RunSnapshot>(
            RunSnapshot{compiledScene, m_snapshot->runs, m_snapshot->isComplete});
        return;
    }
    m_snapshot = std::make_shared<const RunSnapshot>(computeInlineRuns(compiledScene, *m_snapshot));
    std::vector<int> runIndices;
    double cost = 0;
    for (int i = 0; i < m_snapshot->runCount(); ++i) {
        if (!m_snapshot->isComplete[i]) {
            runIndices.push_back(i);
            cost += estimateRunCost(*compiledScene.optimizers[i], compiledScene.scene.criteria.maxSteps);
        }
    }
    const bool isSingleLevel = cost < maxSingleLevelRunCost;
    const auto completeNextRuns = [level = *m_snapshot, runIndices, isSingleLevel,
                                   doneCount = 0](const TaskContext &task) mutable {
        const auto totalCount = double(runIndices.size());
        do {
            const int i = runIndices[doneCount++];
            const TaskContext subtask =
                task.makeSubtask({(doneCount - 1) / totalCount, doneCount / totalCount});
            level.runs[i] = level.compiledScene.computeRun(i, subtask);
            level.isComplete[i] = true;
            subtask.reportProgress(1);
        } while (isSingleLevel && doneCount < totalCount && !task.isCanceled());
        return CacheLevel<RunSnapshot>{level, doneCount == totalCount};
    };
    m_cache.start({*m_snapshot, runIndices.empty()}, completeNextRuns,
                  isSingleLevel ? Debounce::Never : Debounce::Refinement);
}

void RunScheduler::adoptBackgroundRuns()
{
    RunSnapshot next = *m_cache.currentValue();
    next.compiledScene = m_snapshot->compiledScene; // edits that change no run do not restart the cache
    for (int i = 0; m_cache.isCanceled() && i < next.runCount(); ++i) {
        if (next.isComplete[i])
            continue;
        const auto canceledRun = std::make_shared<Run>(*next.runs[i]);
        canceledRun->status = RunStatus::Canceled;
        next.runs[i] = canceledRun;
    }
    m_snapshot = std::make_shared<const RunSnapshot>(std::move(next));
}

} // namespace downhill
