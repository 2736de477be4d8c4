// Run titles, accessible descriptions, and the title row of a plot.
#pragma once

#include "ui/model/runsnapshot.h"
#include "ui/theme/theme.h"

namespace downhill {

// "Adam, α = 0.1", or only "α = 0.1" if every run uses plain gradient descent.
QString formatRunTitle(const Scene &scene, int runIndex);

// In presentation mode with more runs than this, outcomes are shown on the plots instead of the run cards.
constexpr int maxOutcomesOnCards = 4;

// For screen readers: each run's iterate at `playhead`, and its outcome unless hidden.
QString describeRuns(const RunSnapshot &snapshot, const std::vector<int> &runIndices, double playhead,
                     bool hideOutcomes);

// One run's title with the value of f on the right, or a wrapping legend of several runs.
class TitleRow
{
public:
    TitleRow(const RunSnapshot &snapshot, std::vector<int> runIndices, double width, const Theme &theme);

    double height() const { return m_height; }
    std::optional<int> hitTestRun(QPointF pixel) const;

    // A negative `playhead` hides the values.
    void paint(QPainter &painter, double playhead) const;

private:
    void paintEntry(QPainter &painter, int runIndex, QRectF rect, double playhead) const;
    QFont titleFont() const;
    QString elideTitle(int runIndex, double width) const;

    const RunSnapshot &m_snapshot;
    const Theme &m_theme;
    std::vector<int> m_runIndices;
    std::vector<QRectF> m_entryRects;
    double m_height = 0;
};

} // namespace downhill
