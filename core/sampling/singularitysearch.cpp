#include "core/sampling/singularitysearch.h"

#include "core/eval/hoisting.h"
#include "core/eval/tape.h"
#include "core/numerics/bisection.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

constexpr size_t maxBracketCount = 20'000; // more would be denser than pixels
constexpr int maxIndicatorCount = 64;      // each is compiled, and evaluated on the whole grid
constexpr int bisectionCount = 48;         // narrows a grid edge to roundoff

// An indicator is an expression whose zeros are possible singularities.
std::vector<double> evaluateIndicator(TapeInterpreter &indicator, const Slice &slice,
                                      const std::vector<PlotPoint> &points)
{
    std::vector<double> storage, values(points.size());
    const MutableBatchView inputs = resizeBatch(storage, int(slice.base.size()), int(points.size()));
    for (int d = 0; d < inputs.extent(0); ++d)
        std::ranges::fill(getRow(inputs, d), slice.base[d]);
    std::ranges::transform(points, getRow(inputs, slice.xIndex).begin(), &PlotPoint::x);
    if (slice.isPlane())
        std::ranges::transform(points, getRow(inputs, slice.yIndex).begin(), &PlotPoint::y);
    indicator.run(inputs, viewBatch(values, 1));
    return values;
}

} // namespace

std::vector<SingularityBracket> locateSingularities(const Objective &objective, const Slice &slice,
                                                    const Bounds2D &bounds, int columnCount, int rowCount)
{
    const SymbolicObjective *expression = objective.symbolicForm();
    if (!expression)
        return {};
    const Singularities &singularities = expression->singularities;
    const auto roots =
        concatenateNodes({singularities.poles, singularities.discontinuities, singularities.kinks});
    if (roots.empty())
        return {};

    std::vector<PlotPoint> nodes;
    const std::vector<double> xs = makeLinspace(bounds.x, columnCount);
    for (const double y : rowCount > 1 ? makeLinspace(bounds.y, rowCount) : std::vector{0.0}) {
        for (const double x : xs)
            nodes.push_back({x, y});
    }

    std::vector<SingularityBracket> allBrackets;
    for (const auto [index, root] : roots | std::views::take(maxIndicatorCount) | std::views::enumerate) {
        if (allBrackets.size() >= maxBracketCount)
            break;
        TapeInterpreter indicator(Tape(expression->graph, {&root, 1}, int(slice.base.size())));
        const auto evaluate = [&](const auto &points) { return evaluateIndicator(indicator, slice, points); };
        const std::vector<double> values = evaluate(nodes);
        std::vector<Bracket<PlotPoint>> brackets;
        const auto checkEdge = [&](size_t a, size_t b) {
            if (!std::isnan(values[a] + values[b]) && (values[a] > 0) != (values[b] > 0))
                brackets.push_back({nodes[a], nodes[b], values[a], values[b]});
        };
        for (size_t i = 0; i < nodes.size(); ++i) {
            if ((i + 1) % columnCount != 0)
                checkEdge(i, i + 1);
            if (i + columnCount < nodes.size())
                checkEdge(i, i + columnCount);
        }
        if (brackets.empty())
            continue;
        bisectBrackets(brackets, bisectionCount, computePlotMidpoint, evaluate, hasSignChangeInFirstHalf);
        for (const Bracket<PlotPoint> &bracket : brackets)
            allBrackets.push_back({bracket.from, bracket.to, index < std::ssize(singularities.poles)});
    }
    return allBrackets;
}

} // namespace downhill
