// The window's left column: the sidebar and, in edit mode, the lesson editor. They are side by side if the
// window is wide enough and otherwise tabbed, so that neither overlaps the plot grid.
#pragma once

#include <QWidget>

class QBoxLayout;

namespace downhill {

class SegmentedControl;

class SideColumn : public QWidget
{
    Q_OBJECT

public:
    explicit SideColumn(QWidget *sidebar);

    void setEditor(QWidget *editor); // null hides the current editor; the caller deletes it
    void setWindowWidth(int width);

private:
    void updateLayout();

    QWidget *m_sidebar;
    QWidget *m_editor = nullptr;
    SegmentedControl *m_tabSelector;
    QWidget *m_tabRow;
    QBoxLayout *m_row;
    bool m_isSideBySide = true;
};

} // namespace downhill
