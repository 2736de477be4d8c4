// Caches each run's TrajectoryGeometry while the run and transform are unchanged. On screen, a long run
// starts as a preview and is refined in the background.
#pragma once

#include "ui/plots/layercaches.h"
#include "ui/plots/trajectorygeometry.h"

namespace downhill {

// The number of initial steps that labels avoid. More would slow every frame for little benefit.
constexpr int maxLabelObstacleSteps = 200;

class TrajectoryCache : PerRunCaches<std::tuple<RunPtr, Slice, PlotTransform>, TrajectoryGeometry>
{
public:
    using PerRunCaches::PerRunCaches;

    const TrajectoryGeometry &getGeometry(const PaintContext &context, int runIndex,
                                          const PlotTransform &transform)
    {
        auto &cache = getCache(context, runIndex);
        const RunPtr &run = context.snapshot.runs[runIndex];
        if (cache.updateKey({run, context.slice, transform})) {
            using enum TrajectoryGeometry::Detail;
            TrajectoryGeometry geometry(run, context.slice, transform, isExporting() ? Full : Preview);
            const bool isFinal = !geometry.isSubsampled();
            const auto computeFullDetail = [run, slice = context.slice, transform](const TaskContext &) {
                return CacheLevel<TrajectoryGeometry>{TrajectoryGeometry(run, slice, transform)};
            };
            cache.start({std::move(geometry), isFinal}, computeFullDetail, Debounce::Refinement);
        }
        return *cache.currentValue();
    }
};

} // namespace downhill
