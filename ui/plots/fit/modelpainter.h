// Paints a fit in data space, for the screen and for exports: the data or target, each run's model at the
// playhead, and the selected run's residuals and mini-batch. The scene must be a fit.
#pragma once

#include "core/fit/minibatchsampler.h"
#include "core/printer/layout.h"
#include "ui/model/viewstate.h"
#include "ui/plots/axes.h"

namespace downhill {

class ModelPainter
{
public:
    explicit ModelPainter(const ViewState &state) : m_state(state) {}

    // Paints the card and both layers.
    void paint(QPainter &painter, const QRectF &bounds, double playhead);

    // The two layers, without the card. The static layer depends only on the data, and computes the layout.
    void paintStatic(QPainter &painter, const QRectF &bounds);
    void paintDynamic(QPainter &painter, double playhead);
    const PlotTransform &transform() const { return m_axes.transform; }
    bool needsLayout() const { return computeEquationHeight() != m_equationRect.height(); }

    // std::nullopt autoscales to the data or target.
    void setViewport(const std::optional<Bounds2D> &region) { m_viewport = region; }

    // Formats the selected run's model at `playhead`, as in "ŷ = 2x + 1".
    QString formatModel(double playhead) const { return toPlainText(buildEquation(playhead)); }

private:
    const Objective &fit() const { return *m_state.snapshot()->compiledScene.objective; }
    const FitSamples &samples() const { return *fit().samples(); }
    const Theme &theme() const { return m_state.theme(); }
    int styleIndex(int runIndex) const { return m_state.scene().runs[runIndex].styleIndex; }
    double computeEquationHeight() const;
    Point interpolateParameters(int runIndex, double playhead) const;
    MathBox buildEquation(double playhead) const;

    void paintResiduals(QPainter &painter, const Objective &curve, const QColor &color) const;
    void paintResidualArea(QPainter &painter, const Objective &curve, QColor color) const;
    void paintBatch(QPainter &painter, double playhead);
    void paintModel(QPainter &painter, const Objective &curve, int runIndex) const;
    void paintEquation(QPainter &painter, double playhead) const;

    const ViewState &m_state;
    std::optional<Bounds2D> m_viewport;
    QRectF m_equationRect;
    Axes m_axes;
    ObjectivePtr m_target; // null for a data set
    MiniBatchSampler m_batchSampler;
};

} // namespace downhill
