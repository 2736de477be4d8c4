// Paint functions for the charts against learning rate. In each, the x coordinate is log10 of the rate.
#pragma once

#include "core/analysis/bifurcation.h"
#include "core/analysis/momentummap.h"
#include "ui/plots/axes.h"

namespace downhill {

// If `isLogY`, `yRange` is in log10 units.
Axes layOutRateAxes(const QRectF &bounds, Interval rateRange, Interval yRange, bool isLogY,
                    const Theme &theme);

// The y coordinate of the steps chart. Unconverged runs are plotted at the step limit.
double computeLogSteps(int stepCount);
Interval computeLogStepsRange(const RateAnalysis &analysis, int stepLimit);

// The bands are labeled above the plot. The curve covers only the successful rates.
void paintRateBands(QPainter &painter, const PlotTransform &transform, const RateAnalysis &analysis,
                    const Theme &theme);
void paintStepsCurve(QPainter &painter, const PlotTransform &transform, const RateAnalysis &analysis,
                     const Theme &theme);

// Marks the best rate and the stability limit with dashed lines and labels among the ticks.
void paintAnnotatedAxes(QPainter &painter, Axes axes, const RateAnalysis &analysis, const Theme &theme);

void paintBifurcationDiagram(QPainter &painter, const PlotTransform &transform,
                             const BifurcationDiagram &diagram, const Theme &theme);

// Also paints the legend above the plot.
void paintMomentumMap(QPainter &painter, const PlotTransform &transform, const MomentumMap &map,
                      const Theme &theme);

} // namespace downhill
