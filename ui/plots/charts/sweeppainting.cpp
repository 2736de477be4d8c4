#include "ui/plots/charts/sweeppainting.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "ui/plots/basins/outcomepainting.h"
#include "ui/plots/primitives.h"

#include <cmath>
#include <ranges>

namespace downhill {
namespace {

constexpr int goodRateHue = 3; // green

// Uses linear ticks if the range is less than a decade.
Ticks computeRateTicks(Interval rateRange, double pixelLength, const Theme &theme)
{
    const Interval logRange{std::log10(rateRange.low), std::log10(rateRange.high)};
    if (logRange.length() >= 1)
        return computeLogTicks(logRange, pixelLength, Qt::Horizontal, theme);
    Ticks ticks = computeLinearTicks(rateRange, pixelLength * 0.55, Qt::Horizontal, theme);
    for (Tick &tick : ticks)
        tick.position = std::log10(tick.position);
    return ticks;
}

double mapRateToX(const PlotTransform &transform, double rate)
{
    return transform.mapToPixelClamped({std::log10(rate), 0}).x();
}

std::pair<QString, QColor> getBandStyle(const RateBand &band, const Theme &theme)
{
    const auto computeTint = [&](int hue) {
        return blendColors(theme.card, computeBasinColor(hue, theme.isDark() ? 0.2 : 0.6, theme), 0.5);
    };
    switch (band.kind) {
    case RateBand::Kind::Slow:
        return {Tr::tr("Slow"), blendColors(theme.card, computeTint(0), 0.55)};
    case RateBand::Kind::Good:
        return {Tr::tr("Good"), computeTint(goodRateHue)};
    case RateBand::Kind::Oscillating:
        return {Tr::tr("Oscillating"), computeTint(1)};
    case RateBand::Kind::Diverging:
        return {Tr::tr("Diverging"), computeTint(2)};
    default:
        return {outcomeName(band.outcome), theme.track};
    }
}

} // namespace

Axes layOutRateAxes(const QRectF &bounds, Interval rateRange, Interval yRange, bool isLogY,
                    const Theme &theme)
{
    // A logarithmic range spans few decades here, so it gets denser ticks than usual.
    const double height = bounds.height() - theme.scaled(22);
    const Ticks yTicks = isLogY ? computeLogTicks(yRange, 1.4 * height, Qt::Vertical, theme)
                                : computeLinearTicks(yRange, height, Qt::Vertical, theme);
    const QRectF area = computePlotArea(bounds, yTicks, theme);
    const Bounds2D region{{std::log10(rateRange.low), std::log10(rateRange.high)}, yRange};
    return {{area, region}, computeRateTicks(rateRange, area.width(), theme), yTicks};
}

double computeLogSteps(int stepCount)
{
    return std::log10(std::max(stepCount, 1));
}

Interval computeLogStepsRange(const RateAnalysis &analysis, int stepLimit)
{
    const double top = computeLogSteps(std::max(stepLimit, 10));
    const int minStepCount =
        analysis.sweep.bestRate ? analysis.findNearestEntry(*analysis.bestRate).stepCount : stepLimit;
    const double bottom = std::floor(std::min(computeLogSteps(minStepCount), top - 1));
    return {bottom - 0.1 * (top - bottom), top + 0.14 * (top - bottom)};
}

void paintRateBands(QPainter &painter, const PlotTransform &transform, const RateAnalysis &analysis,
                    const Theme &theme)
{
    // Each name labels the widest band of its kind. Where labels overlap, the wider band has priority.
    std::vector<std::pair<QRectF, QString>> bandLabels;
    for (const RateBand &band : analysis.bands) {
        const auto [name, color] = getBandStyle(band, theme);
        const double left = std::round(mapRateToX(transform, band.rates.low));
        const double right = std::round(mapRateToX(transform, band.rates.high));
        const QRectF bandRect(QPointF(left, transform.area.top()), QPointF(right, transform.area.bottom()));
        painter.fillRect(bandRect, color);
        if (band.kind == RateBand::Kind::Diverging && bandRect.width() > 0)
            paintHatching(painter, {&bandRect, 1}, theme);
        bandLabels.emplace_back(bandRect, name);
    }
    std::ranges::stable_sort(bandLabels, {}, [](const auto &label) { return -label.first.width(); });
    painter.setFont(theme.unshapedFont(12, QFont::DemiBold));
    painter.setPen(theme.muted);
    std::map<QString, QRectF> labelRects;
    for (const auto &[bandRect, name] : bandLabels) {
        QRectF labelRect(0, 0, painter.fontMetrics().horizontalAdvance(name) + theme.scaled(6),
                         theme.scaled(16));
        labelRect.moveCenter({bandRect.center().x(), bandRect.top() - theme.scaled(9)});
        labelRect.moveRight(std::min(labelRect.right(), transform.area.right() + theme.scaled(8)));
        const auto overlaps = [&](const auto &other) { return other.second.intersects(labelRect); };
        if (bandRect.width() >= 3 && std::ranges::none_of(labelRects, overlaps) &&
            labelRects.emplace(name, labelRect).second)
            painter.drawText(labelRect, Qt::AlignCenter, name);
    }
}

void paintStepsCurve(QPainter &painter, const PlotTransform &transform, const RateAnalysis &analysis,
                     const Theme &theme)
{
    std::vector<QPolygonF> lines(1);
    for (const Sweep::Entry &entry : analysis.sweep.entries) {
        const PlotPoint point{std::log10(entry.rate), computeLogSteps(entry.stepCount)};
        if (entry.isSuccessful && transform.contains(point))
            lines.back() << transform.mapToPixel(point);
        else if (!lines.back().isEmpty())
            lines.emplace_back();
    }
    painter.setBrush(Qt::NoBrush);
    strokeLines(painter, lines, theme.curve, theme.curveWidth());
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.curve);
    for (const QPolygonF &line : lines) {
        if (line.size() == 1)
            painter.drawEllipse(line.first(), theme.curveWidth() * 0.8, theme.curveWidth() * 0.8);
    }
}

