#include "ui/plots/plottransform.h"

#include "core/numerics/roundnumbers.h"
#include "core/sampling/autoscale.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

PlotPoint clampMagnitude(PlotPoint point)
{
    constexpr double maxMagnitude = 1e305; // differences must not overflow
    return {std::clamp(point.x, -maxMagnitude, maxMagnitude),
            std::clamp(point.y, -maxMagnitude, maxMagnitude)};
}

// Clips segment `a`–`b` to `range` along `axis`; returns false if it lies outside. Intersections are
// interpolated from the nearer endpoint to avoid cancellation.
bool clipToRange(Interval range, double PlotPoint::*axis, double PlotPoint::*otherAxis, PlotPoint &a,
                 PlotPoint &b)
{
    if (std::max(a.*axis, b.*axis) < range.low || std::min(a.*axis, b.*axis) > range.high)
        return false;
    const auto clipEndpoint = [axis, otherAxis, range, a, b](PlotPoint &end) {
        const double edge = std::clamp(end.*axis, range.low, range.high);
        if (edge == end.*axis)
            return;
        const bool isANearer = std::abs(a.*axis - edge) < std::abs(b.*axis - edge);
        const PlotPoint near = isANearer ? a : b;
        const PlotPoint far = isANearer ? b : a;
        end.*otherAxis = near.*otherAxis +
                         (edge - near.*axis) / (far.*axis - near.*axis) * (far.*otherAxis - near.*otherAxis);
        end.*axis = edge;
    };
    clipEndpoint(a);
    clipEndpoint(b);
    return true;
}

// Opening-window simplification: drops vertices while all those dropped are within `tolerance` of one chord.
QPolygonF simplifyPolyline(const QPolygonF &line)
{
    constexpr double tolerance = 0.1; // pixels
    constexpr int maxWindowSize = 16; // keeps the cost linear
    QPolygonF kept{line.first()};
    qsizetype anchor = 0;
    for (qsizetype next = 2; next < line.size(); ++next) {
        const QPointF chord = line[next] - line[anchor];
        const double squaredLength = QPointF::dotProduct(chord, chord);
        const auto exceedsTolerance = [&](QPointF vertex) {
            const QPointF offset = vertex - line[anchor];
            const double fraction =
                squaredLength > 0 ? std::clamp(QPointF::dotProduct(offset, chord) / squaredLength, 0.0, 1.0)
                                  : 0;
            const QPointF deviation = offset - fraction * chord;
            return QPointF::dotProduct(deviation, deviation) > tolerance * tolerance;
        };
        if (next - anchor > maxWindowSize || std::any_of(&line[anchor + 1], &line[next], exceedsTolerance)) {
            anchor = next - 1;
            kept << line[anchor];
        }
    }
    return kept << line.last();
}

// Rounds to a multiple of the largest power of ten that does not exceed `precision`. The result prints
// exactly because `power` is an integer, whereas floorToPowerOfTen() can return an inexact 0.1.
double roundToPrecision(double value, double precision)
{
    const int decimals = -int(std::floor(std::log10(precision)));
    const double power = std::pow(10.0, std::abs(decimals));
    return decimals > 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

} // namespace

PlotPoint PlotTransform::mapFromPixel(QPointF pixel) const
{
    return {region.x.interpolate((pixel.x() - area.left()) / area.width()),
            region.y.interpolate((area.bottom() - pixel.y()) / area.height())};
}

PlotPoint PlotTransform::mapFromPixelRounded(QPointF pixel) const
{
    const auto roundCoordinate = [](double value, Interval range, double pixelLength) {
        const double precision = 1.5 * range.length() / pixelLength;
        return roundToPrecision(std::clamp(value, range.low + precision / 2, range.high - precision / 2),
                                precision);
    };
    const PlotPoint exact = mapFromPixel(pixel);
    return {roundCoordinate(exact.x, region.x, area.width()),
            roundCoordinate(exact.y, region.y, area.height())};
}

QPointF PlotTransform::mapToPixelClamped(PlotPoint point) const
{
    return mapToPixel(
        {std::clamp(point.x, region.x.low, region.x.high), std::clamp(point.y, region.y.low, region.y.high)});
}

