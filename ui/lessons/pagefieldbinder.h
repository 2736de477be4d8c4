// Creates editor widgets with two-way bindings to fields of the open lesson.
#pragma once

#include "ui/lessons/lessoncommands.h"

#include <QCheckBox>
#include <QElapsedTimer>

namespace downhill {

struct RunSnapshot;

// A text member of the Lesson, or of its current LessonPage, Question or Challenge.
struct TextMember
{
    template <typename Owner>
    TextMember(QString Owner::*member)
        : access([member](Lesson &lesson, LessonPage &page) -> QString & {
              return std::get<Owner &>(std::tie(lesson, page, *page.question, *page.challenge)).*member;
          })
    {
    }

    std::function<QString &(Lesson &, LessonPage &)> access;
};

class PageFieldBinder : public QObject
{
public:
    PageFieldBinder(Session &session, QObject *parent);

    // The page passed to these callbacks always has a question and a challenge. Any that the stored page
    // lacks is a temporary default.
    template <typename Value>
    using Getter = std::function<Value(const LessonPage &)>;
    template <typename Value, typename Result = void>
    using Setter = std::function<Result(LessonPage &, const Value &)>;

    QWidget *createLineEdit(const TextMember &text, const QString &placeholder = {});
    QWidget *createTextEdit(const TextMember &text, const QString &placeholder);
    QWidget *createComboBox(const Getter<QStringList> &items, const Getter<int> &get, const Setter<int> &set);
    QCheckBox *createCheckBox(const QString &text, const Getter<bool> &get, const Setter<bool> &set);
    QWidget *createNumberListEdit(const QString &placeholder, const Setter<Point, Expected<>> &set,
                                  const Getter<Point> &get); // the list may be empty

    // These two read the stored page, without defaults. The check box adds or removes the task (question or
    // challenge) `member`. The label shows the result of `describe`, and is hidden if that is empty.
    template <typename Task>
    QCheckBox *createTaskCheckBox(const QString &text, std::optional<Task> LessonPage::*member);
    QWidget *createDiagnosticLabel(QString (*describe)(const LessonPage &, const RunSnapshot &));

    void addRefreshHandler(const Getter<void> &handler);
    void refresh();

private:
    void applyEdit(const QObject *field, const PageVisitor &visit);
    const LessonPage *storedPage() const; // null if no lesson is open

    Session &m_session;
    std::vector<PageVisitor> m_refreshHandlers;
    bool m_isApplyingEdit = false;
    QElapsedTimer m_lastEditTimer;
};

} // namespace downhill
