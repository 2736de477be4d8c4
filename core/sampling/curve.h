// Adaptive sampling of a function of one variable to sub-pixel accuracy, split at its discontinuities.
#pragma once

#include "core/sampling/sliceevaluator.h"

namespace downhill {

struct Curve
{
    // Ordered by x. Values are finite, but may be far outside the viewport.
    std::vector<std::vector<PlotPoint>> segments;
    std::vector<Interval> gaps; // where f is undefined
    std::vector<double> poles;

    struct Jump
    {
        double x;
        double leftValue;
        double rightValue;
    };
    std::vector<Jump> jumps;
};

struct CurveQuery
{
    Slice slice;
    Bounds2D bounds;
    int width = 1000; // of the plot, in pixels
    int height = 600;
    bool isDerivative = false; // sample f′ instead of f
    bool operator==(const CurveQuery &) const = default;
};

// Evaluates f at no more than about `evaluationBudget` points.
Curve sampleCurve(const Objective &objective, const CurveQuery &query, double evaluationBudget = 1e5,
                  const TaskContext &task = {});

} // namespace downhill
