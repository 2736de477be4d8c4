// Paints a chart against learning rate for the selected run's method and start, with a handle for each run.
#pragma once

#include "ui/plots/axes.h"
#include "ui/plots/charts/rateanalysiscache.h"
#include "ui/plots/charts/ratechart.h"

namespace downhill {

class SweepPainter
{
public:
    SweepPainter(const ViewState &state, const ComputeContext &compute)
        : m_state(state), m_cache(state, compute)
    {
    }

    void setChart(RateChart chart) { m_requestedChart = chart; }
    RateChart chart() const; // falls back to Steps if the requested chart does not apply
    RateAnalysisCache &cache() { return m_cache; }
    void clear(); // discards all results and cancels pending work

    void paint(QPainter &painter, const QRectF &bounds); // both layers on a titled card, for exports

    // The two layers, without the card. paintStatic() shows `zoomRange`, or else an automatic range, and
    // computes the layout that the functions below depend on.
    void paintStatic(QPainter &painter, const QRectF &bounds, std::optional<Interval> zoomRange = {});
    void paintDynamic(QPainter &painter) const;
    const PlotTransform &transform() const { return m_axes.transform; }
    const std::shared_ptr<const RateAnalysis> &analysis() const { return m_analysis; } // may be null
    QPointF handlePosition(int runIndex) const;
    QString formatCursorReadout(QPointF pixel, double rate) const; // "α = 0.1: Minimum at step 72"
    QString description() const;                                   // for a screen reader

private:
    const Theme &theme() const { return m_state.theme(); }
    bool isOnChart(int runIndex) const; // whether the run has the chart's method and start
    void paintStepsChart(QPainter &painter, const QRectF &bounds, std::optional<Interval> zoomRange);
    void paintBifurcationChart(QPainter &painter, const QRectF &bounds, Interval rateRange);
    void paintMomentumChart(QPainter &painter, const QRectF &bounds, Interval rateRange);

    const ViewState &m_state;
    RateAnalysisCache m_cache;
    RateChart m_requestedChart = RateChart::Steps;
    std::shared_ptr<const RateAnalysis> m_analysis;
    std::shared_ptr<const RateAnalysis> m_detail; // equals m_analysis unless zoomed
    std::shared_ptr<const MomentumMap> m_momentumMap;
    Axes m_axes;
};

} // namespace downhill