void paintAnnotatedAxes(QPainter &painter, Axes axes, const RateAnalysis &analysis, const Theme &theme)
{
    const PlotTransform &transform = axes.transform;
    const QRectF &area = transform.area;
    const QFont font = theme.unshapedFont(12, QFont::DemiBold);
    const QFontMetricsF metrics(font);
    const double labelTop = area.bottom() + theme.scaled(5);
    std::vector<std::pair<QRectF, QString>> labels;
    const auto markRate = [&](std::optional<double> rate, const QString &labelFormat) {
        if (!rate || !transform.region.x.contains(std::log10(*rate)))
            return;
        const double x = std::floor(mapRateToX(transform, *rate)) + 0.5;
        painter.setPen(QPen(theme.text, theme.thinWidth(), Qt::DashLine));
        painter.drawLine(QLineF(x, area.top(), x, labelTop));
        const QString text = labelFormat.arg(formatNumber(*rate, 3));
        const double width = metrics.horizontalAdvance(text) + theme.scaled(10);
        labels.emplace_back(QRectF(x - width / 2, labelTop, width, theme.scaled(16)), text);
    };
    markRate(analysis.bestRate, analysis.sweep.bestRate ? Tr::tr("Best %1") : Tr::tr("Gets furthest %1"));
    markRate(analysis.stabilityLimit, Tr::tr("Limit %1"));

    // Separate overlapping labels, keep them within the card, and remove the ticks that they cover.
    const double overlap =
        labels.size() == 2 ? std::max(0.0, labels[0].first.right() - labels[1].first.left()) : 0;
    double maxRight = area.right() + theme.scaled(12);
    double minRight = area.left() - theme.scaled(24); // leaves space for this label and those to its left
    for (const auto &label : labels)
        minRight += label.first.width();
    for (auto &[labelRect, text] : labels | std::views::reverse) {
        labelRect.translate(&labelRect == &labels[0].first ? -overlap / 2 : overlap / 2, 0);
        labelRect.moveRight(std::clamp(labelRect.right(), std::min(minRight, maxRight), maxRight));
        minRight -= labelRect.width();
        maxRight = labelRect.left();
        std::erase_if(axes.x, [&](const Tick &tick) {
            return std::abs(transform.mapToPixel({tick.position, 0}).x() - labelRect.center().x()) <
                   (labelRect.width() + metrics.horizontalAdvance(tick.label)) / 2;
        });
        painter.setFont(font);
        painter.setPen(theme.text);
        painter.drawText(labelRect, Qt::AlignCenter, text);
    }
    paintAxes(painter, axes, theme);
}

