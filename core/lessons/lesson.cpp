#include "core/lessons/lesson.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"

#include <algorithm>
#include <ranges>

namespace downhill {
namespace {

qsizetype computeMaxTextLength(const LessonPage &page)
{
    const Question question = page.question.value_or(Question());
    const Challenge challenge = page.challenge.value_or(Challenge());
    return std::max({page.title.size(), page.text.size(), question.text.size(), question.explanation.size(),
                     challenge.text.size(), challenge.hint.size(), challenge.explanation.size()});
}

std::unexpected<Error> makePageError(size_t pageIndex, const QString &message)
{
    return makeError(Tr::tr("Page %1: %2").arg(QString::number(pageIndex + 1), message));
}

} // namespace

Expected<> validateLessonSize(const Lesson &lesson)
{
    const QString lengthMessage =
        Tr::tr("A title or text can have at most %1 character(s).", nullptr, limit::maxLessonTextLength)
            .arg(formatCount(limit::maxLessonTextLength));
    if (std::ssize(lesson.pages) > limit::maxPageCount)
        return makeError(Tr::tr("A lesson can have at most %n page(s).", nullptr, limit::maxPageCount));
    if (std::max(lesson.title.size(), lesson.description.size()) > limit::maxLessonTextLength)
        return makeError(lengthMessage);
    for (const auto &[i, page] : std::views::enumerate(lesson.pages)) {
        if (computeMaxTextLength(page) > limit::maxLessonTextLength)
            return makePageError(i, lengthMessage);
    }
    return {};
}

Expected<> validateLesson(const Lesson &lesson)
{
    return compileLesson(lesson).transform([](const CompiledScene &) {});
}

Expected<CompiledScene> compileLesson(const Lesson &lesson)
{
    if (auto result = validateLessonSize(lesson); !result)
        return std::unexpected(result.error());
    CompiledScene firstPage;
    CompiledScene previous; // consecutive pages usually share compiled parts
    for (const auto &[i, page] : std::views::enumerate(lesson.pages)) {
        auto compiledScene = compileScene(page.scene, &previous, ReductionPolicy::DeferIfSlow);
        if (!compiledScene)
            return makePageError(i, compiledScene.error().message);
        if (page.stepsPerSecond < 0)
            return makePageError(i, Tr::tr("The speed must be 0 or more, not %1.").arg(page.stepsPerSecond));
        if (i == 0)
            firstPage = *compiledScene;
        previous = *std::move(compiledScene);
    }
    return firstPage;
}

} // namespace downhill
