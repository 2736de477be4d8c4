// A self-contained figure of a scene: the formula, the plots, a legend of runs and outcomes, and a chart. All
// image formats paint through it. It is confined to the thread that created it, which can be any thread.
#pragma once

#include "ui/export/exportrequest.h"
#include "ui/export/figuretext.h"
#include "ui/plots/charts/losspainter.h"
#include "ui/plots/charts/sweeppainter.h"
#include "ui/plots/fit/modelpainter.h"
#include "ui/plots/plotgridrenderer.h"

namespace downhill {

// Computes all runs to completion. Returns null if canceled.
RunSnapshotPtr computeRunSnapshot(const CompiledScene &compiledScene, const TaskContext &task);

class Figure
{
public:
    static constexpr double margin = 12; // in layout units, before scaling

    // The runs must be complete and `options.size` valid. The layout depends mainly on the aspect ratio; a
    // larger size raises the resolution. `task` covers the first paint, which samples the objective.
    Figure(const RunSnapshotPtr &results, const FigureOptions &options, const TaskContext &task);

    QSize size() const { return m_options.size; }
    int finalStep() const; // `options.step`, limited to the last step
    QString title() const; // for the file's metadata
    QString description() const;

    // Paints from the origin to size(), without filling the background.
    void paint(QPainter &painter, int step);
    QColor backgroundColor() const { return m_state.theme().window; }
    QImage renderImage(int step);

private:
    void layOut();

    FigureOptions m_options;
    double m_scale;
    ViewState m_state;
    PlotGridRenderer m_plotGrid;
    LossPainter m_lossPainter;
    SweepPainter m_sweepPainter;
    ModelPainter m_modelPainter;
    FigureHeading m_heading;
    RunLegend m_legend;
    QRectF m_plotGridRect;
    QRectF m_modelRect;
    QRectF m_legendRect;
    QRectF m_chartRect;
};

} // namespace downhill
