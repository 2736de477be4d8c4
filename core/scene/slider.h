// Assigns a slider a value that may lie outside its range.
#pragma once

#include "core/scene/scene.h"

#include <algorithm>
#include <cmath>

namespace downhill {

// If `value` is out of range, extends the range to include `value` ± |`value`|.
inline void setSliderValue(Slider &slider, double value)
{
    constexpr double maxMagnitude = 1e300; // keeps the range's length finite
    slider.value = value;
    if (!slider.range.contains(value) && std::abs(value) < maxMagnitude)
        slider.range = {std::min(slider.range.low, value - std::abs(value)),
                        std::max(slider.range.high, value + std::abs(value))};
}

} // namespace downhill
