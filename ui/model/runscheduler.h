// Keeps the runs of a compiled scene up to date. Unchanged runs are reused, and the others are computed
// inline as far as the cost model allows and completed in the background.
#pragma once

#include "ui/jobs/progressivecache.h"
#include "ui/model/runsnapshot.h"

namespace downhill {

// The inputs of a run: its optimizer, rate, start and stopping criteria.
using RunKey = std::tuple<OptimizerPtr, double, Point, StoppingCriteria>;

class RunScheduler
{
public:
    // `onUpdate` reports the changes to snapshot() that updateRuns() does not make itself.
    RunScheduler(JobManager &jobManager, std::function<void()> onUpdate);

    void updateRuns(const CompiledScene &compiledScene);
    const RunSnapshotPtr &snapshot() const { return m_snapshot; }
    bool isComputing() const { return !m_cache.isFinished() && !m_cache.isCanceled(); }

private:
    void adoptBackgroundRuns();

    RunSnapshotPtr m_snapshot = std::make_shared<const RunSnapshot>();
    ProgressiveCache<std::vector<RunKey>, RunSnapshot> m_cache;
};

} // namespace downhill
