// The toolbar of the plot grid: layout, slice, overlays, autoscaling ("Fit view") and plot kind.
#pragma once

#include "ui/model/session.h"

#include <QWidget>

class QComboBox;
class QMenu;

namespace downhill {

class SegmentedControl;

class PlotToolBar : public QWidget
{
    Q_OBJECT

public:
    explicit PlotToolBar(Session &session, QWidget *parent = nullptr);

    QMenu *overlayMenu() const { return m_overlayMenu; }

protected:
    void resizeEvent(QResizeEvent *) override { updateOptionalWidgets(); }

private:
    void updateOptionalWidgets();
    void populateOverlayMenu();
    QWidget *createSlicePicker();
    void setSliceAxis(int ViewOptions::*axis, int ViewOptions::*otherAxis, int variableIndex);
    void syncFromSession();

    Session &m_session;
    SegmentedControl *m_layoutControl;
    SegmentedControl *m_plotKindControl;
    QMenu *m_overlayMenu;
    std::map<Overlay, QAction *> m_overlayActions;
    QAction *m_equalAxesAction = nullptr;
    QWidget *m_slicePicker = nullptr;
    QWidgetList m_optionalWidgets;
    QComboBox *m_horizontalCombo = nullptr;
    QComboBox *m_verticalCombo = nullptr;
    QStringList m_variables;
};

} // namespace downhill
