// The tabs of the lesson editor. They are populated by the next `binder.refresh()`.
#pragma once

#include <QBoxLayout>
#include <QScrollArea>

class QCheckBox;

namespace downhill {

class PageFieldBinder;

// A scrollable form with each label above its field.
class VerticalForm : public QScrollArea
{
public:
    struct Field
    {
        QString label;
        QWidget *widget;
        QString accessibleName; // defaults to `label`
    };

    explicit VerticalForm(QCheckBox *enableCheckBox = nullptr); // if given, it enables the fields

    QWidget *addRow(std::initializer_list<Field> fields); // returns the row's widget
    void addWidget(QWidget *widget) { m_fieldLayout->addWidget(widget); }

private:
    QBoxLayout *m_fieldLayout;
};

QWidget *createTextForm(PageFieldBinder &binder); // its focus proxy is the page title field
QWidget *createQuestionForm(PageFieldBinder &binder);
QWidget *createChallengeForm(PageFieldBinder &binder);
QWidget *createLessonForm(PageFieldBinder &binder);

} // namespace downhill