PlotPoint PlotTransform::stepToGrid(PlotPoint point, QPointF direction, bool isFineStep) const
{
    const auto stepCoordinate = [isFineStep](double value, double sign, Interval range, double pixelLength) {
        if (sign == 0)
            return value;
        const double step = floorToPowerOfTen(range.length() / pixelLength * (isFineStep ? 2.5 : 25));
        const double next = std::clamp(value + sign * step, range.low + step / 2, range.high - step / 2);
        return roundToPrecision(next, 1.5 * step);
    };
    return {stepCoordinate(point.x, direction.x(), region.x, area.width()),
            stepCoordinate(point.y, -direction.y(), region.y, area.height())};
}

QPointF PlotTransform::mapDirection(PlotPoint delta) const
{
    delta = clampMagnitude(delta);
    const double maxComponent = std::max(std::abs(delta.x), std::abs(delta.y));
    const QPointF screenDelta(delta.x / maxComponent / region.x.length() * area.width(),
                              -delta.y / maxComponent / region.y.length() * area.height());
    const double length = std::hypot(screenDelta.x(), screenDelta.y());
    return std::isnormal(length) ? QPointF(screenDelta.x() / length, screenDelta.y() / length) : QPointF();
}

std::optional<QLineF> PlotTransform::clip(PlotPoint from, PlotPoint to) const
{
    if (contains(from) && contains(to))
        return QLineF(mapToPixel(from), mapToPixel(to));
    from = clampMagnitude(from);
    to = clampMagnitude(to);
    if (std::isnan(from.x + from.y + to.x + to.y) ||
        !clipToRange(region.x, &PlotPoint::x, &PlotPoint::y, from, to) ||
        !clipToRange(region.y, &PlotPoint::y, &PlotPoint::x, from, to))
        return std::nullopt;
    return QLineF(mapToPixelClamped(from), mapToPixelClamped(to));
}

std::vector<QPolygonF> PlotTransform::clip(std::span<const PlotPoint> line) const
{
    std::vector<QPolygonF> parts;
    for (size_t i = 1; i < line.size(); ++i) {
        const std::optional<QLineF> segment = clip(line[i - 1], line[i]);
        if (!segment)
            continue;
        if (parts.empty() || !contains(line[i - 1]) || parts.back().last() != segment->p1())
            parts.push_back({segment->p1()});
        parts.back() << segment->p2();
    }
    std::ranges::transform(parts, parts.begin(), simplifyPolyline);
    return parts;
}

Bounds2D PlotTransform::panViewport(const Bounds2D &viewport, QPointF pixelOffset) const
{
    const auto shiftRange = [](Interval range, double amount) {
        return clampToDrawableRange({range.low + amount, range.high + amount});
    };
    return {shiftRange(viewport.x, -pixelOffset.x() / area.width() * region.x.length()),
            shiftRange(viewport.y, pixelOffset.y() / area.height() * region.y.length())};
}

Bounds2D PlotTransform::zoomViewport(const Bounds2D &viewport, QPointF anchor, double xFactor,
                                     double yFactor) const
{
    const auto scaleRange = [](Interval range, double center, double factor) {
        return Interval{center + (range.low - center) / factor, center + (range.high - center) / factor};
    };
    const PlotPoint pivot = mapFromPixel(anchor);
    const Bounds2D next{scaleRange(viewport.x, pivot.x, xFactor), scaleRange(viewport.y, pivot.y, yFactor)};
    const auto isRepresentable = [](Interval range, double factor) {
        return factor > 1 ? clampToDrawableRange(range) == range : range.length() < 1e300;
    };
    return isRepresentable(next.x, xFactor) && isRepresentable(next.y, yFactor) ? next : viewport;
}

int computeSignificantDigits(double value, double difference, int minDigits)
{
    const double digits = 1 + std::ceil(std::log10(std::abs(value) / difference));
    return digits > minDigits ? int(std::min(digits, 16.0)) : minDigits;
}

Bounds2D expandToEqualAxes(const Bounds2D &region, QSizeF size)
{
    const double unitsPerPixel =
        std::max(region.x.length() / size.width(), region.y.length() / size.height());
    const auto expandRange = [&](Interval range, double pixelLength) {
        const double extra = std::max(0.0, unitsPerPixel * pixelLength - range.length()) / 2;
        return Interval{range.low - extra, range.high + extra};
    };
    return {expandRange(region.x, size.width()), expandRange(region.y, size.height())};
}

} // namespace downhill
