// Derivative-free local minimization, for extrema at which f may be non-smooth.
#pragma once

#include "core/sampling/criticalpointsearch.h"

namespace downhill {

class PatternSearch
{
public:
    // `cellSize` is the expected error of an initial guess, per coordinate.
    PatternSearch(SliceEvaluator &evaluator, Point cellSize)
        : m_evaluator(evaluator), m_cellSize(std::move(cellSize))
    {
    }

    // Returns the local minimum of `sign` × f near `point`, or nullopt at a pole or on a sloped kink. The
    // number of searches along kinks is limited, so pass the best candidates first.
    std::optional<CriticalPointCandidate> minimizeFrom(const Point &point, double sign);

private:
    std::optional<CriticalPointCandidate> minimizeByGridRefinement(Point point, double sign);
    bool isOnSlopedKink(PointView point);
    Point minimizeAlongKink(PointView point, double sign);

    SliceEvaluator &m_evaluator;
    Point m_cellSize;
    int m_kinkSearchCount = 0;
};

} // namespace downhill
