// Measures frame times of the main window, and the plain QCustomPlot replot that is their baseline.
#pragma once

#include "tests/bench/bench.h"

#include <QSize>

namespace downhill::bench {

constexpr QSize fullHd(1920, 1080);

// The median time of a full-HD replot of a 500×500 color map with 20 contours. Measured once, then cached.
double measureBaselineReplotMs();

// The time from calling `input` until no paint events remain. `input` must cause a repaint.
double measureFrameMs(const std::function<void()> &input);

// Reports the percentile `fraction` of `timesMs` relative to the baseline replot.
void reportPercentile(Report &report, const QString &label, const std::vector<double> &timesMs,
                      double fraction, double maxRatio);

// Calls input(0), input(1), … and reports the 95th percentile of the frame times.
void reportFrameTimes(Report &report, const QString &label, double maxRatio,
                      const std::function<void(int)> &input);

} // namespace downhill::bench
