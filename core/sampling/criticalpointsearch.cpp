#include "core/sampling/criticalpointsearch.h"

#include "core/numerics/newton.h"
#include "core/sampling/patternsearch.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// The Newton step in units of `scale`; for a singular Hessian, the minimum-norm (pseudoinverse) solution.
Point computeScaledNewtonStep(PointView gradient, PointView hessian, PointView scale)
{
    constexpr double singularTolerance = 1e-11; // of the determinant, relative to its terms; roundoff
    if (gradient.size() == 1)
        return {-gradient[0] / (hessian[0] * scale[0])};
    const double xx = hessian[0] * scale[0] * scale[0];
    const double xy = hessian[1] * scale[0] * scale[1];
    const double yy = hessian[3] * scale[1] * scale[1];
    const double hessianScale = std::abs(xx) + std::abs(xy) + std::abs(yy);
    const double a = xx / hessianScale, b = xy / hessianScale, c = yy / hessianScale;
    const double g = gradient[0] * scale[0] / hessianScale, h = gradient[1] * scale[1] / hessianScale;
    const double determinant = a * c - b * b;
    if (std::abs(determinant) > singularTolerance * (std::abs(a * c) + b * b))
        return {(b * h - c * g) / determinant, (b * g - a * h) / determinant};
    const double trace = a + c;
    return {-(a * g + b * h) / (trace * trace), -(b * g + c * h) / (trace * trace)};
}

// A grid over the viewport, with f and the gradient norm at each node.
struct SearchGrid
{
    int columnCount = 0;
    int rowCount = 1;
    std::vector<double> xs, ys; // of the columns and rows; a line has no `ys`
    std::vector<double> values, gradientNorms;
    Point cellSize;

    Point getPoint(int nodeIndex) const
    {
        return ys.empty() ? Point{xs[nodeIndex]}
                          : Point{xs[nodeIndex % columnCount], ys[nodeIndex / columnCount]};
    }

    // Whether `sign` × `field` at `nodeIndex` is at most its value at every neighbor, and less than at one.
    bool isLocalMinimum(const std::vector<double> &field, int nodeIndex, double sign) const
    {
        bool isStrict = false;
        for (int dy = rowCount > 1 ? -1 : 0; dy <= (rowCount > 1); ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                const double difference =
                    sign * (field[nodeIndex + dy * columnCount + dx] - field[nodeIndex]);
                if (!(difference >= 0) && (dy != 0 || dx != 0))
                    return false;
                isStrict = isStrict || difference > 0;
            }
        }
        return isStrict;
    }
};

SearchGrid sampleSearchGrid(SliceEvaluator &evaluator, const Bounds2D &bounds, int sampleCount)
{
    const bool isPlane = evaluator.dimension() == 2;
    SearchGrid grid;
    grid.columnCount = std::max(6, isPlane ? int(std::sqrt(sampleCount)) : sampleCount);
    grid.rowCount = isPlane ? grid.columnCount : 1;
    grid.cellSize = {bounds.x.length() / (grid.columnCount - 4), bounds.y.length() / (grid.columnCount - 4)};
    grid.cellSize.resize(evaluator.dimension());

    // The grid extends past `bounds`, so that boundary points have all their neighbors. The offsets keep
    // nodes off round numbers, where singularities tend to lie.
    constexpr PlotPoint offset{1.4713, 1.5391}; // in cells
    for (int i = 0; i < grid.columnCount; ++i) {
        grid.xs.push_back(bounds.x.low + (i - offset.x) * grid.cellSize[0]);
        if (isPlane)
            grid.ys.push_back(bounds.y.low + (i - offset.y) * grid.cellSize[1]);
    }
    const int count = grid.columnCount * grid.rowCount;
    std::vector<double> points = makeMeshGrid(grid.xs, grid.ys), partials(points.size());
    const MutableBatchView gradients = viewBatch(partials, evaluator.dimension());
    grid.values.resize(count);
    evaluator.evaluateGradients(viewBatch(points, evaluator.dimension()), grid.values.data(), gradients);
    for (int nodeIndex = 0; nodeIndex < count; ++nodeIndex) {
        const double g = gradients[0, nodeIndex] * grid.cellSize[0];
        const double h = isPlane ? gradients[1, nodeIndex] * grid.cellSize[1] : 0;
        grid.gradientNorms.push_back(std::isnan(grid.values[nodeIndex]) ? NAN : std::hypot(g, h));
    }
    return grid;
}

bool areWithinCells(PointView a, PointView b, PointView cellSize, double cellCount)
{
    for (size_t d = 0; d < a.size(); ++d) {
        if (!(std::abs(a[d] - b[d]) <= cellCount * cellSize[d]))
            return false;
    }
    return true;
}

} // namespace

