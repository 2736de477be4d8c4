#include "ui/plots/charts/ratechart.h"

#include "core/analysis/momentummap.h"
#include "core/base/tr.h"

#include <array>

namespace downhill {

std::vector<RateChart> listRateCharts(const Scene &scene, int runIndex)
{
    std::vector charts{RateChart::Steps};
    if (scene.start.size() == 1)
        charts.push_back(RateChart::Bifurcation);
    if (findMomentum(scene.runs[runIndex]))
        charts.push_back(RateChart::Momentum);
    return charts;
}

QString rateChartTitle(RateChart chart)
{
    return std::array{Tr::tr("Steps needed"), Tr::tr("Long-run positions"),
                      Tr::tr("Rate and momentum")}[size_t(chart)];
}

} // namespace downhill
