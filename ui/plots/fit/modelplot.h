// Interactive plot of a fit's data and models. The mouse and the keyboard add, move and remove data points.
#pragma once

#include "ui/plots/fit/modelpainter.h"
#include "ui/plots/plot.h"

namespace downhill {

class ModelPlot : public Plot
{
    Q_OBJECT

public:
    explicit ModelPlot(Session &session, QWidget *parent = nullptr);

    const PlotTransform &transform() const { return m_painter.transform(); }

protected:
    void paintStatic(QPainter &painter) override;
    void paintDynamic(QPainter &painter) override;
    void paintHover(QPainter &painter, QPointF mousePos) override;
    DragHandler beginDrag(QPointF mousePos) override;
    void handleClick(QPointF mousePos) override;
    Qt::CursorShape getCursorShape(QPointF mousePos) override;
    bool handleZoom(QPointF anchor, double xFactor, double yFactor) override;
    void keyPressEvent(QKeyEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void syncFromSession(Changes changes);
    void updateAccessibleDescription();
    void setDataViewport(const std::optional<Bounds2D> &region);
    const DataSet *editablePoints() const; // null for a target function or too many points
    std::optional<int> hitTestPoint(QPointF mousePos) const;
    PlotPoint dataPoint(int row) const;
    void paintPointHighlight(QPainter &painter, int row) const;
    void selectPoint(std::optional<int> row);
    void setPoint(int row, PlotPoint point);
    void removePoint(int row);
    bool handleEditKey(const QKeyEvent &event);

    ModelPainter m_painter;
    std::optional<int> m_selectedRow;
    std::optional<FitOptions> m_fitOptions;
    bool m_isEditing = false; // whether this plot is the source of the current data change
    int m_describedStep = -1; // in the accessible description
};

} // namespace downhill
