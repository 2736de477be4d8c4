#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/lessons/question.h"
#include "core/optimizer/method.h"
#include "ui/lessons/pagefieldbinder.h"
#include "ui/lessons/pageforms.h"
#include "ui/model/runsnapshot.h"

#include <QGridLayout>

#include <algorithm>

namespace downhill {
namespace {

QStringList listRunNames(const LessonPage &page)
{
    QStringList names;
    for (const RunOptions &run : page.scene.runs)
        names << Tr::tr("Run %1: %2, α = %3")
                     .arg(QString::number(names.size() + 1), formatMethodName(run),
                          formatNumber(run.learningRate));
    return names;
}

QString describeCorrectChoice(const LessonPage &page, const RunSnapshot &snapshot)
{
    if (!page.question)
        return {};
    const Run &run = *snapshot.runs[findQuestionRunIndex(page, snapshot.scene())];
    const OutcomeKind correctKind = run.outcome.kind;
    if (page.question->choices.empty())
        return Tr::tr("With none selected, the default choices are offered. The correct one is “%1”.")
            .arg(formatChoice(isChoiceCorrect(*page.question, {}, run) ? OutcomeChoice() : correctKind));
    return std::ranges::contains(page.question->choices, correctKind)
               ? Tr::tr("The correct answer is %1.").arg(outcomeName(correctKind))
               : Tr::tr("The correct answer, %1, is not selected!").arg(outcomeName(correctKind));
}

QWidget *createChoiceGrid(PageFieldBinder &binder)
{
    constexpr int columnCount = 2;
    auto *grid = new QGridLayout(new QWidget);
    grid->setContentsMargins({});
    grid->setSpacing(2);
    grid->addWidget(binder.createDiagnosticLabel(describeCorrectChoice), 0, 0, 1, columnCount);
    for (int i = 0; i < outcomeKindCount; ++i) {
        const auto kind = OutcomeKind(i);
        const auto isOffered = [kind](const LessonPage &page) {
            return std::ranges::contains(page.question->choices, kind);
        };
        const auto setOffered = [kind](LessonPage &page, bool checked) {
            std::erase(page.question->choices, kind);
            if (checked)
                page.question->choices.push_back(kind);
            std::ranges::sort(page.question->choices); // so that the order does not reveal the answer
        };
        grid->addWidget(binder.createCheckBox(outcomeName(kind), isOffered, setOffered), 1 + i / columnCount,
                        i % columnCount);
    }
    return grid->parentWidget();
}

} // namespace

QWidget *createQuestionForm(PageFieldBinder &binder)
{
    auto *form = new VerticalForm(
        binder.createTaskCheckBox(Tr::tr("Ask for a prediction first"), &LessonPage::question));
    QWidget *kind = binder.createComboBox(
        [](const LessonPage &) {
            return QStringList{Tr::tr("Click where the run will end"), Tr::tr("Pick its verdict")};
        },
        [](const LessonPage &page) { return int(page.question->kind); },
        [](LessonPage &page, int index) { page.question->kind = Question::Kind(index); });
    QWidget *run = binder.createComboBox(
        listRunNames, [](const LessonPage &page) { return findQuestionRunIndex(page, page.scene); },
        [](LessonPage &page, int index) { page.question->runIndex = index; });
    QWidget *text = binder.createLineEdit(&Question::text, Tr::tr("Empty for a standard wording"));
    QWidget *explanation = binder.createTextEdit(&Question::explanation, Tr::tr("What happens, and why"));
    form->addRow({{Tr::tr("Students"), kind, Tr::tr("Kind of question")}});
    form->addRow({{Tr::tr("About"), run, Tr::tr("Run asked about")}});
    form->addRow({{Tr::tr("Question"), text}});
    form->addRow({{Tr::tr("Afterwards"), explanation, Tr::tr("Text after the answer")}});
    QWidget *choices = form->addRow({{Tr::tr("Choices"), createChoiceGrid(binder)}});
    binder.addRefreshHandler([choices](const LessonPage &page) {
        choices->setVisible(page.question->kind == Question::Kind::Outcome);
    });
    return form;
}

} // namespace downhill
