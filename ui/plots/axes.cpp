#include "ui/plots/axes.h"

#include "core/base/numberformat.h"
#include "core/numerics/roundnumbers.h"

#include <QPainter>
#include <qcustomplot.h>

#include <cmath>

namespace downhill {
namespace {

// Exposes QCustomPlot's protected tick generation.
class FixedStepTicker : public QCPAxisTicker
{
public:
    QVector<double> computeMultiples(double step, Interval range)
    {
        const QCPRange paddedRange(range.interpolate(-1e-9), range.interpolate(1 + 1e-9));
        QVector<double> ticks = createTickVector(step, paddedRange);
        trimTicks(paddedRange, ticks, false);
        return ticks;
    }
};

double measureTickLabel(const QString &label, const Theme &theme)
{
    return QFontMetricsF(theme.smallFont()).horizontalAdvance(QString(label).remove('^'));
}

double measureMaxLabelWidth(const Ticks &ticks, const Theme &theme)
{
    const auto longest =
        std::ranges::max_element(ticks, {}, [](const Tick &tick) { return tick.label.size(); });
    return longest == ticks.end() ? 0 : measureTickLabel(longest->label, theme);
}

// `alignment` is the fraction of the label's width left of `anchor`, which is at the digits' vertical center.
void paintTickLabel(QPainter &painter, QPointF anchor, double alignment, const QString &label,
                    const Theme &theme)
{
    const QString base = label.section('^', 0, 0);
    const QString exponent = label.section('^', 1);
    const double baseWidth = painter.fontMetrics().horizontalAdvance(base);
    const double exponentWidth =
        exponent.isEmpty() ? 0 : QFontMetricsF(theme.unshapedFont(10)).horizontalAdvance(exponent);
    const QPointF origin = anchor + QPointF(-alignment * (baseWidth + exponentWidth), theme.scaled(4.25));
    painter.drawText(origin, base);
    if (!exponent.isEmpty()) {
        painter.setFont(theme.unshapedFont(10));
        painter.drawText(origin + QPointF(baseWidth, theme.scaled(-4.5)), exponent);
        painter.setFont(theme.smallFont());
    }
}

// A one-pixel antialiased line is sharp only at a pixel center.
double snapToPixelCenter(double coordinate)
{
    return std::floor(coordinate) + 0.5;
}

} // namespace

Ticks computeLinearTicks(Interval range, double pixelLength, Qt::Orientation orientation, const Theme &theme,
                         bool integersOnly)
{
    FixedStepTicker ticker;
    const double maxMagnitude = std::max(std::abs(range.low), std::abs(range.high));
    // The spacing grows with the plot size and with the label width.
    double spacing = std::max(theme.scaled(orientation == Qt::Horizontal ? 36 : 24), pixelLength / 14);
    Ticks ticks;
    for (int attempt = 0; attempt < 4; ++attempt) {
        // Unlike QCustomPlot, omit the step 2.5, which adds a digit to every other label.
        const double step =
            std::max(oneTwoFiveSeries.roundUp(range.length() / std::max(pixelLength / spacing, 2.0)),
                     integersOnly ? 1.0 : 0.0);
        const int digits = std::clamp(2 + int(std::log10(maxMagnitude / step)), 4, 16);
        ticks.clear();
        for (const double position : ticker.computeMultiples(step, range))
            ticks.push_back({position, integersOnly && step >= 1000 && maxMagnitude < 1e7
                                           ? formatCount(qint64(position))
                                           : formatNumber(position, digits)});
        spacing = measureMaxLabelWidth(ticks, theme) + theme.scaled(14);
        if (orientation == Qt::Vertical || spacing <= step / range.length() * pixelLength)
            break;
    }
    return ticks;
}

Ticks computeLogTicks(Interval exponents, double pixelLength, Qt::Orientation orientation, const Theme &theme)
{
    const double pixelsPerDecade =
        pixelLength / exponents.length() * (orientation == Qt::Horizontal ? 0.55 : 1);
    Ticks ticks;
    if (pixelsPerDecade > theme.scaled(80)) {
        for (int decade = int(std::floor(exponents.low)); decade <= exponents.high + 1e-9; ++decade) {
            for (const double mantissa : oneTwoFiveSeries.mantissas) {
                if (const double position = decade + std::log10(mantissa);
                    position > exponents.low - 1e-9 && position < exponents.high + 1e-9)
                    ticks.push_back({position, formatNumber(std::pow(10, position))});
            }
        }
        return ticks;
    }
    ticks = computeLinearTicks(exponents, pixelsPerDecade * exponents.length(), Qt::Vertical, theme, true);
    const bool isDecimal =
        std::ranges::all_of(ticks, [](const Tick &tick) { return std::abs(tick.position) <= 3; });
    for (Tick &tick : ticks)
        tick.label = isDecimal || tick.position == 0 || tick.position == 1
                         ? formatNumber(std::pow(10, tick.position))
                         : "10^" + tick.label;
    return ticks;
}

QRectF computePlotArea(const QRectF &bounds, const Ticks &yTicks, const Theme &theme)
{
    // The margin is quantized, so that the plot does not jitter as labels change.
    const double marginStep = theme.scaled(14);
    const bool isNarrow = bounds.width() < theme.scaled(narrowCardWidth);
    const double baseMargin = theme.scaled(isNarrow ? 24 : 35); // fits the label "−5" or "−2.5"
    const double excess = std::max(0.0, measureMaxLabelWidth(yTicks, theme) + theme.scaled(8) - baseMargin);
    const double margin = baseMargin + marginStep * std::ceil(excess / marginStep);
    const QRect area =
        bounds.adjusted(std::min(margin, bounds.width() / 2), 0, 0, -theme.scaled(22)).toRect();
    return {area.topLeft(), area.size().expandedTo({8, 8})};
}

Axes layOutAxes(const QRectF &bounds, const Bounds2D &region, bool equalAxes, const Theme &theme)
{
    // Two passes, because labels, margin and (with equal axes) region depend on each other cyclically.
    Axes axes;
    for (int pass = 0; pass < 2; ++pass) {
        const QRectF area = computePlotArea(bounds, axes.y, theme);
        if (area == axes.transform.area)
            break;
        axes.transform = {area, equalAxes ? expandToEqualAxes(region, area.size()) : region};
        axes.y = computeLinearTicks(axes.transform.region.y, area.height(), Qt::Vertical, theme);
    }
    axes.x = computeLinearTicks(axes.transform.region.x, axes.transform.area.width(), Qt::Horizontal, theme);
    return axes;
}

void paintGridLines(QPainter &painter, const Axes &axes, const Theme &theme)
{
    const QRectF &area = axes.transform.area;
    const auto makePen = [&](const Tick &tick) {
        return QPen(tick.label == "0" ? blendColors(theme.track, theme.muted, 0.3)
                                      : blendColors(theme.track, theme.card, 0.4),
                    1);
    };
    for (const Tick &tick : axes.x) {
        const double x = snapToPixelCenter(axes.transform.mapToPixel({tick.position, 0}).x());
        painter.setPen(makePen(tick));
        painter.drawLine(QLineF(x, area.top() + 0.5, x, area.bottom() - 0.5));
    }
    for (const Tick &tick : axes.y) {
        const double y = snapToPixelCenter(axes.transform.mapToPixel({0, tick.position}).y());
        painter.setPen(makePen(tick));
        painter.drawLine(QLineF(area.left() + 0.5, y, area.right() - 0.5, y));
    }
}

void paintAxes(QPainter &painter, const Axes &axes, const Theme &theme)
{
    const QRectF &area = axes.transform.area;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme.border, 1));
    painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5));

    const double tickLength = theme.scaled(3);
    painter.setPen(QPen(theme.muted, 1, Qt::SolidLine, Qt::FlatCap));
    painter.setFont(theme.smallFont());
    for (const Tick &tick : axes.x) {
        const double x = snapToPixelCenter(axes.transform.mapToPixel({tick.position, 0}).x());
        // A label that overhangs the right edge is shifted left to stay on the card.
        const double overhang = x + measureTickLabel(tick.label, theme) / 2 - area.right() -
                                theme.scaled(isCompactArea(area, theme) ? 5 : 9);
        painter.drawLine(QLineF(x, area.bottom() + 1, x, area.bottom() + 1 + tickLength));
        if (overhang < theme.scaled(8))
            paintTickLabel(painter, {x - std::max(0.0, overhang), area.bottom() + theme.scaled(13)}, 0.5,
                           tick.label, theme);
    }
    for (const Tick &tick : axes.y) {
        const double y = snapToPixelCenter(axes.transform.mapToPixel({0, tick.position}).y());
        painter.drawLine(QLineF(area.left() - 1 - tickLength, y, area.left() - 1, y));
        paintTickLabel(painter, {area.left() - theme.scaled(7), y}, 1, tick.label, theme);
    }
}

std::array<QRectF, 2> paintAxisNames(QPainter &painter, const PlotTransform &transform, const QString &xName,
                                     const QString &yName, const Theme &theme)
{
    const QRectF innerRect =
        transform.area.adjusted(theme.scaled(7), theme.scaled(1), theme.scaled(-7), theme.scaled(-1));
    painter.setPen(theme.muted);
    painter.setFont(theme.mathFont(16, true));
    QRectF xRect;
    QRectF yRect;
    painter.drawText(innerRect, Qt::AlignRight | Qt::AlignBottom | Qt::TextDontClip, xName, &xRect);
    painter.drawText(innerRect, Qt::AlignLeft | Qt::AlignTop | Qt::TextDontClip, yName, &yRect);
    return {xRect, yRect};
}

} // namespace downhill
