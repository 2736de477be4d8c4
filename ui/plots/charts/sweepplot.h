// A chart against learning rate, with a draggable handle per run. Hiding it cancels its computation.
#pragma once

#include "ui/plots/charts/sweeppainter.h"
#include "ui/plots/plot.h"

namespace downhill {

class SweepPlot : public Plot
{
    Q_OBJECT

public:
    explicit SweepPlot(Session &session);

    RateChart chart() const { return m_painter.chart(); }
    void showChart(RateChart chart);

    // Once the analysis has finished, replaces the runs with those of selectExampleRates().
    void requestExampleRates();

    // As last painted.
    const PlotTransform &transform() const { return m_painter.transform(); }
    const std::shared_ptr<const RateAnalysis> &analysis() const { return m_painter.analysis(); }
    QPointF handlePosition(int runIndex) const { return m_painter.handlePosition(runIndex); }

protected:
    void paintStatic(QPainter &painter) override;
    void paintDynamic(QPainter &painter) override;
    void paintHover(QPainter &painter, QPointF mousePos) override;
    DragHandler beginDrag(QPointF mousePos) override;
    void handleClick(QPointF mousePos) override;
    Qt::CursorShape getCursorShape(QPointF mousePos) override;
    bool handleZoom(QPointF anchor, double xFactor, double yFactor) override;
    void keyPressEvent(QKeyEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    void onResultUpdated(); // redraws, and completes a pending requestExampleRates()
    std::optional<int> hitTestHandle(QPointF mousePos) const;
    double mapXToRate(double x) const;
    void moveHandle(int runIndex, QPointF to);
    void setRate(int runIndex, double rate, std::optional<double> beta = {});
    void stepRate(int direction, bool isFineStep);

    SweepPainter m_painter;
    std::optional<Interval> m_zoomRange;
    ObjectivePtr m_objective; // a new one resets the zoom range and the pending request
    bool m_hasExampleRatesRequest = false;
};

} // namespace downhill
