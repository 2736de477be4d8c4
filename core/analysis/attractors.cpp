#include "core/analysis/attractors.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace downhill {
namespace {

// Projects `point` onto a unit vector that is not aligned with any regular lattice of minima.
double computeProjection(PointView point)
{
    double sum = 0, squaredLength = 0;
    for (size_t d = 0; d < point.size(); ++d) {
        const double weight = std::exp(-0.7 * double(d % 7));
        sum += weight * point[d];
        squaredLength += weight * weight;
    }
    return sum / std::sqrt(squaredLength);
}

// Single-linkage clustering by union–find, with candidates found by their 1-D projection. Returns the
// point indices of each cluster, by root.
std::map<int, std::vector<int>> clusterStationaryPoints(const std::vector<StationaryPoint> &points,
                                                        double captureRadius, double startSpacing)
{
    // Points on a non-isolated minimum are `captureRadius` / 4 apart, or as far apart as the starts. The link
    // distance of a degenerate point spans more than two such gaps.
    constexpr double degenerateLinkFraction = 0.6, startSpacingFactor = 3;
    constexpr double minLinkFraction = 1e-9, relativeRoundoff = 1e-12; // cover the error of Newton's method
    constexpr double relativeValueTolerance = 1e-9;
    // 1e-3 × gradient tolerance × `captureRadius`, where the gradient tolerance is `captureRadius`⁶.
    const double valueTolerance = 1e-3 * std::pow(captureRadius, 7);
    const auto computeLinkDistance = [&](const StationaryPoint &point) {
        const double roundoff = relativeRoundoff * norm(point.point);
        if (point.isDegenerate)
            return std::max({degenerateLinkFraction * captureRadius,
                             point.isNonIsolated ? startSpacingFactor * startSpacing : 0, roundoff});
        return std::max({point.captureRadius, minLinkFraction * captureRadius, roundoff});
    };
    const auto areLinked = [&](const StationaryPoint &a, const StationaryPoint &b) {
        const bool hasSameValue =
            std::abs(a.value - b.value) <= relativeValueTolerance * std::abs(a.value) + valueTolerance;
        return a.kind == b.kind && (hasSameValue || !a.isDegenerate) &&
               distance(a.point, b.point) <= std::max(computeLinkDistance(a), computeLinkDistance(b));
    };

    std::vector parent(std::from_range, std::views::iota(0, int(points.size())));
    const auto findRoot = [&](int index) {
        while (parent[index] != index)
            index = parent[index] = parent[parent[index]];
        return index;
    };

    // Only points that no representative covers are kept for comparison, which avoids quadratic cost.
    std::multimap<double, int> representatives;
    for (int i = 0; i < int(points.size()); ++i) {
        const double projection = computeProjection(points[i].point);
        const double linkDistance = computeLinkDistance(points[i]);
        bool isCovered = false;
        for (auto neighbor = representatives.lower_bound(projection - linkDistance);
             neighbor != representatives.end() && neighbor->first <= projection + linkDistance; ++neighbor) {
            if (areLinked(points[i], points[neighbor->second])) {
                parent[findRoot(i)] = findRoot(neighbor->second);
                isCovered = isCovered || !points[i].isDegenerate ||
                            distance(points[i].point, points[neighbor->second].point) <= linkDistance / 4;
            }
        }
        if (!isCovered)
            representatives.emplace(projection, i);
    }
    std::map<int, std::vector<int>> clusters;
    for (int i = 0; i < int(points.size()); ++i)
        clusters[findRoot(i)].push_back(i);
    return clusters;
}

Attractor makeAttractor(const std::vector<StationaryPoint> &points, const std::vector<int> &members,
                        double captureRadius)
{
    Point centroid(points[members[0]].point.size());
    for (const int member : members)
        centroid = addScaled(centroid, 1.0 / double(members.size()), points[member].point);
    const auto [nearest, farthest] = std::ranges::minmax(
        members, {}, [&](int member) { return distance(points[member].point, centroid); });
    const StationaryPoint &point = points[nearest];
    const bool isNonIsolated =
        point.isDegenerate && distance(points[farthest].point, centroid) > captureRadius / 2;
    return {.kind = point.kind, .point = point.point, .value = point.value, .isNonIsolated = isNonIsolated};
}

} // namespace

AttractorClusters clusterAttractors(const std::vector<StationaryPoint> &points, double captureRadius,
                                    double startSpacing, const StepProgram &program)
{
    constexpr double valueScale = 1e11; // quantizes values, so that roundoff does not order equal minima
    std::vector<std::pair<Attractor, std::vector<int>>> ranked;
    for (auto &[root, members] : clusterStationaryPoints(points, captureRadius, startSpacing))
        ranked.emplace_back(makeAttractor(points, members, captureRadius), std::move(members));
    std::ranges::sort(ranked, {}, [&](const auto &entry) {
        const Attractor &attractor = entry.first;
        return std::tuple(attractor.kind != program.targetOutcome(),
                          std::round(program.sign * attractor.value * valueScale), attractor.point);
    });

    AttractorClusters clustering{.attractorIndices = std::vector<int>(points.size())};
    for (auto &[attractor, members] : ranked) {
        for (const int member : members)
            clustering.attractorIndices[member] = int(clustering.attractors.size());
        clustering.attractors.push_back(std::move(attractor));
    }
    return clustering;
}

} // namespace downhill
