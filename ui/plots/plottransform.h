// The transform between data and pixel coordinates. Clipping is done here, in data coordinates, because
// QPainter misdraws lines with distant endpoints and SVG output ignores its clip region.
#pragma once

#include "core/sampling/sliceevaluator.h"

#include <QLineF>
#include <QPolygonF>
#include <QRectF>

#include <algorithm>
#include <optional>

namespace downhill {

struct PlotTransform
{
    QRectF area;     // in pixels
    Bounds2D region; // in data coordinates

    QPointF mapToPixel(PlotPoint point) const
    {
        return {area.left() + (point.x - region.x.low) / region.x.length() * area.width(),
                area.bottom() - (point.y - region.y.low) / region.y.length() * area.height()};
    }
    PlotPoint mapFromPixel(QPointF pixel) const;
    PlotPoint mapFromPixelRounded(QPointF pixel) const; // clamped to `region`, rounded to pixel precision
    bool contains(PlotPoint point) const { return region.x.contains(point.x) && region.y.contains(point.y); }
    QPointF mapToPixelClamped(PlotPoint point) const;

    // Moves `point` by a power of ten in the screen `direction`, rounds to that step and clamps to `region`.
    PlotPoint stepToGrid(PlotPoint point, QPointF direction, bool isFineStep) const;

    // The unit screen vector along `delta`; null if `delta` is zero.
    QPointF mapDirection(PlotPoint delta) const;

    // The visible part of a segment. The endpoints may be arbitrarily distant or infinite.
    std::optional<QLineF> clip(PlotPoint from, PlotPoint to) const;

    // The visible parts of a polyline, simplified with a tolerance of 0.1 pixel.
    std::vector<QPolygonF> clip(std::span<const PlotPoint> line) const;

    // Both keep the viewport within the range and precision of double.
    Bounds2D panViewport(const Bounds2D &viewport, QPointF pixelOffset) const;
    Bounds2D zoomViewport(const Bounds2D &viewport, QPointF anchor, double xFactor, double yFactor) const;

    bool operator==(const PlotTransform &) const = default;
};

// A transform for clipping to `area`: its data coordinates are pixels with y negated.
inline PlotTransform makePixelTransform(const QRectF &area)
{
    return {area, {{area.left(), area.right()}, {-area.bottom(), -area.top()}}};
}

// Expands `region` about its center so that both axes have the same scale.
Bounds2D expandToEqualAxes(const Bounds2D &region, QSizeF size);

// The index of the cell that contains `fraction`, of `cellCount` equal cells over [0, 1].
inline int computeCellIndex(double fraction, int cellCount)
{
    return std::clamp(int(fraction * cellCount), 0, cellCount - 1);
}

// The significant digits, at least `minDigits`, needed to resolve `difference` in `value`.
int computeSignificantDigits(double value, double difference, int minDigits);

// Projects `point` onto `slice`. For a one-dimensional slice, y is `value`.
inline PlotPoint projectToPlot(const Slice &slice, PointView point, double value)
{
    return {point[slice.xIndex], slice.isPlane() ? point[slice.yIndex] : value};
}

} // namespace downhill
