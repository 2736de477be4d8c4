#include "core/sampling/criticalpoints.h"

#include "core/optimizer/runoptions.h"
#include "core/sampling/criticalpointsearch.h"
#include "core/termination/stationarypoint.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

OutcomeKind classifyCandidate(SliceEvaluator &evaluator, const CriticalPointCandidate &candidate)
{
    using enum CriticalPointCandidate::Kind;
    if (candidate.kind == Stationary)
        return classifyStationaryPoint(evaluator, candidate.point, defaultTolerance).kind;
    return candidate.kind == NonsmoothMinimum ? OutcomeKind::Minimum : OutcomeKind::Maximum;
}

void markGlobalExtrema(std::vector<CriticalPoint> &points, OutcomeKind kind, double sign)
{
    constexpr double rangeTolerance = 1e-9, roundoff = 1e-13; // extrema that are equal by symmetry must tie
    double best = HUGE_VAL;
    for (const CriticalPoint &point : points)
        best = point.kind == kind ? std::min(best, sign * point.value) : best;
    const double tolerance =
        rangeTolerance * (points.back().value - points.front().value) + roundoff * (1 + std::abs(best));
    for (CriticalPoint &point : points) {
        if (point.kind == kind)
            point.isGlobalInView = sign * point.value <= best + tolerance;
    }
}

} // namespace

std::vector<CriticalPoint> findCriticalPoints(const Objective &objective, const CriticalPointQuery &query,
                                              double evaluationBudget, const TaskContext &task)
{
    constexpr double minEvaluationBudget = 100; // a coarse grid needs this many
    constexpr double maxPlaneSampleCount = 12'000, maxCurveSampleCount = 2000;
    constexpr double valuesPerPoint = 260, hessiansPerPoint = 10;
    // Half of the budget is for the grid, and half for refining and classifying the points.
    const double evaluationsPerPoint = valuesPerPoint + hessiansPerPoint * estimateHessianCost(objective);
    if (evaluationBudget < minEvaluationBudget)
        return {};
    SliceEvaluator evaluator(objective, query.slice, task);
    const bool isPlane = query.slice.isPlane();
    const int sampleCount =
        int(std::min(evaluationBudget / 2, isPlane ? maxPlaneSampleCount : maxCurveSampleCount));
    const int maxCount =
        int(std::clamp<double>(evaluationBudget / 2 / evaluationsPerPoint, 1, query.maxCount));

    std::vector<CriticalPoint> points;
    for (const CriticalPointCandidate &candidate :
         searchCriticalPoints(evaluator, query.bounds, sampleCount, maxCount, query.preferHighest)) {
        if (task.isCanceled())
            break;
        const OutcomeKind kind = classifyCandidate(evaluator, candidate);
        const PlotPoint position{candidate.point[0], isPlane ? candidate.point[1] : candidate.value};
        const bool isNonsmooth = candidate.kind != CriticalPointCandidate::Kind::Stationary;
        if (kind != OutcomeKind::Plateau)
            points.push_back({position, candidate.value, kind, isNonsmooth});
    }
    if (!points.empty()) {
        std::ranges::sort(points, {}, &CriticalPoint::value);
        markGlobalExtrema(points, OutcomeKind::Minimum, 1);
        markGlobalExtrema(points, OutcomeKind::Maximum, -1);
    }
    return points;
}

} // namespace downhill
