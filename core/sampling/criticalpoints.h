// The minima, maxima and saddles in a viewport, classified by the same test as the end point of a run.
#pragma once

#include "core/sampling/sliceevaluator.h"
#include "core/termination/runoutcome.h"

namespace downhill {

// With three or more variables, it is critical within the slice, but not necessarily in the full space.
struct CriticalPoint
{
    PlotPoint position;
    double value = 0;
    OutcomeKind kind = OutcomeKind::Minimum; // or Maximum or Saddle
    bool isNonsmooth = false;
    bool isGlobalInView = false; // the lowest minimum or highest maximum, or tied with it
};

struct CriticalPointQuery
{
    Slice slice;
    Bounds2D bounds;
    int maxCount = 400;
    bool preferHighest = false; // which to keep if there are more than `maxCount`
    bool operator==(const CriticalPointQuery &) const = default;
};

// Sorted by ascending value; incomplete if canceled. Evaluates f at most about `evaluationBudget` times.
std::vector<CriticalPoint> findCriticalPoints(const Objective &objective, const CriticalPointQuery &query,
                                              double evaluationBudget = 1e6, const TaskContext &task = {});

} // namespace downhill
