#include "ui/lessons/lessonchooser.h"

#include "core/serialization/builtinlessons.h"
#include "ui/panels/thumbnaillist.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/layouts.h"

#include <QPushButton>

#include <algorithm>

namespace downhill {
namespace {

// Prefers the last page without a question, because the thumbnail would reveal the answer.
const Scene &findThumbnailScene(const Lesson &lesson)
{
    const auto tail =
        std::ranges::find_last_if(lesson.pages, [](const auto &page) { return !page.question; });
    return (tail.empty() ? lesson.pages.back() : tail.front()).scene;
}

} // namespace

LessonChooser::LessonChooser(Session &session, QWidget *parent) : QDialog(parent)
{
    setWindowTitle(tr("Lessons"));
    setAttribute(Qt::WA_DeleteOnClose);
    std::vector<SceneDocument> thumbnails;
    for (const Lesson &lesson : builtInLessons()) {
        thumbnails.push_back({tr("%1. %2").arg(QString::number(thumbnails.size() + 1), lesson.title),
                              lesson.description, findThumbnailScene(lesson)});
    }
    auto *list = new ThumbnailList(session, ThumbnailList::Mode::Rows, std::move(thumbnails), *parent);
    list->setAccessibleName(windowTitle());
    connect(list, &ThumbnailList::entrySelected, this, [this](int row) {
        accept();
        emit lessonActivated(builtInLessons()[row]);
    });

    const auto createButton = [this](const QString &text, void (LessonChooser::*signal)()) {
        QPushButton *button = withClickHandler(new QPushButton(text), this, &QDialog::accept);
        button->setAutoDefault(false);
        return withClickHandler(button, this, signal);
    };
    QPushButton *openButton = createButton(tr("&Open a lesson file…"), &LessonChooser::openFileRequested);
    QPushButton *newButton = createButton(tr("&Write your own…"), &LessonChooser::newLessonRequested);
    setLayout(createColumn({{list, 1}, createRow({Stretch(), openButton, newButton})}));
    resize(sizeHint().boundedTo(parent->size()));
}

} // namespace downhill
