#include "core/sampling/overlays.h"

#include "core/sampling/criticalpointsearch.h"
#include "core/sampling/singularitysearch.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

// Across a kink, the change in the gradient does not shrink with the distance, but the change in f does.
bool isKink(SliceEvaluator &evaluator, PlotPoint position, PlotPoint direction)
{
    constexpr double wide = 1e-2, narrow = 1e-5, narrowest = 1e-8; // multiples of `direction`
    constexpr double poleIncrementRatio = 0.9; // of successive increments of f, which is 1 for a logarithm
    constexpr double persistenceRatio = 0.5;   // a change that shrinks less from wide to narrow is a jump
    constexpr double slopeTolerance = 1e-4;    // 5 times the change of f over 2 `narrow` at unit slope
    constexpr double gradientRoundoff = 1e-9;  // relative
    const auto measureChanges = [&](double fraction) {
        Point before{position.x - fraction * direction.x, position.y - fraction * direction.y};
        Point after{position.x + fraction * direction.x, position.y + fraction * direction.y};
        before.resize(evaluator.dimension());
        after.resize(evaluator.dimension());
        const double valueAfter = evaluator.evaluateValue(after);
        const Point gradientBefore = evaluator.evaluateGradient(before);
        return std::tuple(valueAfter, std::abs(valueAfter - evaluator.evaluateValue(before)),
                          distance(gradientBefore, evaluator.evaluateGradient(after)), norm(gradientBefore));
    };
    const auto [wideValue, wideValueChange, wideGradientChange, wideGradientNorm] = measureChanges(wide);
    const auto [value, valueChange, gradientChange, gradientNorm] = measureChanges(narrow);
    if (std::abs(std::get<0>(measureChanges(narrowest)) - value) >
        poleIncrementRatio * std::abs(value - wideValue))
        return false;
    const bool isContinuous =
        valueChange <= persistenceRatio * wideValueChange +
                           slopeTolerance * wideGradientNorm * std::hypot(direction.x, direction.y);
    const bool hasVerticalTangent = persistenceRatio * gradientNorm > wideGradientNorm; // like ∛x at 0
    return isContinuous && (hasVerticalTangent || (gradientChange > persistenceRatio * wideGradientChange &&
                                                   gradientChange > gradientRoundoff * gradientNorm));
}

} // namespace

ValueGrid sampleConvexity(const Objective &objective, const Slice &slice, const Bounds2D &bounds,
                          int columnCount, int rowCount, const TaskContext &task)
{
    SliceEvaluator evaluator(objective, slice, task);
    const std::vector<double> xs = makeLinspace(bounds.x, columnCount);
    const std::vector<double> ys = slice.isPlane() ? makeLinspace(bounds.y, rowCount) : std::vector{0.0};
    ValueGrid grid{bounds, columnCount, int(ys.size()), evaluator.sampleValues(xs, ys)};
    const int count = int(grid.values.size());
    std::vector<double> storage;
    const MutableBatchView hessians = resizeBatch(storage, slice.isPlane() ? 4 : 1, count);
    evaluator.evaluateHessians(viewBatch(makeMeshGrid(xs, ys).data(), evaluator.dimension(), count),
                               hessians);
    for (int i = 0; i < count; ++i) {
        const double a = hessians[0, i];
        const double b = slice.isPlane() ? hessians[1, i] : 0;
        const double c = slice.isPlane() ? hessians[3, i] : a;
        const double mean = (a + c) / 2;
        const double halfGap = std::hypot((a - c) / 2, b);
        const double spectralNorm = std::abs(mean) + halfGap;
        constexpr double roundoff = 1e-12; // keeps a semidefinite Hessian convex
        if (!std::isnan(grid.values[i]))
            grid.values[i] = spectralNorm == 0 ? 0 : (mean - halfGap) / spectralNorm + roundoff;
    }
    return grid;
}

