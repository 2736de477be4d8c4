#include "ui/plots/basins/basinlegend.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "ui/plots/basins/outcomepainting.h"

#include <QPainter>

#include <algorithm>
#include <ranges>

namespace downhill {
namespace {

constexpr double legendLineHeight = 19;
constexpr double badgeRadius = 7.5;

struct LegendEntry
{
    QString text;
    double fraction = 0;
    int attractorIndex = -1;
    std::optional<OutcomeKind> patternKind;
};

// The first `listedCount` attractors, one entry for the rest, then other outcomes by descending frequency.
std::vector<LegendEntry> buildLegendEntries(const BasinLegend &legend, int listedCount)
{
    const BasinMap &map = legend.map;
    std::vector<LegendEntry> entries;
    double unlistedFraction = 0;
    for (int i = 0; i < map.attractors.size(); ++i) {
        const double fraction = map.attractors[i].cellFraction;
        if (i < listedCount)
            entries.push_back(
                {legend.functionName + " = " + formatAttractorValue(map.attractors[i]), fraction, i});
        else
            unlistedFraction += fraction;
    }
    if (unlistedFraction > 0)
        entries.push_back({Tr::tr("%1 more").arg(formatCount(qint64(map.attractors.size()) - listedCount)),
                           unlistedFraction});
    const auto firstOutcomeIndex = ptrdiff_t(entries.size());
    for (int kind = int(OutcomeKind::Plateau); kind < outcomeKindCount; ++kind) {
        if (const double fraction = map.outcomeFractions[kind]; fraction > 0)
            entries.push_back({outcomeName(OutcomeKind(kind)), fraction, -1, OutcomeKind(kind)});
    }
    std::ranges::stable_sort(entries.begin() + firstOutcomeIndex, entries.end(), std::greater(),
                             &LegendEntry::fraction);
    return entries;
}

void paintEntrySymbol(QPainter &painter, const BasinLegend &legend, const LegendEntry &entry,
                      QPointF leftCenter)
{
    const double halfSize = legend.theme.scaled(badgeRadius);
    const QPointF center = leftCenter + QPointF(halfSize, 0);
    const QRectF rect(center - QPointF(halfSize, halfSize), QSizeF(halfSize, halfSize) * 2);
    if (entry.patternKind)
        return paintOutcomeSwatch(painter, rect.toRect(), *entry.patternKind, legend.theme);
    if (entry.attractorIndex >= 0)
        return legend.paintBadge(painter, center, entry.attractorIndex);
    constexpr int rightAngle = 90 * 16; // in the units of drawPie()
    painter.setPen(Qt::NoPen);
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
        painter.setBrush(computeBasinColor(quadrant + 4, 0.7, legend.theme));
        painter.drawPie(rect, quadrant * rightAngle, rightAngle);
    }
}

void paintStepColorBar(QPainter &painter, const BasinLegend &legend, const QRectF &rect)
{
    const Theme &theme = legend.theme;
    const Interval stepRange = computeShadedStepRange(legend.map.cells);
    if (stepRange.length() == 0)
        return;
    const QString minLabel = formatCount(qint64(stepRange.low));
    const QString maxLabel =
        Tr::tr("%1 step(s)", nullptr, int(stepRange.high)).arg(formatCount(qint64(stepRange.high)));
    painter.setFont(theme.smallFont());
    painter.setPen(theme.muted);
    painter.drawText(rect, Qt::AlignLeft | Qt::AlignVCenter, minLabel);
    painter.drawText(rect, Qt::AlignRight | Qt::AlignVCenter, maxLabel);
    const QFontMetricsF metrics(painter.font());
    const QRectF barRect =
        rect.adjusted(metrics.horizontalAdvance(minLabel) + theme.scaled(6), theme.scaled(5),
                      -metrics.horizontalAdvance(maxLabel) - theme.scaled(6), -theme.scaled(5));
    QLinearGradient gradient(barRect.topLeft(), barRect.topRight());
    for (const double shade : {0.0, 0.65, 1.0})
        gradient.setColorAt(shade, computeBasinColor(legend.hues.front(), shade, theme));
    painter.fillRect(barRect, gradient);
}

} // namespace

