// Merges the stationary points that independent batches of runs found into attractors.
#pragma once

#include "core/analysis/basins.h"
#include "core/optimizer/stepprogram.h"
#include "core/termination/stationarypoint.h"

namespace downhill {

struct AttractorClusters
{
    std::vector<Attractor> attractors; // ordered as in BasinMap; `cellFraction` is not set
    std::vector<int> attractorIndices; // per stationary point
};

// `captureRadius` is from computeCaptureRadius(); `startSpacing` is the distance between adjacent starts.
AttractorClusters clusterAttractors(const std::vector<StationaryPoint> &points, double captureRadius,
                                    double startSpacing, const StepProgram &program);

} // namespace downhill