std::optional<CriticalPointCandidate> solveStationaryPoint(SliceEvaluator &evaluator, PointView point,
                                                           PointView scale)
{
    constexpr int maxStepCount = 80; // convergence at a degenerate point is linear, with ratio 4/5 for x⁶
    constexpr double stepTolerance = 1e-7; // in units of `scale`; far below a pixel
    // Steps are also short near a pole, or where the gradient lies in the Hessian's null space, so the
    // gradient must have shrunk too.
    constexpr double maxGradientRatio = 1e-3;
    const auto computeScaledNorm = [&](PointView gradient) {
        return std::hypot(gradient[0] * scale[0], gradient.size() > 1 ? gradient[1] * scale[1] : 0);
    };
    const auto computeStep = [&](const NewtonState &state, const std::vector<double> &hessian) {
        Point step = computeScaledNewtonStep(state.gradient, hessian, scale);
        const double scaledLength = norm(step);
        std::ranges::transform(step, scale, step.begin(), std::multiplies());
        const bool isSmall = scaledLength < stepTolerance || addScaled(state.point, 1, step) == state.point;
        return NewtonStep{.direction = std::move(step), .isSmall = isSmall};
    };
    const Point initialGradient = evaluator.evaluateGradient(point);
    const NewtonState result = refineByNewton(
        evaluator, point, initialGradient,
        {.maxStepCount = maxStepCount,
         .shouldContinue = [&](const NewtonState &state) { return computeScaledNorm(state.gradient) > 0; },
         .computeStep = computeStep});
    const double gradientTolerance = result.status == NewtonState::Status::SmallStep
                                         ? maxGradientRatio * computeScaledNorm(initialGradient)
                                         : 0;
    if (!(computeScaledNorm(result.gradient) <= gradientTolerance))
        return std::nullopt;
    const double value = evaluator.evaluateValue(result.point);
    return std::isfinite(value) ? std::optional(CriticalPointCandidate{result.point, value}) : std::nullopt;
}

std::vector<CriticalPointCandidate> searchCriticalPoints(SliceEvaluator &evaluator, const Bounds2D &bounds,
                                                         int sampleCount, int maxCount, bool highestFirst)
{
    constexpr double maxNewtonCellCount = 6;    // an iterate farther from its seed has left that extremum
    constexpr double duplicateCellCount = 0.25; // the grid cannot resolve points this close
    const SearchGrid grid = sampleSearchGrid(evaluator, bounds, sampleCount);
    struct Seed
    {
        int nodeIndex;
        double sign; // 1 at a minimum of f, -1 at a maximum, 0 at a minimum of ‖∇f‖ only
    };
    std::vector<Seed> seeds;
    const int borderRowCount = grid.rowCount > 1;
    for (int row = borderRowCount; row < grid.rowCount - borderRowCount; ++row) {
        for (int column = 1; column < grid.columnCount - 1; ++column) {
            const int nodeIndex = row * grid.columnCount + column;
            const double sign = grid.isLocalMinimum(grid.values, nodeIndex, 1) -
                                grid.isLocalMinimum(grid.values, nodeIndex, -1);
            if (grid.gradientNorms[nodeIndex] != 0 &&
                (sign != 0 || grid.isLocalMinimum(grid.gradientNorms, nodeIndex, 1)))
                seeds.push_back({nodeIndex, sign});
        }
    }
    const double order = highestFirst ? -1 : 1;
    std::ranges::sort(seeds, {}, [&](Seed seed) {
        return std::pair(seed.sign != order, order * grid.values[seed.nodeIndex]);
    });
    seeds.resize(std::min<size_t>(seeds.size(), 2 * maxCount)); // some will fail or coincide

    PatternSearch patternSearch(evaluator, grid.cellSize);
    std::vector<CriticalPointCandidate> candidates;
    for (const auto [nodeIndex, sign] : seeds) {
        const Point start = grid.getPoint(nodeIndex);
        auto candidate = solveStationaryPoint(evaluator, start, grid.cellSize);
        if (sign != 0 &&
            !(candidate && areWithinCells(candidate->point, start, grid.cellSize, maxNewtonCellCount) &&
              sign * candidate->value <= sign * grid.values[nodeIndex]))
            candidate = patternSearch.minimizeFrom(start, sign);
        if (!candidate || !bounds.x.contains(candidate->point[0]) ||
            (grid.rowCount > 1 && !bounds.y.contains(candidate->point[1])))
            continue;
        const auto isDuplicate = [&](const CriticalPointCandidate &other) {
            return areWithinCells(other.point, candidate->point, grid.cellSize, duplicateCellCount);
        };
        if (std::ranges::none_of(candidates, isDuplicate))
            candidates.push_back(*candidate);
    }
    std::ranges::sort(candidates, {}, [&](const auto &candidate) { return order * candidate.value; });
    candidates.resize(std::min<size_t>(candidates.size(), maxCount));
    return candidates;
}

} // namespace downhill
