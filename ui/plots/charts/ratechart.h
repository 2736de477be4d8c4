// The kinds of chart against learning rate, for the "Step sizes" tab and for exports.
#pragma once

#include "core/scene/scene.h"

namespace downhill {

enum class RateChart { Steps, Bifurcation, Momentum };

// Returns the charts that apply to the scene's dimension and the method of run `runIndex`, in display order.
std::vector<RateChart> listRateCharts(const Scene &scene, int runIndex);
QString rateChartTitle(RateChart chart);

} // namespace downhill
