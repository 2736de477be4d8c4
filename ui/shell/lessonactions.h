// The lesson commands (open, close, create, edit). Connects LessonPlayer to the workspace and the keyboard.
#pragma once

#include "ui/lessons/lessonplayer.h"

namespace downhill {

class Appearance;
class FileActions;
class LessonEditor;
class LessonPanel;
class Workspace;

class LessonActions : public QObject
{
    Q_OBJECT

public:
    LessonActions(Session &session, QWidget &window, FileActions &fileActions, Appearance &appearance,
                  Workspace &workspace);

    LessonPlayer &player() { return m_player; }

    // These prompt before discarding unsaved changes.
    void showChooser();
    void open(const Lesson &lesson);
    void close();
    void createLesson();
    void startEditing();

    void addSceneAsPage();
    void storeSceneInPage();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void stopEditing();
    void onPageEntered();
    void syncPrediction();

    Session &m_session;
    QWidget &m_window;
    FileActions &m_fileActions;
    Appearance &m_appearance;
    Workspace &m_workspace;
    LessonPlayer m_player{m_session};
    LessonPanel *m_panel = nullptr;   // created on first use
    LessonEditor *m_editor = nullptr; // null unless editing
    bool m_isPredicting = false;
};

} // namespace downhill
