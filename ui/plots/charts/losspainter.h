// Paints every run's loss against steps, evaluations or epochs, on screen and in exports.
#pragma once

#include "ui/model/viewstate.h"
#include "ui/plots/charts/lossscale.h"

namespace downhill {

class LossPainter
{
public:
    explicit LossPainter(const ViewState &state) : m_state(state) {}

    void paint(QPainter &painter, const QRectF &bounds, double playhead); // on a titled card

    // The chart alone, in two layers. paintStatic() computes the layout that the next three functions use,
    // and depends on `playhead` only while outcomes are hidden.
    void paintStatic(QPainter &painter, const QRectF &bounds, double playhead);
    void paintDynamic(QPainter &painter, double playhead) const;
    const PlotTransform &transform() const { return m_axes.transform; }
    double mapToPlayhead(QPointF pixel) const; // uses the selected run if x differs between runs

    LossAxis axis() const; // the scene's x axis; Epochs falls back to Steps without samples
    static QString title(LossAxis axis);

private:
    struct DecimatedRun
    {
        RunPtr run;
        std::vector<int> steps; // the cached result of decimateMinMax()
    };

    const Run &getRun(int runIndex) const { return *m_state.snapshot()->runs[runIndex]; }
    // `position` is a fractional step index.
    double computeX(int runIndex, double position) const;
    PlotPoint interpolatePoint(int runIndex, double position) const;
    std::vector<int> selectVisibleSteps(int runIndex, double playhead);
    void chooseScale(const std::vector<std::vector<int>> &steps);

    const ViewState &m_state;
    std::vector<DecimatedRun> m_decimatedRuns;
    LossScale m_scale;
    Axes m_axes;
};

} // namespace downhill
