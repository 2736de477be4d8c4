#include "ui/plots/levellabels.h"

#include "core/base/numberformat.h"
#include "ui/plots/axes.h"

#include <QPainter>

namespace downhill {
namespace {

constexpr double levelFontSize = 10;
constexpr size_t maxUnlabeledPointCount = 60; // a label would cover much of such a short line

// Whether f is defined within `radius` of `pixel`, with at most one other contour on each side of `level`.
bool hasLabelClearance(const QRectF &area, const Contours &contours, int level, QPointF pixel, double radius)
{
    const ValueGrid &grid = contours.grid;
    const std::array<QPointF, 4> offsets{{{1.5, 0}, {-1.5, 0}, {0, 1}, {0, -1}}};
    return std::ranges::all_of(offsets, [&](QPointF offset) {
        const QPointF probe = pixel + offset * radius;
        const int column = computeCellIndex((probe.x() - area.left()) / area.width(), grid.columnCount);
        const int row = computeCellIndex((area.bottom() - probe.y()) / area.height(), grid.rowCount);
        const int band = contours.bands[size_t(row) * grid.columnCount + column];
        return band >= level - 1 && band <= level + 2;
    });
}

// For each level, the point on its lines nearest to a ray from the plot's center.
std::vector<std::optional<QPointF>> findLevelAnchors(const PlotTransform &transform, const Contours &contours,
                                                     const Theme &theme)
{
    const QRectF &area = transform.area;
    const QRectF innerRect =
        area.adjusted(theme.scaled(30), theme.scaled(14), theme.scaled(-30), theme.scaled(-24));
    const QLineF ray(area.center(), area.bottomRight() - QPointF(area.width() * 0.1, 0));
    const QPointF rayDirection = ray.p2() - ray.p1();
    const auto measureRayDistance = [&](QPointF pixel) {
        const double fraction = QPointF::dotProduct(pixel - ray.p1(), rayDirection) /
                                QPointF::dotProduct(rayDirection, rayDirection);
        return (pixel - ray.pointAt(std::max(0.0, fraction))).manhattanLength();
    };
    std::vector<std::optional<QPointF>> anchors(contours.levels.size());
    for (const ContourLine &line : contours.lines) {
        std::optional<QPointF> &anchor = anchors[line.levelIndex];
        for (size_t i = 0; line.points.size() > maxUnlabeledPointCount && i < line.points.size(); i += 2) {
            const QPointF pixel = transform.mapToPixel(line.points[i]);
            if (innerRect.contains(pixel) &&
                (!anchor || measureRayDistance(pixel) < measureRayDistance(*anchor)) &&
                hasLabelClearance(area, contours, line.levelIndex, pixel, theme.scaled(7)))
                anchor = pixel;
        }
    }
    return anchors;
}

} // namespace

std::vector<LevelLabel> placeLevelLabels(const PlotTransform &transform, const Contours &contours,
                                         const Theme &theme)
{
    if (isCompactArea(transform.area, theme))
        return {};
    const int levelCount = int(contours.levels.size());
    const std::vector<std::optional<QPointF>> anchors = findLevelAnchors(transform, contours, theme);
    const QFontMetricsF metrics(theme.unshapedFont(levelFontSize));
    std::vector<LevelLabel> labels;
    for (int level = levelCount > 4; level < levelCount; level += 1 + levelCount / 8) {
        if (!anchors[level])
            continue;
        const double value = contours.levels[level];
        const double levelSpacing =
            levelCount > 1 ? std::abs(value - contours.levels[level > 0 ? level - 1 : 1]) : 1;
        const QString text = formatNumber(value, computeSignificantDigits(value, levelSpacing / 10, 3));
        QRectF labelRect(0, 0, metrics.horizontalAdvance(text) + theme.scaled(4), theme.scaled(11));
        labelRect.moveCenter(*anchors[level]);
        const auto isNear = [&](const LevelLabel &other) {
            return other.labelRect.adjusted(-12, -8, 12, 8).intersects(labelRect);
        };
        if (transform.area.contains(labelRect) && std::ranges::none_of(labels, isNear))
            labels.push_back({labelRect, text, theme.sampleColormap((level + 0.5) / levelCount)});
    }
    return labels;
}

void LevelLabel::paint(QPainter &painter, const Theme &theme) const
{
    painter.setFont(theme.unshapedFont(levelFontSize));
    painter.setPen(Qt::NoPen);
    painter.setBrush(background);
    painter.drawRoundedRect(labelRect, theme.scaled(3), theme.scaled(3));
    painter.setPen(theme.muted);
    painter.drawText(labelRect, Qt::AlignCenter | Qt::TextDontClip, text);
}

} // namespace downhill
