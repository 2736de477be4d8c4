// Scenes that several test classes use.
#pragma once

#include "core/scene/scene.h"

namespace downhill {

// The stability limit is 2/18, so the runs converge slowly, converge quickly and diverge.
inline Scene makeThreeRateScene(int maxSteps = 50)
{
    return {.formula = "x^2 + 9y^2",
            .start = {-5, 2.5},
            .runs = {{.learningRate = 0.01},
                     {.learningRate = 0.08, .styleIndex = 1},
                     {.learningRate = 0.112, .styleIndex = 2}},
            .criteria = {maxSteps}};
}

} // namespace downhill
