#include "ui/lessons/pagetext.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "ui/lessons/lessonmarkup.h"
#include "ui/lessons/lessonplayer.h"

namespace downhill {
namespace {

void addParagraph(QString &text, const QString &paragraph)
{
    text = (text + "\n\n" + paragraph).trimmed();
}

void addQuestion(PageText &pageText, const LessonPlayer &player)
{
    const Question &question = *player.page().question;
    pageText.prompt = Tr::tr("**Predict:** %1").arg(formatQuestion(player.page()));
    if (player.isAwaitingPrediction() && question.kind == Question::Kind::Outcome) {
        for (const OutcomeChoice choice : listChoices(question))
            pageText.choices << formatChoice(choice);
    } else if (player.isAwaitingPrediction()) {
        pageText.feedback = player.predictedPoint()
                                ? Tr::tr("Your guess is %1.").arg(formatPoint(*player.predictedPoint(), 3))
                                : Tr::tr("*Click on the plot, or use the arrow keys.*");
    } else if (const std::optional<LessonPlayer::QuestionResult> result = player.questionResult()) {
        if (result->isCorrect)
            pageText.feedback = *result->isCorrect ? Tr::tr("**✓ Right.** ") : Tr::tr("**✗ Not quite.** ");
        // The explanation of an end-point question already states the end point.
        const bool hasExplanation = !player.isSceneModified() && !question.explanation.trimmed().isEmpty();
        if (!hasExplanation || question.kind == Question::Kind::Outcome)
            pageText.feedback += escapeLessonMarkup(result->answer) + ' ';
        pageText.feedback += hasExplanation ? question.explanation : QString();
        pageText.isTaskComplete = hasExplanation;
    }
    if (player.isSceneModified())
        addParagraph(pageText.feedback,
                     Tr::tr("*You have changed the scene. Reset brings back the page's own.*"));
}

void addChallenge(PageText &pageText, const LessonPlayer &player)
{
    const Challenge &challenge = *player.page().challenge;
    // On a page with both, the challenge follows the question's answer.
    addParagraph(player.page().question ? pageText.feedback : pageText.prompt,
                 Tr::tr("**Challenge:** %1").arg(formatChallenge(challenge)));
    const std::optional<ChallengeResult> result = player.challengeResult();
    const bool isMet = result && result->status == ChallengeResult::Status::Met;
    if (isMet)
        addParagraph(pageText.feedback,
                     Tr::tr("**✓ Done.** %1 %2").arg(result->message, challenge.explanation));
    else if (result)
        addParagraph(pageText.feedback, Tr::tr("**Not yet.** %1").arg(result->message));
    else
        addParagraph(pageText.feedback, Tr::tr("*Play to the end to see how it does.*"));

    const bool hasHint = !challenge.hint.trimmed().isEmpty();
    if (hasHint && (player.isEditing() || (player.isHintShown() && !isMet)))
        addParagraph(pageText.feedback, Tr::tr("**Hint:** %1").arg(challenge.hint));
    else
        pageText.canShowHint = hasHint && !isMet;
    pageText.isTaskComplete = isMet;
}

} // namespace

PageText buildPageText(const LessonPlayer &player)
{
    const LessonPage &page = player.page();
    PageText pageText{.body = page.text};
    if (page.question)
        addQuestion(pageText, player);
    if (page.challenge && (!page.question || player.questionResult()))
        addChallenge(pageText, player);
    pageText.isTaskComplete &= !player.isEditing(); // the author may be editing the body
    return pageText;
}

} // namespace downhill
