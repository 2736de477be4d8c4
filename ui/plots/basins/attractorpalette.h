// Assigns each attractor a hue index that differs from those of nearby attractors. The assignment is stable
// across plots and across successive maps, even if the attractor moves slightly.
#pragma once

#include "core/analysis/basins.h"

#include <map>

namespace downhill {

constexpr int basinHueCount = 12;

class AttractorPalette
{
public:
    // Returns one hue index per element of `map.attractors`.
    std::vector<int> assignHues(const BasinMap &map);

private:
    struct Entry
    {
        Attractor attractor;
        int hue = 0;
        int lastGeneration = 0; // of the last map that contained the attractor
    };
    using KnownAttractors = std::multimap<double, Entry>; // keyed by the first coordinate

    KnownAttractors::iterator findMatch(const Attractor &attractor, double tolerance);
    int selectNewHue(const Attractor &attractor) const;

    KnownAttractors m_known;
    int m_generation = 0;
};

} // namespace downhill