void paintBifurcationDiagram(QPainter &painter, const PlotTransform &transform,
                             const BifurcationDiagram &diagram, const Theme &theme)
{
    // Opacity increases with the visit frequency, which shows the density of a chaotic orbit.
    const double pixelRatio = getImagePixelRatio(painter);
    QImage image((transform.area.size() * pixelRatio).toSize(), QImage::Format_ARGB32_Premultiplied);
    image.fill(0);
    const int thickness = qRound(theme.scaled(1.6) * pixelRatio);
    const QRgb textRgb = theme.text.rgb() & RGB_MASK;
    std::vector<double> density(image.height());
    for (int x = 0; x < image.width(); ++x) {
        const std::vector<double> &iterates = diagram.iterates[x * diagram.rates.size() / image.width()];
        std::ranges::fill(density, 0);
        for (const double iterate : iterates) {
            if (!transform.region.y.contains(iterate))
                continue;
            const double offset = transform.mapToPixel({0, iterate}).y() - transform.area.top();
            const int top = qRound(offset * pixelRatio - thickness / 2.0);
            for (int y = std::max(top, 0); y < std::min(top + thickness, image.height()); ++y)
                density[y] += 1.0 / double(iterates.size());
        }
        for (int y = 0; y < image.height(); ++y) {
            if (density[y] > 0) {
                const auto alpha = unsigned(255 * std::min(1.0, 2.4 * std::sqrt(density[y])));
                reinterpret_cast<QRgb *>(image.scanLine(y))[x] = qPremultiply(textRgb | alpha << 24);
            }
        }
    }
    painter.drawImage(transform.area, image);
}

void paintMomentumMap(QPainter &painter, const PlotTransform &transform, const MomentumMap &map,
                      const Theme &theme)
{
    const double pixelRatio = getImagePixelRatio(painter);
    const int columnCount = int(map.rates.size());
    const QRectF &area = transform.area;
    const QSize size = (area.size() * pixelRatio).toSize();
    const QImage image =
        renderOutcomeImage(map.cells, columnCount, {&goodRateHue, 1}, size, pixelRatio, theme);
    painter.drawImage(area, image);

    std::array<int, outcomeKindCount> outcomeCounts{};
    for (const BasinCell &cell : map.cells)
        outcomeCounts[cell.outcome] += cell.attractorIndex < 0;
    painter.setFont(theme.smallFont());
    QRectF swatchRect(area.left(), area.top() - theme.px(15), theme.px(12), theme.px(12));
    const auto drawLegendLabel = [&](const QString &text) {
        painter.setPen(theme.muted);
        painter.drawText(swatchRect.bottomRight() + QPointF(theme.scaled(4), -theme.scaled(1.5)), text);
        swatchRect.translate(painter.fontMetrics().horizontalAdvance(text) + theme.px(24), 0);
    };
    if (const std::optional<size_t> best = map.bestCellIndex) {
        painter.fillRect(swatchRect, computeBasinColor(goodRateHue, 0, theme));
        swatchRect.translate(swatchRect.width(), 0);
        painter.fillRect(swatchRect, computeBasinColor(goodRateHue, 1, theme));
        const int maxStepCount = int(computeShadedStepRange(map.cells).high);
        drawLegendLabel(Tr::tr("%1 to %2 step(s)", nullptr, maxStepCount)
                            .arg(formatCount(map.cells[*best].stepCount), formatCount(maxStepCount)));
        const PlotPoint point{std::log10(map.rates[*best % columnCount]), map.betas[*best / columnCount]};
        const QPen pen(theme.text, theme.scaled(1.4));
        paintCross(painter, transform.mapToPixelClamped(point), theme.scaled(5), pen, false);
    }
    while (std::ranges::max(outcomeCounts) > 0) { // the other outcomes, by descending frequency
        const auto maxCount = std::ranges::max_element(outcomeCounts);
        const auto kind = OutcomeKind(maxCount - outcomeCounts.begin());
        if (swatchRect.right() + painter.fontMetrics().horizontalAdvance(outcomeName(kind)) > area.right())
            break;
        paintOutcomeSwatch(painter, swatchRect, kind, theme);
        drawLegendLabel(outcomeName(kind));
        *maxCount = 0;
    }
}

} // namespace downhill
