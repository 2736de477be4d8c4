// Independent runs from many starts, with trajectories recorded in bounded memory. Each is identical to a
// single run from its start, for any thread count.
#pragma once

#include "core/analysis/basins.h"

namespace downhill {

struct MultiStartQuery
{
    Slice slice;
    Bounds2D bounds;
    int startCount = 100;  // a grid rounds this down to full rows
    bool isRandom = false; // raising `startCount` preserves earlier random starts
    std::uint32_t seed = 1;
    bool operator==(const MultiStartQuery &) const = default;
};

std::vector<Point> generateStarts(const MultiStartQuery &query);

// A position relative to the bounds: [0, 1] is visible. On a curve, y is the normalized value of f.
struct NormalizedPoint
{
    float x = 0;
    float y = 0;
};

struct MultiStart
{
    Bounds2D bounds;
    int startCount = 0;

    // All steps if they fit in memory; otherwise all early steps, then geometrically spaced ones.
    std::vector<int> recordedSteps;

    // Runs computed together: `startCount` positions per recorded step, until the last run terminates.
    struct Batch
    {
        int startCount = 0;
        std::vector<NormalizedPoint> positions;
    };
    std::vector<Batch> batches;

    // The lowest minimum that any run converged to; for ascent, the highest maximum.
    std::optional<Attractor> bestAttractor;
    int bestRunCount = 0;
    int tiedAttractorCount = 0; // other attractors with the same value
    int unconvergedCount = 0;   // runs that reached no minimum, maximum or saddle
    double bestFinalValue = 0;  // over all runs, converged or not; NaN if none is finite

    // Returns `playhead` if both adjacent steps are recorded, and otherwise the preceding recorded step.
    double findDisplayedStep(double playhead) const;
    std::vector<NormalizedPoint> interpolatePositions(double playhead) const;
};

// Returns nullopt if canceled.
std::optional<MultiStart> runMultiStart(const Optimizer &optimizer, double learningRate,
                                        const StoppingCriteria &criteria, const MultiStartQuery &query,
                                        std::size_t maxBytes = 24'000'000, const TaskContext &task = {});

} // namespace downhill
