// The y scale of the loss chart: linear, logarithmic, or symlog (logarithmic, but linear around zero).
#pragma once

#include "ui/plots/axes.h"

namespace downhill {

class LossScale
{
public:
    LossScale() = default;

    // If `values` reaches zero, magnitudes below the decade of `minMagnitude` map to the linear interval.
    LossScale(bool isLogarithmic, Interval values, double minMagnitude);

    double mapValue(double value) const;       // monotonic; propagates NaN
    Interval range() const { return m_range; } // of mapped values
    Ticks computeTicks(double pixelLength, const Theme &theme) const;

private:
    enum class Kind { Linear, Logarithmic, SymLog };
    Kind m_kind = Kind::Linear;
    double m_firstDecade = 0;  // the exponent at which the linear interval ends
    double m_linearHeight = 1; // in decades
    Interval m_range{0, 1};
};

} // namespace downhill