QString describeAttractor(const Attractor &attractor, const Bounds2D &region)
{
    const Point point = snapToZero(attractor.point, 1e-6 * std::min(region.x.length(), 100.0));
    return (attractor.isNonIsolated ? Tr::tr("%1 all along a floor through %2") : Tr::tr("%1 at %2"))
        .arg(outcomeName(attractor.kind), formatPoint(point, 3));
}

QString formatAttractorValue(const Attractor &attractor)
{
    // Values below the resolution at which attractors are ranked print as 0.
    return formatNumber(snapToZero(attractor.value, 5e-12), 3);
}

QString formatPercentage(double fraction)
{
    if (fraction < 0.001 || (fraction > 0.999 && fraction < 1 - 1e-9))
        return fraction < 0.001 ? "<0.1%" : ">99.9%";
    const bool isExtreme = fraction < 0.0095 || (fraction >= 0.995 && fraction <= 0.999);
    return QString::number(100 * fraction, 'f', isExtreme ? 1 : 0) + '%';
}

QMarginsF BasinLegend::computeMargins(QSizeF bodySize, bool isPlane, const Theme &theme)
{
    if (isPlane && bodySize.width() > theme.scaled(520) && bodySize.width() > 1.3 * bodySize.height())
        return {0, 0, theme.scaled(200), 0};
    const bool isShortOrWide = bodySize.height() < theme.scaled(170) || bodySize.width() > theme.scaled(800);
    const bool isNarrowAndTall =
        bodySize.width() < theme.scaled(330) && bodySize.height() > theme.scaled(230);
    return {0, 0, 0, theme.scaled(legendLineHeight) * (isShortOrWide ? 1 : isNarrowAndTall ? 3 : 2)};
}

int BasinLegend::paintColumn(QPainter &painter, QRectF rect) const
{
    const double lineHeight = theme.scaled(legendLineHeight + 2);
    const double detailHeight = theme.scaled(15);
    const int attractorCount = int(map.attractors.size());
    const double availableHeight =
        rect.height() - lineHeight * double(1 + buildLegendEntries(*this, 0).size() - (attractorCount > 0));
    const bool showsPositions = attractorCount * (lineHeight + detailHeight) <= availableHeight ||
                                availableHeight > 5 * (lineHeight + detailHeight);
    const double entryHeight = lineHeight + (showsPositions ? detailHeight : 0);
    const int listedCount =
        attractorCount * entryHeight <= availableHeight
            ? attractorCount
            : std::min({attractorCount, 20, std::max(1, int((availableHeight - lineHeight) / entryHeight))});

    for (const LegendEntry &entry : buildLegendEntries(*this, listedCount)) {
        const double indent = theme.scaled(22);
        const QRectF rowRect(rect.left() + indent, rect.top(), rect.width() - indent, lineHeight);
        if (rowRect.bottom() > rect.bottom())
            return listedCount;
        paintEntrySymbol(painter, *this, entry, {rect.left(), rowRect.center().y()});
        painter.setPen(theme.text);
        painter.setFont(theme.unshapedFont(13));
        painter.drawText(rowRect, Qt::AlignLeft | Qt::AlignVCenter, entry.text);
        painter.setFont(theme.unshapedFont(13, QFont::DemiBold));
        painter.drawText(rowRect, Qt::AlignRight | Qt::AlignVCenter, formatPercentage(entry.fraction));
        rect.setTop(rowRect.bottom());
        if (entry.attractorIndex >= 0 && showsPositions) {
            painter.setPen(theme.muted);
            painter.setFont(theme.unshapedFont(11));
            const QString text = describeAttractor(map.attractors[entry.attractorIndex], map.grid.bounds);
            painter.drawText(QPointF(rowRect.left(), rowRect.bottom() + theme.scaled(9)),
                             painter.fontMetrics().elidedText(text, Qt::ElideRight, int(rowRect.width())));
            rect.setTop(rowRect.bottom() + detailHeight);
        }
    }
    if (rect.height() >= lineHeight)
        paintStepColorBar(painter, *this,
                          {rect.left(), rect.top() + theme.scaled(2), rect.width(), lineHeight});
    return listedCount;
}

