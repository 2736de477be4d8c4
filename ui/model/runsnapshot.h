// A compiled scene and its runs. Immutable, so background tasks may share it.
#pragma once

#include "core/scene/compiledscene.h"

namespace downhill {

struct RunSnapshot
{
    CompiledScene compiledScene;

    // One per scene run, never null. An unchanged run keeps its pointer.
    std::vector<RunPtr> runs;

    // False while a run is computed in the background. Its placeholder holds a prefix of the iterates, or
    // only the start with NaN for f and the gradient.
    std::vector<bool> isComplete;

    const Scene &scene() const { return compiledScene.scene; }
    int runCount() const { return int(runs.size()); }

    // The playhead's range. Multi-start runs share the playhead and may take every step up to the limit.
    int lastStep() const
    {
        int step = scene().view.multiStart.startCount > 0 ? scene().criteria.maxSteps : 0;
        for (const RunPtr &run : runs)
            step = std::max(step, run->lastStep());
        return step;
    }
};

using RunSnapshotPtr = std::shared_ptr<const RunSnapshot>;

// The position at which `run` is shown: a run that is shorter than others stays at its last step.
inline double clampPlayhead(const Run &run, double playhead)
{
    return std::min<double>(playhead, run.lastStep());
}

} // namespace downhill
