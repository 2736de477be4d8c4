#include "core/scene/viewport.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/sampling/autoscale.h"
#include "core/sampling/fitautoscale.h"
#include "core/termination/stationarypoint.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

std::vector<Point> collectDistinctStarts(const Scene &scene)
{
    std::vector<Point> starts;
    for (int runIndex = 0; runIndex < scene.runs.size(); ++runIndex) {
        if (!std::ranges::contains(starts, scene.effectiveStart(runIndex)))
            starts.push_back(scene.effectiveStart(runIndex));
    }
    return starts;
}

Bounds2D autoscaleToPoints(const CompiledScene &compiledScene, const std::vector<Point> &points)
{
    const Objective &objective = *compiledScene.objective;
    return objective.model() ? computeFitBounds(objective, compiledScene.slice(), points)
                             : computeAutoBounds(objective, compiledScene.slice(), points);
}

// Zeroes negligible coordinates: a minimum at 0 is found at about 3e-17.
Point snapPosition(const CriticalPoint &criticalPoint, const Bounds2D &bounds, bool isPlane)
{
    constexpr double tolerance = 1e-6; // relative to the viewport; far below a pixel
    const double x = snapToZero(criticalPoint.position.x, tolerance * bounds.x.length());
    return isPlane ? Point{x, snapToZero(criticalPoint.position.y, tolerance * bounds.y.length())} : Point{x};
}

} // namespace

Bounds2D computeViewport(const CompiledScene &compiledScene)
{
    const ViewOptions &view = compiledScene.scene.view;
    const Slice slice = compiledScene.slice();
    if (view.x && view.y)
        return {clampToDrawableRange(*view.x), clampToDrawableRange(*view.y)};
    const std::vector<Point> starts = collectDistinctStarts(compiledScene.scene);
    if (view.x && !slice.isPlane())
        return {clampToDrawableRange(*view.x),
                computeValueRange(*compiledScene.objective, slice, clampToDrawableRange(*view.x), starts)};
    const Bounds2D autoBounds = autoscaleToPoints(compiledScene, starts);
    return {clampToDrawableRange(view.x.value_or(autoBounds.x)),
            clampToDrawableRange(view.y.value_or(autoBounds.y))};
}

const Bounds2D &ViewportCache::getViewport(const CompiledScene &compiledScene)
{
    const Scene &scene = compiledScene.scene;
    Key key{compiledScene.objective, compiledScene.slice(), scene.view.x, scene.view.y,
            collectDistinctStarts(scene)};
    if (key != m_key) {
        m_key = std::move(key);
        m_viewport = computeViewport(compiledScene);
    }
    return m_viewport;
}

Bounds2D computeBoundsOfRuns(const CompiledScene &compiledScene, const std::vector<RunPtr> &runs)
{
    std::vector<Point> points = collectDistinctStarts(compiledScene.scene);
    for (const RunPtr &run : runs) {
        const OutcomeKind kind = run->outcome.kind;
        if (kind == OutcomeKind::Diverged || kind == OutcomeKind::Unbounded)
            continue;
        constexpr int maxIterateCount = 100; // enough to estimate the extent
        const int stride = 1 + run->lastStep() / maxIterateCount;
        for (int n = run->lastStep(); n > 0; n -= stride) {
            if (isFinite(run->point(n)))
                points.emplace_back(std::from_range, run->point(n));
        }
    }
    return autoscaleToPoints(compiledScene, points);
}

bool canUseEqualAxes(const CompiledScene &compiledScene)
{
    const Bounds2D bounds = computeViewport(compiledScene);
    constexpr Interval aspectRatioRange{0.125, 8}; // beyond it, the bounds would be a thin strip of the plot
    return !compiledScene.slice().isPlane() ||
           aspectRatioRange.contains(bounds.x.length() / bounds.y.length());
}

