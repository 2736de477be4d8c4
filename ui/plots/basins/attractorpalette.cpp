#include "ui/plots/basins/attractorpalette.h"

#include "core/base/limits.h"

#include <algorithm>
#include <cmath>

namespace downhill {

AttractorPalette::KnownAttractors::iterator AttractorPalette::findMatch(const Attractor &attractor,
                                                                        double tolerance)
{
    // A non-isolated attractor has no unique position, so it also matches by value.
    const double searchRadius = attractor.isNonIsolated ? INFINITY : tolerance;
    auto match = m_known.end();
    double minDistance = searchRadius;
    for (auto it = m_known.lower_bound(attractor.point[0] - searchRadius);
         it != m_known.end() && it->first <= attractor.point[0] + searchRadius; ++it) {
        const Attractor &known = it->second.attractor;
        const double separation = distance(known.point, attractor.point);
        const bool isMatch = separation <= tolerance ||
                             (known.isNonIsolated &&
                              std::abs(known.value - attractor.value) <= 1e-6 * (1 + std::abs(known.value)));
        if (isMatch && separation <= minDistance && known.kind == attractor.kind &&
            it->second.lastGeneration != m_generation) {
            minDistance = separation;
            match = it;
        }
    }
    return match;
}

// Returns the hue whose nearest known attractor is farthest from `attractor`.
int AttractorPalette::selectNewHue(const Attractor &attractor) const
{
    std::array<double, basinHueCount> minDistances{};
    minDistances.fill(INFINITY);
    for (const auto &[firstCoordinate, known] : m_known) {
        if (std::abs(firstCoordinate - attractor.point[0]) < minDistances[known.hue])
            minDistances[known.hue] =
                std::min(minDistances[known.hue], distance(known.attractor.point, attractor.point));
    }
    return int(std::ranges::max_element(minDistances) - minDistances.begin());
}

std::vector<int> AttractorPalette::assignHues(const BasinMap &map)
{
    constexpr size_t maxEntryCount = 1500; // beyond this, basins are too small for the hue to matter
    if (m_known.size() >= maxEntryCount)
        std::erase_if(m_known, [this](const auto &entry) {
            return entry.second.lastGeneration < m_generation - limit::maxRunCount;
        });
    ++m_generation;
    const size_t trackedCount = std::min(map.attractors.size(), maxEntryCount);
    std::vector<int> hues(map.attractors.size(), -1);
    const auto assignHue = [&](size_t i, int hue) {
        hues[i] = hue;
        m_known.emplace(map.attractors[i].point[0], Entry{map.attractors[i], hue, m_generation});
    };
    // Match unmoved attractors first, so that a new attractor cannot take a neighbor's hue.
    const double mapWidth = map.grid.bounds.x.length();
    for (const double tolerance : {1e-6 * mapWidth, 0.03 * mapWidth}) {
        for (size_t i = 0; i < trackedCount; ++i) {
            const auto known = hues[i] < 0 ? findMatch(map.attractors[i], tolerance) : m_known.end();
            if (known != m_known.end())
                assignHue(i, m_known.extract(known).mapped().hue);
        }
    }
    for (size_t i = 0; i < hues.size(); ++i) {
        if (i >= trackedCount)
            hues[i] = int(i % basinHueCount);
        else if (hues[i] < 0)
            assignHue(i, selectNewHue(map.attractors[i]));
    }
    return hues;
}

} // namespace downhill
