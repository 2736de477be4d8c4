// The ticks, labels and border of a plot.
#pragma once

#include "ui/plots/plottransform.h"
#include "ui/theme/theme.h"

namespace downhill {

// Widths before theme scaling.
constexpr double smallCardWidth = 240;  // below this, the title row and the start handle shrink
constexpr double narrowCardWidth = 200; // below this, the margins shrink too

// Whether a plot area is too narrow for optional labels.
inline bool isCompactArea(const QRectF &area, const Theme &theme)
{
    return area.width() < theme.scaled(170);
}

struct Tick
{
    double position = 0;
    QString label; // "10^−5" is drawn with a superscript exponent
};
using Ticks = std::vector<Tick>;

// Ticks at round values, spaced to fit `pixelLength`, with enough digits to be distinct.
Ticks computeLinearTicks(Interval range, double pixelLength, Qt::Orientation orientation, const Theme &theme,
                         bool integersOnly = false);

// Ticks for an axis in log₁₀ units: powers of ten, plus their multiples 2 and 5 if space allows.
Ticks computeLogTicks(Interval exponents, double pixelLength, Qt::Orientation orientation,
                      const Theme &theme);

struct Axes
{
    PlotTransform transform;
    Ticks x;
    Ticks y;
};

// `bounds` minus the margins for `yTicks` and the x labels, rounded to whole pixels.
QRectF computePlotArea(const QRectF &bounds, const Ticks &yTicks, const Theme &theme);

// Linear axes that fill `bounds` and show at least `region`.
Axes layOutAxes(const QRectF &bounds, const Bounds2D &region, bool equalAxes, const Theme &theme);

void paintGridLines(QPainter &painter, const Axes &axes, const Theme &theme);
void paintAxes(QPainter &painter, const Axes &axes, const Theme &theme);

// Paints the variable names inside the far end of each axis and returns their bounding rectangles.
std::array<QRectF, 2> paintAxisNames(QPainter &painter, const PlotTransform &transform, const QString &xName,
                                     const QString &yName, const Theme &theme);

} // namespace downhill