void pinViewport(Scene &scene, const CompiledScene &previous)
{
    const Scene &old = previous.scene;
    ViewOptions &view = scene.view;
    const std::vector<Point> starts = collectDistinctStarts(scene);
    const std::vector<Point> oldStarts = collectDistinctStarts(old);
    if (scene.formula != old.formula || view != old.view ||
        (starts == oldStarts && scene.sliders == old.sliders && scene.fit == old.fit))
        return;

    const Bounds2D bounds = computeViewport(previous);
    const Slice slice = previous.slice();
    const auto isMovedOutside = [&](const Point &start) {
        return start.size() == old.start.size() && !std::ranges::contains(oldStarts, start) &&
               !(bounds.x.contains(start[slice.xIndex]) &&
                 (!slice.isPlane() || bounds.y.contains(start[slice.yIndex])));
    };
    // Editing a data point keeps the viewport; any other change to a fit resets it.
    const auto makeFitKey = [](const FitOptions &fit) {
        return std::tuple(fit.target, fit.targetInterval, fit.loss, fit.standardize, bool(fit.data));
    };
    const bool isDifferentFit = scene.fit.transform(makeFitKey) != old.fit.transform(makeFitKey);
    const bool needsAutoscale = isDifferentFit || std::ranges::any_of(starts, isMovedOutside);
    view.x = needsAutoscale ? std::nullopt : std::optional(bounds.x);
    view.y = needsAutoscale ? std::nullopt : std::optional(bounds.y);
}

const std::vector<CriticalPoint> &BetterOptimumFinder::getCriticalPoints(const CompiledScene &compiledScene,
                                                                         bool isAscent)
{
    constexpr int maxPointCount = 12;    // only the best are of interest
    constexpr double searchBudgetMs = 5; // the search blocks the GUI thread
    const ObjectivePtr &objective = compiledScene.objective;
    const CriticalPointQuery query{compiledScene.slice(), m_viewportCache.getViewport(compiledScene),
                                   maxPointCount, isAscent};
    CacheEntry &entry = m_cache[isAscent];
    if (entry.objective != objective || entry.query != query)
        entry = {objective, query,
                 findCriticalPoints(*objective, query, estimateEvaluationBudget(searchBudgetMs, *objective))};
    return entry.criticalPoints;
}

QString BetterOptimumFinder::describeBetterOptimum(const CompiledScene &compiledScene, int runIndex,
                                                   const Run &run)
{
    constexpr double minRelativeImprovement = 1e-12; // a smaller one is roundoff in f
    constexpr double zeroTolerance = 1e-7; // relative to the improvement; a smaller optimum is shown as 0
    const bool isAscent = compiledScene.scene.runs[runIndex].maximize;
    const OutcomeKind targetOutcome = isAscent ? OutcomeKind::Maximum : OutcomeKind::Minimum;
    // With more than two variables, a minimum in the slice need not be a minimum of f.
    if (run.outcome.kind != targetOutcome || run.dimension > 2)
        return {};

    // The final value exceeds the minimum by at most the gradient norm times the distance to the minimizer.
    const double finalValue = run.value(run.lastStep());
    const double tolerance = std::max(compiledScene.scene.criteria.tolerance, defaultTolerance);
    const double valueTolerance =
        2 * tolerance * computeCaptureRadius(tolerance) + minRelativeImprovement * std::abs(finalValue);
    for (const CriticalPoint &criticalPoint : getCriticalPoints(compiledScene, isAscent)) {
        const Bounds2D &bounds = m_cache[isAscent].query.bounds;
        const double improvement =
            isAscent ? criticalPoint.value - finalValue : finalValue - criticalPoint.value;
        if (criticalPoint.kind != targetOutcome || !criticalPoint.isGlobalInView ||
            improvement <= valueTolerance || !bounds.y.contains(criticalPoint.position.y))
            continue;
        Point position = snapPosition(criticalPoint, bounds, run.dimension == 2);
        if (compiledScene.slice().xIndex != 0)
            std::ranges::reverse(position);
        // Enough digits to distinguish the two values.
        const int digitCount = std::clamp(2 + int(std::log10(1 + std::abs(finalValue) / improvement)), 4, 15);
        const QString sentence = isAscent ? Tr::tr("A higher maximum is in view at %1, where %2 = %3.")
                                          : Tr::tr("A lower minimum is in view at %1, where %2 = %3.");
        const double value = snapToZero(criticalPoint.value, zeroTolerance * improvement);
        return sentence.arg(formatPoint(position), compiledScene.formula->name,
                            formatNumber(value, digitCount));
    }
    return {};
}

} // namespace downhill
