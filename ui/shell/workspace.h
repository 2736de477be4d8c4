// Lays out the window below the formula bar.
//
// The side panel and the details can be hidden. Normal mode and presentation mode store their visibility
// separately, and the details collapse automatically while the window is too short.
#pragma once

#include "ui/shell/sidecolumn.h"

class QBoxLayout;

namespace downhill {

class DataImporter;
class DetailTabs;
class IconButton;
class LessonContainer;
class PlotGrid;
class Session;

class Workspace : public QWidget
{
    Q_OBJECT

public:
    Workspace(Session &session, const DataImporter &importer);

    PlotGrid &plotGrid() const { return *m_plotGrid; }
    DetailTabs &detailTabs() const { return *m_tabs; }
    LessonContainer &lessonContainer() const { return *m_lessonContainer; }

    void focusPlotGrid();
    bool isSidePanelVisible() const { return !m_sideColumn->isHidden(); }
    void setSidePanelVisible(bool visible);
    bool areDetailsVisible() const { return !m_details->isHidden(); }
    void setDetailsVisible(bool visible);
    void setEditor(QWidget *editor); // see SideColumn::setEditor()

protected:
    void resizeEvent(QResizeEvent *) override { m_sideColumn->setWindowWidth(width()); }

private:
    struct PaneVisibility
    {
        bool sidePanel;
        bool details;
    };

    QWidget *createPlotColumn();
    QWidget *createDetails();
    PaneVisibility &currentVisibility();
    void onCompactChanged(bool isCompact);
    void updateLayout();

    Session &m_session;
    PaneVisibility m_normalVisibility{.sidePanel = true, .details = true};
    PaneVisibility m_presentationVisibility{.sidePanel = false, .details = false};
    bool m_isAutoCollapsed = false;

    SideColumn *m_sideColumn = nullptr;
    LessonContainer *m_lessonContainer = nullptr;
    QBoxLayout *m_plotColumn = nullptr;
    PlotGrid *m_plotGrid = nullptr;
    QWidget *m_runStrip = nullptr; // replaces the side panel in presentation mode
    IconButton *m_sidePanelButton = nullptr;
    IconButton *m_detailsButton = nullptr;
    QWidget *m_details = nullptr;
    DetailTabs *m_tabs = nullptr;
};

} // namespace downhill
