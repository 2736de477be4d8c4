#include "core/sampling/curve.h"

#include "core/base/random.h"
#include "core/sampling/singularitysearch.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

constexpr double maxChordErrorPx = 0.15; // between the curve and its polyline
constexpr double negligiblePx = 1e-3;    // a gap or an increment below this is attributed to roundoff
constexpr double curveRoundoff = 1e-15;  // relative; a few ulps

enum class SegmentKind : std::uint8_t { Unchecked, Resolved, Singular, Pole };

struct CurveNode
{
    PlotPoint point;
    SegmentKind segmentKind = SegmentKind::Unchecked; // of the segment from here to the next node
};

class CurveSampler
{
public:
    CurveSampler(const Objective &objective, const CurveQuery &query, const TaskContext &task)
        : m_objective(objective), m_query(query), m_evaluator(objective, query.slice, task),
          m_pixelHeight(query.bounds.y.length() / query.height)
    {
    }

    void seedNodes(int count)
    {
        // Jitter prevents uniform samples and their midpoints from aliasing a periodic function.
        for (int i = 0; i < count; ++i) {
            const double jitter = i > 0 && i + 1 < count ? (randomUniform(0, i, 0) - 0.5) / 2 : 0;
            m_nodes.push_back({{m_query.bounds.x.interpolate((i + jitter) / (count - 1)), 0}});
        }
        for (const SingularityBracket &bracket :
             locateSingularities(m_objective, m_query.slice, m_query.bounds, count)) {
            const SegmentKind kind = bracket.isPole ? SegmentKind::Pole : SegmentKind::Singular;
            m_nodes.push_back({{bracket.before.x, 0}, kind});
            m_nodes.push_back({{bracket.after.x, 0}});
        }
        const auto nodeX = [](const CurveNode &node) { return node.point.x; };
        std::ranges::sort(m_nodes, {},
                          [](const CurveNode &n) { return std::pair(n.point.x, -int(n.segmentKind)); });
        m_nodes.erase(std::ranges::unique(m_nodes, {}, nodeX).begin(), m_nodes.end());

        const std::vector<double> ys = evaluate({std::from_range, m_nodes | std::views::transform(nodeX)});
        for (auto [node, y] : std::views::zip(m_nodes, ys))
            node.point.y = y;
    }

    // Bisects every unchecked segment. Returns false if none remains or `evaluationBudget` would be exceeded.
    bool refineSegments(double evaluationBudget)
    {
        std::vector<double> xs;
        for (auto [node, next] : m_nodes | std::views::pairwise) {
            if (node.segmentKind != SegmentKind::Unchecked)
                continue;
            if (isAtPrecisionLimit(node.point.x, next.point.x))
                node.segmentKind = SegmentKind::Singular;
            else
                xs.push_back(std::midpoint(node.point.x, next.point.x));
        }
        if (xs.empty() || double(m_evaluationCount + xs.size()) > evaluationBudget)
            return false;

        const std::vector<double> ys = evaluate(xs);
        std::vector<CurveNode> refined;
        for (size_t i = 0, k = 0; i < m_nodes.size(); ++i) {
            refined.push_back(m_nodes[i]);
            if (i + 1 == m_nodes.size() || m_nodes[i].segmentKind != SegmentKind::Unchecked)
                continue;
            if (isResolved(m_nodes[i].point, ys[k], m_nodes[i + 1].point))
                refined.back().segmentKind = SegmentKind::Resolved;
            else
                refined.push_back({{xs[k], ys[k]}});
            ++k;
        }
        m_nodes = std::move(refined);
        return true;
    }

    Curve buildCurve()
    {
        Curve curve;
        bool isConnected = false;
        for (size_t i = 0; i < m_nodes.size(); ++i) {
            const PlotPoint current = m_nodes[i].point;
            if (std::isnan(current.y)) {
                if (i == 0 || !std::isnan(m_nodes[i - 1].point.y))
                    curve.gaps.push_back({current.x, current.x});
                curve.gaps.back().high = current.x;
            }
            if (std::isfinite(current.y)) {
                if (!isConnected)
                    curve.segments.emplace_back();
                curve.segments.back().push_back(current);
            }
            const bool hasNext = i + 1 < m_nodes.size();
            isConnected = hasNext && !detectBreakAfter(i, curve) && std::isfinite(current.y) &&
                          std::isfinite(m_nodes[i + 1].point.y);
        }
        std::erase_if(curve.segments, [](const auto &segment) { return segment.size() < 2; });
        std::erase_if(curve.gaps, [&](Interval gap) { return gap.length() < negligiblePx * pixelWidth(); });
        return curve;
    }

private:
    double pixelWidth() const { return m_query.bounds.x.length() / m_query.width; }

