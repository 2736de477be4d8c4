#include "ui/plots/labelplacer.h"

#include "ui/plots/plottransform.h"

#include <algorithm>

namespace downhill {

void LabelPlacer::addLabel(const TextLabel &label, QPointF anchor, QPointF direction, double gap)
{
    m_labels.insert(m_labels.begin() + m_priorityCount, {label, anchor, direction, gap});
}

void LabelPlacer::addNote(const TextLabel &label, QPointF anchor, int yDirection)
{
    m_notes.push_back({label, anchor, QPointF(0, yDirection), 0});
}

void LabelPlacer::addHardObstacle(QPointF center, double radius)
{
    // Smaller than the bounding square, so that a label fits diagonally.
    const QPointF corner = QPointF(radius, radius) * 0.8;
    m_hardObstacles.emplace_back(center - corner, center + corner);
}

void LabelPlacer::addSoftObstacle(const QRectF &rect)
{
    m_softObstacles.emplace_back(rect.topLeft(), rect.bottomRight());
    m_softObstacles.emplace_back(rect.bottomLeft(), rect.topRight());
}

void LabelPlacer::addSoftObstacle(const QPolygonF &line)
{
    for (qsizetype i = 1; i < line.size(); ++i)
        m_softObstacles.emplace_back(line[i - 1], line[i]);
}

bool LabelPlacer::isUnobstructed(const QRectF &labelRect) const
{
    return std::ranges::none_of(m_hardObstacles,
                                [&](const QRectF &other) { return other.intersects(labelRect); });
}

double LabelPlacer::computeOverlap(const QRectF &labelRect) const
{
    const PlotTransform transform = makePixelTransform(labelRect.adjusted(-2, -2, 2, 2));
    double length = 0;
    for (const QLineF &line : m_softObstacles) {
        if (std::max(line.x1(), line.x2()) < transform.area.left() ||
            std::min(line.x1(), line.x2()) > transform.area.right())
            continue; // trivial rejection, cheaper than clipping
        if (const auto clipped = transform.clip({line.x1(), -line.y1()}, {line.x2(), -line.y2()}))
            length += clipped->length();
    }
    return length;
}

std::vector<QRectF> LabelPlacer::findNoteCandidates(const Request &note, const QRectF &bounds,
                                                    const Theme &theme) const
{
    std::vector<QRectF> candidates;
    QRectF labelRect = TextLabel::computeRect(note.label.measureSize(theme), note.anchor, {}, 0, bounds);
    const QPointF requestedCenter = labelRect.center();
    const double maxShift = (bounds.width() - labelRect.width()) / 2 - 2;
    const double centerX = bounds.center().x();
    for (const double x : {requestedCenter.x(), centerX, centerX - maxShift, centerX + maxShift}) {
        labelRect.moveCenter({x, requestedCenter.y()});
        while (!isUnobstructed(labelRect))
            labelRect.translate(note.direction * 2);
        if (bounds.contains(labelRect))
            candidates.push_back(labelRect);
    }
    std::ranges::stable_sort(candidates, {},
                             [&](const QRectF &rect) { return rect.top() * note.direction.y(); });
    return candidates;
}

std::vector<QRectF> LabelPlacer::findLabelCandidates(const Request &request, const QRectF &bounds,
                                                     const Theme &theme) const
{
    std::vector<QRectF> candidates;
    const QSizeF size = request.label.measureSize(theme);
    if (size.width() > bounds.width() - 4) // a truncated number would mislead
        return candidates;
    for (const double degrees : {0, 45, -45, 90, -90, 180, 135, -135}) {
        const QPointF direction = QTransform().rotate(degrees).map(request.direction);
        const QRectF labelRect = TextLabel::computeRect(size, request.anchor, direction, request.gap, bounds);
        if (isUnobstructed(labelRect))
            candidates.push_back(labelRect);
    }
    return candidates;
}

void LabelPlacer::paint(QPainter &painter, const QRectF &bounds, const Theme &theme)
{
    // The overlap, in pixels, that a candidate must save per rank to be preferred.
    const double rankPenalty = theme.scaled(3);
    const auto paintBestCandidate = [&](const TextLabel &label, const std::vector<QRectF> &candidates) {
        std::optional<QRectF> best;
        double minCost = HUGE_VAL;
        for (int rank = 0; rank < candidates.size() && rank * rankPenalty < minCost; ++rank) {
            if (const double cost = rank * rankPenalty + computeOverlap(candidates[rank]); cost < minCost) {
                minCost = cost;
                best = candidates[rank];
            }
        }
        if (best)
            label.paintInRect(painter, m_hardObstacles.emplace_back(*best), theme);
    };
    for (const Request &note : m_notes)
        paintBestCandidate(note.label, findNoteCandidates(note, bounds, theme));
    for (const Request &request : m_labels)
        paintBestCandidate(request.label, findLabelCandidates(request, bounds, theme));
    for (const LevelLabel &label : m_levelLabels) {
        if (isUnobstructed(label.labelRect.adjusted(-2, -2, 2, 2)) && computeOverlap(label.labelRect) == 0)
            label.paint(painter, theme);
    }
}

} // namespace downhill
