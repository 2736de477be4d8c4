// A scene's viewport, shared by the GUI, the exports and the command line.
#pragma once

#include "core/sampling/criticalpoints.h"
#include "core/scene/compiledscene.h"

namespace downhill {

// Returns the minimum visible bounds. Unset ranges are autoscaled, in about 2 ms.
Bounds2D computeViewport(const CompiledScene &compiledScene);

// Memoizes computeViewport() for callers that need it every frame.
class ViewportCache
{
public:
    const Bounds2D &getViewport(const CompiledScene &compiledScene);

private:
    using Key =
        std::tuple<ObjectivePtr, Slice, std::optional<Interval>, std::optional<Interval>, std::vector<Point>>;
    Key m_key;
    Bounds2D m_viewport;
};

// Returns bounds that contain the starts, nearby critical points and the bounded trajectories in `runs`.
Bounds2D computeBoundsOfRuns(const CompiledScene &compiledScene, const std::vector<RunPtr> &runs = {});

// False if the viewport's aspect ratio is too extreme for equal axes.
bool canUseEqualAxes(const CompiledScene &compiledScene);

// Call after an edit. Pins an autoscaled viewport while the start or a slider moves, and restores autoscaling
// when a start moves outside the viewport.
void pinViewport(Scene &scene, const CompiledScene &previous);

// Reports a visible optimum that is better than the one a run reached. The search is lazy and cached.
class BetterOptimumFinder
{
public:
    // Returns a sentence to append to the outcome of `run`; empty if there is no better optimum.
    QString describeBetterOptimum(const CompiledScene &compiledScene, int runIndex, const Run &run);

private:
    const std::vector<CriticalPoint> &getCriticalPoints(const CompiledScene &compiledScene, bool isAscent);

    struct CacheEntry
    {
        ObjectivePtr objective;
        CriticalPointQuery query;
        std::vector<CriticalPoint> criticalPoints;
    };
    ViewportCache m_viewportCache;
    std::array<CacheEntry, 2> m_cache; // for descent and for ascent
};

} // namespace downhill
