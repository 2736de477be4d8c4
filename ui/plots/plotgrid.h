// The main plot area: a toolbar above one plot of the objective with all runs, or one linked plot per run.
// See PlotGridRenderer for exports and viewcommands.h for commands.
#pragma once

#include "ui/model/session.h"

#include <QWidget>

class QMenu;

namespace downhill {

class PlotToolBar;
class PlotGridRenderer;
class ObjectivePlot;

class PlotGrid : public QWidget
{
    Q_OBJECT

public:
    explicit PlotGrid(Session &session, QWidget *parent = nullptr);
    ~PlotGrid() override;

    QMenu *overlayMenu() const; // may be extended, or added to a menu bar
    void setToolBarVisible(bool visible);
    void addSideWidget(QWidget *widget); // below the toolbar, in a splitter with the plots

    // While enabled, trajectories are hidden, and clicks and arrow keys move a prediction, not the start.
    void setPredicting(bool predicting);

    // The marker persists after setPredicting(false), until it is set to nullopt.
    void setPrediction(const std::optional<Point> &point);
    const std::optional<Point> &prediction() const;

    const std::vector<ObjectivePlot *> &plots() const { return m_plots; }

signals:
    void predicted(const downhill::Point &point);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void onSessionChanged(Changes changes);
    void layOutPlots();
    void redraw(bool includeStatic);

    Session &m_session;
    std::unique_ptr<PlotGridRenderer> m_renderer;
    PlotToolBar *m_toolBar;
    QWidget *m_container;
    std::vector<ObjectivePlot *> m_plots;
    RunSnapshotPtr m_snapshot;
    int m_describedStep = -1;
};

} // namespace downhill
