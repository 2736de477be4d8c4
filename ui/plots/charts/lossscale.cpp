#include "ui/plots/charts/lossscale.h"

#include "core/numerics/grid.h"
#include "core/sampling/autoscale.h"

#include <cmath>

namespace downhill {

LossScale::LossScale(bool isLogarithmic, Interval values, double minMagnitude)
{
    // Over less than a decade, a logarithmic axis would have at most one label and look nearly linear.
    const bool hasConstantSign = values.low > 0 || values.high < 0;
    const double lowerMagnitude =
        hasConstantSign ? std::min(std::abs(values.low), std::abs(values.high)) : minMagnitude;
    const double maxMagnitude = std::max(-values.low, values.high);
    if (isLogarithmic && maxMagnitude >= 10 * lowerMagnitude && values.length() > 0)
        m_kind = values.low > 0 ? Kind::Logarithmic : Kind::SymLog;
    if (m_kind == Kind::SymLog) {
        m_firstDecade = std::max(-300.0, std::floor(std::log10(minMagnitude)));
        m_linearHeight = std::max(1.0, (std::log10(maxMagnitude) - m_firstDecade) / 6);
    }
    Interval mappedRange{mapValue(values.low), mapValue(values.high)};
    if (mappedRange.length() == 0)
        mappedRange = makeCenteredInterval(mappedRange.low, std::max(1.0, std::abs(mappedRange.low) / 10));
    mappedRange = clampToDrawableRange(mappedRange);
    m_range = {mappedRange.interpolate(-0.06), mappedRange.interpolate(1.06)};
}

double LossScale::mapValue(double value) const
{
    if (m_kind == Kind::Linear || std::isnan(value))
        return value;
    if (m_kind == Kind::Logarithmic)
        return value > 0 ? std::log10(value) : -HUGE_VAL;
    const double decades = std::log10(std::abs(value)) - m_firstDecade;
    return std::copysign(decades >= 0 ? m_linearHeight + decades : m_linearHeight * std::pow(10.0, decades),
                         value);
}

Ticks LossScale::computeTicks(double pixelLength, const Theme &theme) const
{
    if (m_kind == Kind::Linear)
        return computeLinearTicks(m_range, pixelLength, Qt::Vertical, theme);
    if (m_kind == Kind::Logarithmic)
        return computeLogTicks(m_range, pixelLength, Qt::Vertical, theme);

    const double pixelsPerDecade = pixelLength / m_range.length();
    Ticks ticks;
    if (m_range.contains(0))
        ticks.push_back({0, "0"});
    for (const double sign : {1.0, -1.0}) {
        const double decades = (sign > 0 ? m_range.high : -m_range.low) - m_linearHeight;
        if (decades < 0)
            continue;
        for (const Tick &tick : computeLogTicks({m_firstDecade, m_firstDecade + decades + 1e-6},
                                                decades * pixelsPerDecade, Qt::Vertical, theme)) {
            const double position = sign * (m_linearHeight + tick.position - m_firstDecade);
            const auto isTooClose = [&](const Tick &other) {
                return std::abs(other.position - position) * pixelsPerDecade < theme.scaled(15);
            };
            if (m_range.contains(position) && std::ranges::none_of(ticks, isTooClose))
                ticks.push_back({position, (sign < 0 ? "−" : "") + tick.label});
        }
    }
    return ticks;
}

} // namespace downhill
