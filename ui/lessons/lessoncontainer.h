// Lays out the plots and, while a lesson is open, its panel: beside the plots if the width allows, otherwise
// above them.
#pragma once

#include <QWidget>

class QBoxLayout;

namespace downhill {

class LessonPanel;
class Session;

class LessonContainer : public QWidget
{
    Q_OBJECT

public:
    LessonContainer(Session &session, QWidget *plots);

    void setPanel(LessonPanel *panel);

signals:
    void compactChanged(bool isCompact); // too short for both plots and detail tabs; not while presenting

protected:
    void resizeEvent(QResizeEvent *) override { updateLayout(); }
    void showEvent(QShowEvent *) override { updateLayout(); }

private:
    void updateLayout();
    void updatePanelGeometry();
    int maxPanelHeight() const;

    Session &m_session;
    QWidget *m_panelContainer;
    QBoxLayout *m_layout;
    LessonPanel *m_panel = nullptr;
    bool m_isSideBySide = true;
    bool m_isCompact = false;
};

} // namespace downhill
