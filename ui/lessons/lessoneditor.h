// Edits the open lesson: its page list and the current page's text, question and challenge. A narrow column,
// because the rest of the window shows the page's scene and preview.
#pragma once

#include <QWidget>

class QListWidget;
class QTabWidget;

namespace downhill {

class LessonPlayer;

class LessonEditor : public QWidget
{
    Q_OBJECT

public:
    explicit LessonEditor(LessonPlayer &player);

    void focusTitle();

signals:
    void saveRequested();
    void editingFinished();

private:
    QLayout *createPageButtons();
    void updatePageList();

    LessonPlayer &m_player;
    QListWidget *m_pageList;
    QTabWidget *m_formTabs;
};

} // namespace downhill