int BasinLegend::paintRows(QPainter &painter, const QRectF &rect) const
{
    const double lineHeight = theme.scaled(legendLineHeight);
    const QFont font = theme.unshapedFont(rect.width() < theme.scaled(300) ? 11 : 12);
    const QFontMetricsF metrics(font);
    const auto formatLabel = [&](const LegendEntry &entry) {
        const int index = entry.attractorIndex;
        const OutcomeKind kind = index >= 0 ? map.attractors[index].kind : OutcomeKind::Minimum;
        return kind == OutcomeKind::Minimum ? entry.text : outcomeName(kind) + ' ' + entry.text;
    };
    const auto formatSuffix = [](const LegendEntry &entry) {
        return '(' + formatPercentage(entry.fraction) + ')';
    };
    // Flow layout. Returns rectangles only for the entries that fit.
    const auto layOutEntries = [&](const std::vector<LegendEntry> &entries) {
        std::vector<QRectF> entryRects;
        QPointF position = rect.topLeft();
        for (const LegendEntry &entry : entries) {
            const double width =
                theme.scaled(21.5) + metrics.horizontalAdvance(formatLabel(entry) + formatSuffix(entry));
            if (position.x() > rect.left() && position.x() + width > rect.right())
                position = {rect.left(), position.y() + lineHeight};
            if (position.y() + lineHeight > rect.bottom() + 1)
                break;
            entryRects.emplace_back(position, QSizeF(width, lineHeight));
            position.rx() += width + theme.scaled(7);
        }
        return entryRects;
    };
    int listedCount = std::min(int(map.attractors.size()), 12);
    std::vector<LegendEntry> entries = buildLegendEntries(*this, listedCount);
    while (listedCount > 1 && layOutEntries(entries).size() < entries.size())
        entries = buildLegendEntries(*this, --listedCount);

    const std::vector<QRectF> entryRects = layOutEntries(entries);
    for (const auto &[entry, entryRect] : std::views::zip(entries, entryRects)) {
        paintEntrySymbol(painter, *this, entry, {entryRect.left(), entryRect.center().y()});
        const QRectF textRect = entryRect.adjusted(theme.scaled(18.5), 0, 0, 0);
        painter.setFont(font);
        painter.setPen(theme.text);
        painter.drawText(textRect, Qt::AlignLeft | Qt::AlignVCenter, formatLabel(entry));
        painter.setPen(theme.muted);
        painter.drawText(textRect, Qt::AlignRight | Qt::AlignVCenter, formatSuffix(entry));
    }
    const double barWidth = theme.scaled(130);
    const QRectF barRect(rect.right() - barWidth, rect.bottom() - lineHeight, barWidth, lineHeight);
    if (!entryRects.empty() && !entryRects.back().adjusted(0, 1, theme.scaled(12), -1).intersects(barRect))
        paintStepColorBar(painter, *this, barRect);
    return listedCount;
}

void BasinLegend::paintBadge(QPainter &painter, QPointF center, int attractorIndex) const
{
    const double radius = theme.scaled(badgeRadius);
    const int hue = hues[attractorIndex];
    painter.setPen(QPen(blendColors(computeBasinColor(hue, 1, theme), theme.text, 0.45), theme.thinWidth()));
    painter.setBrush(computeBasinColor(hue, theme.isDark() ? 0.35 : 0.6, theme));
    painter.drawEllipse(center, radius, radius);
    painter.setPen(theme.text);
    painter.setFont(theme.unshapedFont(attractorIndex < 9 ? 10 : 9, QFont::DemiBold));
    painter.drawText(QRectF(center, center), Qt::AlignCenter | Qt::TextDontClip,
                     QString::number(attractorIndex + 1));
}

} // namespace downhill
