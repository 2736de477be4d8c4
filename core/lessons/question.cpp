#include "core/lessons/question.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/scene/viewport.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

constexpr std::array<const char *, outcomeKindCount> choiceTexts{
    QT_TRANSLATE_NOOP("Downhill", "It settles at a minimum"),
    QT_TRANSLATE_NOOP("Downhill", "It settles at a maximum"),
    QT_TRANSLATE_NOOP("Downhill", "It settles at a saddle"),
    QT_TRANSLATE_NOOP("Downhill", "It is stuck on a plateau"),
    QT_TRANSLATE_NOOP("Downhill", "It keeps bouncing"),
    QT_TRANSLATE_NOOP("Downhill", "It overshoots ever more"),
    QT_TRANSLATE_NOOP("Downhill", "It runs away for ever"),
    QT_TRANSLATE_NOOP("Downhill", "It goes where f has no value"),
    QT_TRANSLATE_NOOP("Downhill", "It lands on a kink"),
    QT_TRANSLATE_NOOP("Downhill", "It stalls on a slope"),
    QT_TRANSLATE_NOOP("Downhill", "It hovers near a minimum"),
    QT_TRANSLATE_NOOP("Downhill", "It is still on its way"),
};

// Zeroes negligible coordinates: a run that converges to 0 stops at about 3e-7.
Point snapFinalIterate(const Run &run)
{
    constexpr double relativeTolerance = 1e-4; // of the distance from the start
    const PointView end = run.point(run.lastStep());
    return snapToZero(end,
                      isConverged(run.outcome.kind) ? relativeTolerance * distance(run.point(0), end) : 0);
}

} // namespace

int findQuestionRunIndex(const LessonPage &page, const Scene &currentScene)
{
    const int runIndex = std::clamp(page.question->runIndex, 0, int(page.scene.runs.size()) - 1);
    const auto match =
        std::ranges::find(currentScene.runs, page.scene.runs[runIndex].styleIndex, &RunOptions::styleIndex);
    return match == currentScene.runs.end() ? 0 : int(match - currentScene.runs.begin());
}

void setPageScene(LessonPage &page, const Scene &scene)
{
    if (page.question)
        page.question->runIndex = findQuestionRunIndex(page, scene);
    page.scene = scene;
}

QString formatQuestion(const LessonPage &page)
{
    if (!page.question->text.trimmed().isEmpty())
        return page.question->text;
    const bool asksEndPoint = page.question->kind == Question::Kind::EndPoint;
    if (page.scene.runs.size() == 1)
        return asksEndPoint ? Tr::tr("Where will the run end?") : Tr::tr("How will the run end?");
    return (asksEndPoint ? Tr::tr("Where will run %1 end?") : Tr::tr("How will run %1 end?"))
        .arg(findQuestionRunIndex(page, page.scene) + 1);
}

std::vector<OutcomeChoice> listChoices(const Question &question)
{
    using enum OutcomeKind;
    if (question.choices.empty())
        return {Minimum, Unfinished, Oscillating, Diverged, std::nullopt};
    std::vector<OutcomeChoice> choices;
    for (const OutcomeKind kind : question.choices) {
        if (!std::ranges::contains(choices, kind))
            choices.emplace_back(kind);
    }
    return choices;
}

QString formatChoice(OutcomeChoice choice)
{
    return choice ? Tr::tr(choiceTexts[size_t(*choice)]) : Tr::tr("Something else");
}

bool isChoiceCorrect(const Question &question, OutcomeChoice choice, const Run &run)
{
    return choice ? choice == run.outcome.kind
                  : !std::ranges::contains(listChoices(question), run.outcome.kind);
}

bool isPredictionCorrect(PointView prediction, const Run &run, const CompiledScene &compiledScene)
{
    constexpr double relativeTolerance = 0.05;
    const PointView end = run.point(run.lastStep());
    if (prediction.size() != end.size())
        return false;
    const Bounds2D bounds = computeViewport(compiledScene);
    const Slice slice = compiledScene.slice();
    const auto isWithinTolerance = [&](int variableIndex, const Interval &range) {
        return std::abs(prediction[variableIndex] - end[variableIndex]) <= relativeTolerance * range.length();
    };
    return isWithinTolerance(slice.xIndex, bounds.x) &&
           (!slice.isPlane() || isWithinTolerance(slice.yIndex, bounds.y));
}

QString formatAnswer(const Question &question, const Run &run)
{
    const OutcomeKind kind = run.outcome.kind;
    if (question.kind == Question::Kind::Outcome || kind == OutcomeKind::Diverged ||
        kind == OutcomeKind::Unbounded || kind == OutcomeKind::Undefined)
        return Tr::tr("%1.").arg(formatChoice(kind));
    return Tr::tr("It ends at %1.").arg(formatPoint(snapFinalIterate(run)));
}

bool hasSameRuns(const Scene &pageScene, Scene currentScene)
{
    currentScene.view = pageScene.view;
    return currentScene == pageScene;
}

} // namespace downhill
