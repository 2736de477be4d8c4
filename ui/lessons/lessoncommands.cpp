#include "ui/lessons/lessoncommands.h"

#include "core/base/tr.h"
#include "core/lessons/question.h"
#include "ui/model/session.h"
#include "ui/widgets/messageboxes.h"

namespace downhill {
namespace {

Expected<> commitLesson(Document &document, const QString &undoText, Lesson lesson, int pageIndex,
                        const QString &mergeKey = {})
{
    return validateLessonSize(lesson).transform([&] {
        document.setLesson(undoText, std::make_shared<const Lesson>(std::move(lesson)), pageIndex, mergeKey);
    });
}

} // namespace

Lesson createLessonFromScene(const Document &document)
{
    return {.title = Tr::tr("My lesson"), .pages = {{.scene = document.compiledScene().scene}}};
}

Expected<> editPage(Document &document, const QString &undoText, const PageVisitor &modify,
                    const QString &mergeKey)
{
    Lesson lesson = *document.lesson();
    modify(lesson, lesson.pages[document.pageIndex()]);
    if (lesson == *document.lesson())
        return {};
    return commitLesson(document, undoText, std::move(lesson), document.pageIndex(), mergeKey);
}

Expected<> addPage(Document &document)
{
    if (!document.lesson())
        return commitLesson(document, Tr::tr("new lesson"), createLessonFromScene(document), 0);
    Lesson lesson = *document.lesson();
    const int pageIndex = document.pageIndex() + 1;
    lesson.pages.insert(lesson.pages.begin() + pageIndex, {.scene = document.compiledScene().scene});
    return commitLesson(document, Tr::tr("add page"), std::move(lesson), pageIndex);
}

Expected<> updatePage(Document &document)
{
    return editPage(document, Tr::tr("update page"),
                    [&](Lesson &, LessonPage &page) { setPageScene(page, document.compiledScene().scene); });
}

Expected<> movePage(Document &document, int offset)
{
    Lesson lesson = *document.lesson();
    const int targetIndex = document.pageIndex() + offset;
    if (targetIndex < 0 || targetIndex >= std::ssize(lesson.pages))
        return {};
    std::swap(lesson.pages[document.pageIndex()], lesson.pages[targetIndex]);
    return commitLesson(document, Tr::tr("move page"), std::move(lesson), targetIndex);
}

Expected<> deletePage(Document &document)
{
    if (document.lesson()->pages.size() == 1)
        return {};
    auto lesson = std::make_shared<Lesson>(*document.lesson());
    lesson->pages.erase(lesson->pages.begin() + document.pageIndex());
    const int pageIndex = std::min(document.pageIndex(), int(lesson->pages.size()) - 1);
    return document.openPage(Tr::tr("delete page"), std::move(lesson), pageIndex);
}

bool maybeStoreScene(Session &session, QWidget &window)
{
    Document &document = session.document();
    if (!document.lesson() ||
        hasSameRuns(document.lesson()->pages[document.pageIndex()].scene, document.compiledScene().scene))
        return true;
    const std::optional<int> choice =
        showChoiceDialog(window, Tr::tr("You have changed this page's scene."),
                         Tr::tr("Should the change go into the lesson?"),
                         {Tr::tr("&Add as a new page"), Tr::tr("&Update the page"), Tr::tr("&Leave it out")});
    const Expected<> result = choice == 0   ? addPage(document)
                              : choice == 1 ? updatePage(document)
                                            : Expected<>();
    session.reportError(result);
    return choice && result;
}

} // namespace downhill