    bool isAtPrecisionLimit(double a, double b) const
    {
        constexpr double twoUlps = 4e-16; // relative; a narrower segment may have no midpoint
        return b - a <= std::max(curveRoundoff * m_query.bounds.x.length(), twoUlps * std::abs(a));
    }

    std::vector<double> evaluate(const std::vector<double> &xs)
    {
        m_evaluationCount += xs.size();
        if (!m_query.isDerivative)
            return m_evaluator.sampleValues(xs);
        std::vector<double> values(xs.size()), derivatives(xs.size());
        m_evaluator.evaluateGradients(viewBatch(xs, 1), values.data(), viewBatch(derivatives, 1));
        for (size_t i = 0; i < xs.size(); ++i)
            derivatives[i] = std::isnan(values[i]) ? values[i] : derivatives[i];
        return derivatives;
    }

    bool isResolved(PlotPoint a, double middle, PlotPoint b) const
    {
        const Interval yRange = m_query.bounds.y;
        const int undefinedCount = std::isnan(a.y) + std::isnan(middle) + std::isnan(b.y);
        if (undefinedCount > 0)
            return undefinedCount == 3;
        const auto [low, high] = std::minmax({a.y, middle, b.y});
        if (low > yRange.high || high < yRange.low)
            return true;
        // Far below pixel width, it suffices that f takes intermediate values, unlike at a jump or a pole.
        constexpr int subpixelCount = 16;
        constexpr double minChangeFraction = 0.3; // of b.y − a.y, in each half of the segment
        const double fraction = (middle - a.y) / (b.y - a.y);
        if (b.x - a.x < pixelWidth() / subpixelCount && fraction > minChangeFraction &&
            fraction < 1 - minChangeFraction)
            return true;
        const double roundoff = curveRoundoff * std::max(std::abs(low), std::abs(high));
        return std::isfinite(roundoff) &&
               std::abs(middle - std::midpoint(a.y, b.y)) <= maxChordErrorPx * m_pixelHeight + roundoff;
    }

    // Whether f is unbounded as `x` is approached from `side`. Each time the distance shrinks tenfold,
    // a logarithm changes by the same increment, but the increments decay if f has a limit.
    bool isUnboundedNear(double x, double side)
    {
        constexpr double offsetPx = 1e-6, minRelativeOffset = 1e-13; // well above the error in `x`
        constexpr double minIncrementRatio = 0.98;                   // 1 for a logarithm, less a margin
        const double offset = side * std::max(offsetPx * pixelWidth(), minRelativeOffset * std::abs(x));
        const std::vector<double> f = evaluate({x + 100 * offset, x + 10 * offset, x + offset});
        const double lastIncrement = std::abs(f[2] - f[1]);
        return std::isinf(f[2]) || (lastIncrement > negligiblePx * m_pixelHeight &&
                                    lastIncrement > minIncrementRatio * std::abs(f[1] - f[0]) &&
                                    (f[2] - f[1]) * (f[1] - f[0]) > 0);
    }

    // Returns whether the polyline breaks after node `i`, and adds any pole or jump there to `curve`.
    bool detectBreakAfter(size_t i, Curve &curve)
    {
        const auto [a, kind] = m_nodes[i];
        const PlotPoint b = m_nodes[i + 1].point;
        const Interval yRange = m_query.bounds.y;
        if (kind == SegmentKind::Resolved)
            return false;
        if (kind == SegmentKind::Unchecked) // budget exhausted: may contain a pole
            return std::min(a.y, b.y) < yRange.low && std::max(a.y, b.y) > yRange.high;

        const bool hasJump = std::abs(b.y - a.y) > m_pixelHeight;
        const bool mayBePole = hasJump || kind == SegmentKind::Pole;
        if (mayBePole && (isUnboundedNear(a.x, -1) || isUnboundedNear(b.x, 1))) {
            if (curve.poles.empty() || a.x - curve.poles.back() > pixelWidth())
                curve.poles.push_back(a.x);
            return true;
        }
        if (hasJump && std::isfinite(b.y - a.y))
            curve.jumps.push_back({a.x, a.y, b.y});
        return hasJump;
    }

    const Objective &m_objective;
    const CurveQuery &m_query;
    SliceEvaluator m_evaluator;
    double m_pixelHeight; // in units of f
    std::vector<CurveNode> m_nodes;
    size_t m_evaluationCount = 0;
};

} // namespace

Curve sampleCurve(const Objective &objective, const CurveQuery &query, double evaluationBudget,
                  const TaskContext &task)
{
    constexpr double minSeedCount = 8;
    const double seedBudget = evaluationBudget / 3; // the rest is for refinement
    CurveSampler sampler(objective, query, task);
    sampler.seedNodes(int(std::clamp(seedBudget, minSeedCount, std::max(minSeedCount, query.width + 1.0))));
    while (!task.isCanceled() && sampler.refineSegments(evaluationBudget)) {
    }
    return sampler.buildCurve();
}

} // namespace downhill
