// Classifies stationary points by second- and higher-order tests. It uses derivatives, which are unaffected
// by a large constant term in f.
#pragma once

#include "core/objective/objective.h"
#include "core/termination/runoutcome.h"

namespace downhill {

struct StationaryPoint
{
    OutcomeKind kind = OutcomeKind::Plateau; // or Minimum, Maximum or Saddle
    Point point;                             // the stationary point; on a plateau, the query point
    double value = 0;
    double minEigenvalue = 0; // of the Hessian
    double maxEigenvalue = 0;
    bool isDegenerate = false;  // the second-order test was inconclusive, and nearby gradients decided
    bool isNonIsolated = false; // f is constant along some direction
    double captureRadius = 0;   // runs that converge within this distance of `point` reuse this result
};

// The distance within which a stationary point counts as reached by a gradient below `tolerance`.
double computeCaptureRadius(double tolerance);

// Requires a small gradient at `point`.
StationaryPoint classifyStationaryPoint(Evaluator &evaluator, PointView point, double tolerance);

// For a `point` with no gradient: whether sign·f is no lower anywhere in a small neighborhood.
bool isNonsmoothMinimum(Evaluator &evaluator, PointView point, double sign);

} // namespace downhill
