// Plots each parameter against the step, in separate charts because their scales can differ by orders of
// magnitude. A click or drag seeks the playhead. If the charts do not all fit, the wheel and the Up and Down
// keys page through them.
#pragma once

#include "ui/plots/plot.h"
#include "ui/plots/plottransform.h"

namespace downhill {

class ParameterPlot : public Plot
{
    Q_OBJECT

public:
    explicit ParameterPlot(Session &session, QWidget *parent = nullptr);

protected:
    void paintStatic(QPainter &painter) override;
    void paintDynamic(QPainter &painter) override;
    DragHandler beginDrag(QPointF mousePos) override;
    void handleClick(QPointF mousePos) override;
    bool handleZoom(QPointF anchor, double xFactor, double yFactor) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    const Objective &objective() const { return *session().snapshot()->compiledScene.objective; }
    std::vector<PlotPoint> buildSeries(int runIndex, int parameterIndex);
    PlotTransform paintChart(QPainter &painter, const QRectF &bounds, int parameterIndex);
    bool scrollByPages(int pageCount);

    int m_firstParameter = 0; // on the current page
    int m_chartsPerPage = 1;
    double m_accumulatedZoom = 1; // product of the wheel's zoom factors since the last page change
    bool m_hidesOutcomes = false; // at the last session change
    std::vector<PlotTransform> m_transforms;
    std::map<std::pair<int, int>, std::vector<int>> m_decimatedSteps; // keyed by run and parameter index
};

} // namespace downhill
