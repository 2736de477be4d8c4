// Greedy label placement. Labels are collected while a plot is painted and drawn last, each where it overlaps
// no other label or hard obstacle, and as few soft obstacles as possible.
#pragma once

#include "ui/plots/levellabels.h"
#include "ui/plots/primitives.h"

#include <vector>

namespace downhill {

class LabelPlacer
{
public:
    // Like TextLabel::paint, but may choose another side of `anchor`, or omit the label if none is free.
    // Later labels have priority, except over those added before prioritizeExistingLabels().
    void addLabel(const TextLabel &label, QPointF anchor, QPointF direction, double gap);
    void prioritizeExistingLabels() { m_priorityCount = std::ssize(m_labels); }
    // A note at the top or bottom edge. It shifts along the edge to reduce overlap, and in `yDirection` (1 is
    // down) until it is unobstructed.
    void addNote(const TextLabel &label, QPointF anchor, int yDirection);

    // Contour labels have fixed positions. One that overlaps anything is omitted, as it could be misread.
    void addLevelLabels(std::span<const LevelLabel> labels) { m_levelLabels.append_range(labels); }

    // Labels never overlap these.
    void addHardObstacle(const QRectF &rect) { m_hardObstacles.push_back(rect); }
    void addHardObstacle(QPointF center, double radius);
    // Labels minimize their overlap with these.
    void addSoftObstacle(std::span<const QLineF> lines) { m_softObstacles.append_range(lines); }
    void addSoftObstacle(const QLineF &line) { m_softObstacles.push_back(line); }
    void addSoftObstacle(const QRectF &rect);
    void addSoftObstacle(const QPolygonF &line);

    void paint(QPainter &painter, const QRectF &bounds, const Theme &theme);

private:
    struct Request
    {
        TextLabel label;
        QPointF anchor;
        QPointF direction;
        double gap;
    };

    bool isUnobstructed(const QRectF &labelRect) const;
    double computeOverlap(const QRectF &labelRect) const;
    std::vector<QRectF> findNoteCandidates(const Request &note, const QRectF &bounds,
                                           const Theme &theme) const;
    std::vector<QRectF> findLabelCandidates(const Request &request, const QRectF &bounds,
                                            const Theme &theme) const;

    std::vector<Request> m_labels;
    ptrdiff_t m_priorityCount = 0;
    std::vector<Request> m_notes;
    std::vector<LevelLabel> m_levelLabels;
    std::vector<QRectF> m_hardObstacles;
    std::vector<QLineF> m_softObstacles;
};

} // namespace downhill