std::vector<PlotPoint> findKinks(const Objective &objective, const Slice &slice, const Bounds2D &bounds,
                                 int cellCount)
{
    SliceEvaluator evaluator(objective, slice);
    const bool isPlane = slice.isPlane();
    constexpr double obliqueSlope = 0.618;      // crosses axis-aligned and diagonal kinks
    constexpr double duplicateCellCount = 0.01; // both searches below can find the same kink
    const PlotPoint direction{bounds.x.length() / cellCount,
                              isPlane ? obliqueSlope * bounds.y.length() / cellCount : 0};
    std::vector<PlotPoint> candidates;
    for (const SingularityBracket &bracket :
         locateSingularities(objective, slice, bounds, cellCount + 1, isPlane ? cellCount + 1 : 1)) {
        if (!bracket.isPole)
            candidates.push_back(bracket.before);
    }
    // At the apex of a cone, the singularity's expression does not change sign.
    if (objective.symbolicForm() && !objective.symbolicForm()->singularities.kinks.empty()) {
        constexpr int sampleCount = 4000, maxCount = 50; // a coarse search, since apexes are few
        for (const auto &extremum : searchCriticalPoints(evaluator, bounds, sampleCount, maxCount)) {
            if (extremum.kind != CriticalPointCandidate::Kind::Stationary)
                candidates.push_back({extremum.point.front(), isPlane ? extremum.point.back() : 0});
        }
    }
    std::vector<PlotPoint> kinks;
    for (const PlotPoint point : candidates) {
        const auto isDuplicate = [&](PlotPoint kink) {
            return std::abs(kink.x - point.x) < duplicateCellCount * direction.x;
        };
        if ((isPlane || std::ranges::none_of(kinks, isDuplicate)) && isKink(evaluator, point, direction))
            kinks.push_back({point.x, isPlane ? point.y : evaluator.evaluateValue(Point{point.x})});
    }
    return kinks;
}

std::vector<GradientSample> sampleGradientField(const Objective &objective, const Slice &slice,
                                                const Bounds2D &bounds, int columnCount, int rowCount,
                                                const TaskContext &task)
{
    const bool isPlane = slice.isPlane();
    const std::vector<double> mesh = makeMeshGrid(makeCellCenters(bounds.x, columnCount),
                                                  makeCellCenters(bounds.y, isPlane ? rowCount : 1));
    const int count = int(mesh.size() / 2);
    const BatchView points = viewBatch(mesh.data(), isPlane ? 2 : 1, count);
    std::vector<double> values(count), storage;
    const MutableBatchView gradients = resizeBatch(storage, points.extent(0), count);
    SliceEvaluator(objective, slice, task).evaluateGradients(points, values.data(), gradients);
    std::vector<GradientSample> samples;
    for (int i = 0; i < count; ++i) {
        const PlotPoint gradient{gradients[0, i], isPlane ? gradients[1, i] : 0};
        if (std::isfinite(values[i] + gradient.x + gradient.y))
            samples.push_back({{points[0, i], isPlane ? points[1, i] : values[i]}, gradient});
    }
    return samples;
}

ChordTest testChord(const Objective &objective, PointView from, PointView to, int sampleCount)
{
    std::vector<double> points;
    for (const auto [first, last] : std::views::zip(from, to))
        points.append_range(makeLinspace({first, last}, sampleCount));
    ChordTest test;
    test.values.resize(sampleCount);
    objective.createEvaluator()->evaluateValues(viewBatch(points, objective.dimension()), test.values.data());
    const Point chordValues = makeLinspace({test.values.front(), test.values.back()}, sampleCount);

    constexpr double relativeRoundoff = 1e-12; // a linear f must touch its chord
    const double roundoff = relativeRoundoff * (std::abs(test.values.front()) + std::abs(test.values.back()));
    bool isAbove = false;
    for (int i = 0; i < sampleCount; ++i) {
        test.isBelow.push_back(chordValues[i] < test.values[i] - roundoff);
        isAbove = isAbove || chordValues[i] > test.values[i] + roundoff;
    }
    if (!isFinite(test.values))
        test.outcome = ChordTest::Outcome::Undefined;
    else if (std::ranges::contains(test.isBelow, true))
        test.outcome = ChordTest::Outcome::Below;
    else if (!isAbove)
        test.outcome = ChordTest::Outcome::Touching;
    return test;
}

} // namespace downhill
