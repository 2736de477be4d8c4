// Drawing primitives for plots, on screen and in exports. The caller clips the geometry.
#pragma once

#include "ui/theme/theme.h"

#include <QPainter>

#include <span>

namespace downhill {

// Whether `painter` rasterizes, as opposed to writing vector output such as SVG or PDF.
bool isRaster(const QPainter &painter);
// The resolution, in pixels per logical unit, for an image that `painter` will draw.
double getImagePixelRatio(const QPainter &painter);
// Transforms a painter on an image so that `area` fills the image. A device pixel ratio cannot do this,
// because QPainter treats a ratio below 1 as 1.
void mapAreaToImage(QPainter &painter, const QRectF &area);

// `color` must be opaque: raster output draws each segment separately, because stroking a wide 1000-point
// zigzag as one path takes Qt a second.
void strokeSegments(QPainter &painter, std::span<const QLineF> segments, const QColor &color, double width);
void strokeLines(QPainter &painter, std::span<const QPolygonF> lines, const QColor &color, double width);

// `direction` is a unit vector.
void paintArrowHead(QPainter &painter, QPointF tip, QPointF direction, const QColor &color, double size);
void paintArrow(QPainter &painter, const QLineF &line, const QColor &color, double width,
                Qt::PenStyle style = Qt::SolidLine);

void paintCircle(QPainter &painter, QPointF center, double radius, const QPen &pen, const QBrush &fill);
void paintCross(QPainter &painter, QPointF center, double radius, const QPen &pen, bool isDiagonal);

// Marks an iterate where f is undefined. `scale` is 1 in the plot grid.
void paintUndefinedCross(QPainter &painter, QPointF center, const QColor &color, double scale,
                         const Theme &theme);

// Paints a marker of `styleIndex` at each of `centers`.
void paintDots(QPainter &painter, std::span<const QPointF> centers, int styleIndex, double radius,
               const Theme &theme);

// Marks regions where f is undefined. The pattern is continuous across adjacent rectangles.
void paintHatching(QPainter &painter, std::span<const QRectF> rectangles, const Theme &theme);

// A short, possibly multi-line text on a translucent background.
struct TextLabel
{
    QString text;
    QColor color;
    double fontSize = 12; // before theme scaling

    // Paints at distance `gap` from `anchor` along `direction`, clamped to `bounds`.
    void paint(QPainter &painter, QPointF anchor, QPointF direction, double gap, const QRectF &bounds,
               const Theme &theme) const;

    // The steps of paint(), for callers that compare candidate positions.
    QSizeF measureSize(const Theme &theme) const;
    static QRectF computeRect(QSizeF size, QPointF anchor, QPointF direction, double gap,
                              const QRectF &bounds);
    void paintInRect(QPainter &painter, const QRectF &labelRect, const Theme &theme) const;
};

// A rounded background in the style of the Card widget.
void paintCard(QPainter &painter, const QRectF &cardRect, const Theme &theme);

// A card with a title, for exported charts. Returns the content rectangle.
QRectF paintTitledCard(QPainter &painter, const QRectF &cardRect, const QString &title, const Theme &theme);
// Dims and labels a plot that still shows the last valid formula while the edited one is invalid.
void paintOutOfDate(QPainter &painter, const QRectF &area, const Theme &theme);

} // namespace downhill
