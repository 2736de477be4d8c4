#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/lessons/challenge.h"
#include "ui/lessons/pagefieldbinder.h"
#include "ui/lessons/pageforms.h"
#include "ui/model/runsnapshot.h"

#include <cmath>

namespace downhill {
namespace {

// Testing a solution in edit mode modifies the page's scene, so an author can easily leave the challenge
// solved.
QString describeConditionWarning(const LessonPage &page, const RunSnapshot &snapshot)
{
    if (!page.challenge)
        return {};
    if (page.challenge->goal && page.challenge->goal->size() != page.scene.start.size())
        return Tr::tr("The point to reach needs one coordinate for each variable.");
    if (evaluateChallenge(page, snapshot.scene(), snapshot.runs).status == ChallengeResult::Status::Met)
        return Tr::tr("The page's scene already meets the challenge, which leaves students nothing to do.");
    return {};
}

QStringList listOutcomeNames(const LessonPage &)
{
    QStringList names{Tr::tr("Any")};
    for (int kind = 0; kind < outcomeKindCount; ++kind)
        names << outcomeName(OutcomeKind(kind));
    return names;
}

Expected<> setStepLimit(LessonPage &page, const Point &values)
{
    const double stepCount = values.empty() ? 0 : values[0];
    if (values.size() > 1 || stepCount < 0 || stepCount > limit::maxStepCount ||
        stepCount != std::floor(stepCount))
        return makeError(
            Tr::tr("The step limit must be an integer from 0 to %1.").arg(formatCount(limit::maxStepCount)));
    page.challenge->maxSteps = int(stepCount);
    return {};
}

Expected<> setGoal(LessonPage &page, const Point &values)
{
    if (!values.empty() && values.size() != page.scene.start.size())
        return makeError(Tr::tr("The point needs %n coordinate(s).", nullptr, int(page.scene.start.size())));
    page.challenge->goal = values.empty() ? std::nullopt : std::optional(values);
    return {};
}

Expected<> setGoalRadius(LessonPage &page, const Point &values)
{
    if (values.size() != 1 || values[0] <= 0)
        return makeError(Tr::tr("The distance must be one positive number."));
    page.challenge->goalRadius = values[0];
    return {};
}

Expected<> setValueThreshold(LessonPage &page, const Point &values)
{
    if (values.size() > 1)
        return makeError(Tr::tr("The threshold for f must be one number."));
    page.challenge->valueThreshold = values.empty() ? std::nullopt : std::optional(values[0]);
    return {};
}

void addConditionRows(VerticalForm &form, PageFieldBinder &binder)
{
    QWidget *outcome = binder.createComboBox(
        listOutcomeNames,
        [](const LessonPage &page) {
            return page.challenge->outcome ? int(*page.challenge->outcome) + 1 : 0;
        },
        [](LessonPage &page, int index) {
            page.challenge->outcome = index > 0 ? std::optional(OutcomeKind(index - 1)) : std::nullopt;
        });
    QWidget *stepLimit = binder.createNumberListEdit(Tr::tr("any"), setStepLimit, [](const LessonPage &page) {
        return page.challenge->maxSteps > 0 ? Point{double(page.challenge->maxSteps)} : Point();
    });
    QWidget *goal = binder.createNumberListEdit(Tr::tr("anywhere"), setGoal, [](const LessonPage &page) {
        return page.challenge->goal.value_or(Point());
    });
    QWidget *radius = binder.createNumberListEdit(
        {}, setGoalRadius, [](const LessonPage &page) { return Point{page.challenge->goalRadius}; });
    QWidget *threshold =
        binder.createNumberListEdit(Tr::tr("any"), setValueThreshold, [](const LessonPage &page) {
            return page.challenge->valueThreshold ? Point{*page.challenge->valueThreshold} : Point();
        });
    form.addRow({{Tr::tr("Verdict"), outcome, Tr::tr("Verdict to reach")},
                 {Tr::tr("Most steps"), stepLimit, Tr::tr("Most steps allowed")}});
    form.addRow({{Tr::tr("Goal"), goal, Tr::tr("Point to reach")},
                 {Tr::tr("Goal radius"), radius, Tr::tr("Distance from the point")},
                 {Tr::tr("f below"), threshold}});
}

} // namespace

QWidget *createChallengeForm(PageFieldBinder &binder)
{
    auto *form =
        new VerticalForm(binder.createTaskCheckBox(Tr::tr("Set a challenge"), &LessonPage::challenge));
    form->addWidget(binder.createDiagnosticLabel(describeConditionWarning));
    addConditionRows(*form, binder);
    for (const auto &[text, flag] :
         {std::pair(Tr::tr("The start must be kept"), &Challenge::isStartFixed),
          std::pair(Tr::tr("The method must be kept"), &Challenge::isMethodFixed)}) {
        form->addWidget(binder.createCheckBox(
            text, [flag](const LessonPage &page) { return *page.challenge.*flag; },
            [flag](LessonPage &page, bool checked) { *page.challenge.*flag = checked; }));
    }
    form->addRow({{Tr::tr("Challenge"),
                   binder.createLineEdit(&Challenge::text, Tr::tr("Empty to state the conditions"))}});
    form->addRow({{Tr::tr("Hint"), binder.createLineEdit(&Challenge::hint)}});
    QWidget *explanation = binder.createTextEdit(&Challenge::explanation, Tr::tr("Shown once it is met"));
    form->addRow({{Tr::tr("Afterwards"), explanation, Tr::tr("Text after the challenge")}});
    return form;
}

} // namespace downhill
