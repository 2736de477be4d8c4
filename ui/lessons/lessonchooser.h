// A dialog that lists the built-in lessons, with buttons to open or create a lesson.
#pragma once

#include <QDialog>

namespace downhill {

class Session;
struct Lesson;

class LessonChooser : public QDialog
{
    Q_OBJECT

public:
    LessonChooser(Session &session, QWidget *parent);

signals:
    void lessonActivated(const downhill::Lesson &lesson);
    void openFileRequested();
    void newLessonRequested();
};

} // namespace downhill
