#include "ui/lessons/pagefieldbinder.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/parser/formula.h"
#include "ui/model/session.h"
#include "ui/theme/style.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/undokeyfilter.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QToolTip>

#include <algorithm>

namespace downhill {
namespace {

// Calls `visit` with a temporary default in place of a missing question or challenge.
void visitWithDefaultTasks(Lesson &lesson, LessonPage &page, const PageVisitor &visit)
{
    const bool hadQuestion = page.question.has_value();
    const bool hadChallenge = page.challenge.has_value();
    page.question = page.question.value_or(Question());
    page.challenge = page.challenge.value_or(Challenge());
    visit(lesson, page);
    if (!hadQuestion)
        page.question.reset();
    if (!hadChallenge)
        page.challenge.reset();
}

void setFieldError(QLineEdit &field, const QString &message)
{
    field.setProperty(hasErrorProperty, !message.isEmpty());
    field.setAccessibleDescription(message);
    field.update();
    QToolTip::showText(field.mapToGlobal(field.rect().bottomLeft()), escapeToolTip(message), &field);
}

QLineEdit *createLessonLineEdit(const QString &placeholder)
{
    auto *field = new QLineEdit;
    field->setPlaceholderText(placeholder);
    field->setMaxLength(limit::maxLessonTextLength);
    installUndoKeyFilter(*field);
    return field;
}

} // namespace

PageFieldBinder::PageFieldBinder(Session &session, QObject *parent) : QObject(parent), m_session(session)
{
    session.subscribe(this, Change::Lesson, [this] { refresh(); });
}

QWidget *PageFieldBinder::createLineEdit(const TextMember &text, const QString &placeholder)
{
    QLineEdit *field = createLessonLineEdit(placeholder);
    connect(field, &QLineEdit::textEdited, this, [this, field, text](const QString &input) {
        applyEdit(field, [&](Lesson &lesson, LessonPage &page) { text.access(lesson, page) = input; });
    });
    m_refreshHandlers.emplace_back([field, text](Lesson &lesson, LessonPage &page) {
        if (field->text() == text.access(lesson, page))
            return;
        field->setText(text.access(lesson, page));
        if (!field->hasFocus())
            field->setCursorPosition(0);
    });
    return field;
}

QWidget *PageFieldBinder::createTextEdit(const TextMember &text, const QString &placeholder)
{
    auto *field = new QPlainTextEdit;
    field->setPlaceholderText(placeholder);
    field->setTabChangesFocus(true);
    field->setUndoRedoEnabled(false);
    installUndoKeyFilter(*field);
    field->setMinimumHeight(4 * field->fontMetrics().lineSpacing() + 14);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    policy.setVerticalStretch(1);
    field->setSizePolicy(policy);
    connect(field, &QPlainTextEdit::textChanged, this, [this, field, text] {
        const QString input = field->toPlainText();
        applyEdit(field, [&](Lesson &lesson, LessonPage &page) { text.access(lesson, page) = input; });
        if (field->toPlainText().size() > limit::maxLessonTextLength) // rejected: restore the stored text
            QMetaObject::invokeMethod(this, &PageFieldBinder::refresh, Qt::QueuedConnection);
    });
    m_refreshHandlers.emplace_back([field, text](Lesson &lesson, LessonPage &page) {
        const QSignalBlocker blocker(field);
        if (field->toPlainText() == text.access(lesson, page))
            return;
        field->setPlainText(text.access(lesson, page));
        if (field->hasFocus())
            field->moveCursor(QTextCursor::End);
    });
    return field;
}

QWidget *PageFieldBinder::createComboBox(const Getter<QStringList> &items, const Getter<int> &get,
                                         const Setter<int> &set)
{
    auto *field = new QComboBox;
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    field->setMaxVisibleItems(16);
    connect(field, &QComboBox::activated, this, [this, set](int index) {
        applyEdit(nullptr, [&](Lesson &, LessonPage &page) { set(page, index); });
    });
    addRefreshHandler([field, items, get, currentItems = QStringList()](const LessonPage &page) mutable {
        if (std::exchange(currentItems, items(page)) != items(page)) {
            field->clear();
            field->addItems(currentItems);
        }
        field->setCurrentIndex(get(page));
    });
    return field;
}

QCheckBox *PageFieldBinder::createCheckBox(const QString &text, const Getter<bool> &get,
                                           const Setter<bool> &set)
{
    auto *field = withClickHandler(new QCheckBox(text), this, [this, set](bool checked) {
        applyEdit(nullptr, [&](Lesson &, LessonPage &page) { set(page, checked); });
    });
    addRefreshHandler([field, get](const LessonPage &page) { field->setChecked(get(page)); });
    return field;
}

QWidget *PageFieldBinder::createNumberListEdit(const QString &placeholder,
                                               const Setter<Point, Expected<>> &set, const Getter<Point> &get)
{
    QLineEdit *field = createLessonLineEdit(placeholder);
    connect(field, &QLineEdit::textEdited, this, [this, field, set](const QString &input) {
        const Expected<Point> parsed = input.trimmed().isEmpty() ? Point() : parseNumberList(input);
        Expected<> result = parsed.transform([](const Point &) {});
        if (parsed)
            applyEdit(field, [&](Lesson &, LessonPage &page) { result = set(page, *parsed); });
        setFieldError(*field, result.error_or({}).message);
    });
    connect(field, &QLineEdit::editingFinished, this, &PageFieldBinder::refresh);
    addRefreshHandler([this, field, get](const LessonPage &page) {
        if (m_isApplyingEdit && field->hasFocus())
            return;
        QStringList numbers;
        for (const double number : get(page))
            numbers << formatRoundTrip(number);
        field->setText(numbers.join(", "));
        if (field->property(hasErrorProperty).toBool())
            setFieldError(*field, {});
    });
    return field;
}

template <typename Task>
QCheckBox *PageFieldBinder::createTaskCheckBox(const QString &text, std::optional<Task> LessonPage::*member)
{
    auto *field = withClickHandler(new QCheckBox(text), this, [this, member](bool checked) {
        const auto toggleTask = [&](Lesson &, LessonPage &page) {
            page.*member = checked ? std::optional(Task()) : std::nullopt;
        };
        m_session.reportError(editPage(m_session.document(), Tr::tr("edit lesson"), toggleTask));
    });
    addRefreshHandler([this, field, member](const LessonPage &) {
        field->setChecked((storedPage()->*member).has_value());
    });
    return field;
}

template QCheckBox *PageFieldBinder::createTaskCheckBox(const QString &,
                                                        std::optional<Question> LessonPage::*);
template QCheckBox *PageFieldBinder::createTaskCheckBox(const QString &,
                                                        std::optional<Challenge> LessonPage::*);

QWidget *PageFieldBinder::createDiagnosticLabel(QString (*describe)(const LessonPage &, const RunSnapshot &))
{
    QLabel *label = createPlainLabel();
    label->setWordWrap(true);
    const auto updateLabel = [this, label, describe] {
        const RunSnapshot &snapshot = *m_session.snapshot();
        const bool isReady = storedPage() && !std::ranges::contains(snapshot.isComplete, false);
        label->setText(isReady ? describe(*storedPage(), snapshot) : QString());
        label->setHidden(label->text().isEmpty());
    };
    m_session.subscribe(label, Change::Runs, updateLabel);
    addRefreshHandler([updateLabel](const LessonPage &) { updateLabel(); });
    return label;
}

void PageFieldBinder::addRefreshHandler(const Getter<void> &handler)
{
    m_refreshHandlers.emplace_back([handler](Lesson &, LessonPage &page) { handler(page); });
}

void PageFieldBinder::refresh()
{
    if (!storedPage())
        return;
    const Lesson &lesson = *m_session.document().lesson();
    Lesson lessonWithoutPages{lesson.title, lesson.description, {}};
    LessonPage page = *storedPage();
    for (const PageVisitor &handler : m_refreshHandlers)
        visitWithDefaultTasks(lessonWithoutPages, page, handler);
}

const LessonPage *PageFieldBinder::storedPage() const
{
    const Document &document = m_session.document();
    return document.lesson() ? &document.lesson()->pages[document.pageIndex()] : nullptr;
}

// Consecutive edits of `field` merge into one undo command, unless more than `mergeTimeoutMs` apart.
void PageFieldBinder::applyEdit(const QObject *field, const PageVisitor &visit)
{
    constexpr int mergeTimeoutMs = 1500;
    if (!storedPage())
        return;
    if (m_lastEditTimer.isValid() && m_lastEditTimer.hasExpired(mergeTimeoutMs))
        m_session.document().endMerge();
    m_lastEditTimer.start();
    const QScopedValueRollback guard(m_isApplyingEdit, true);
    const auto modify = [&](Lesson &lesson, LessonPage &page) { visitWithDefaultTasks(lesson, page, visit); };
    const QString mergeKey = field ? QString::number(quintptr(field)) : QString();
    m_session.reportError(editPage(m_session.document(), Tr::tr("edit lesson"), modify, mergeKey));
}

} // namespace downhill
