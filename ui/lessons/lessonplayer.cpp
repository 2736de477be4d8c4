#include "ui/lessons/lessonplayer.h"

#include "ui/model/session.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

constexpr int initialSpeed = 2;          // steps per second
constexpr double endPosition = INFINITY; // the last step, even of a run still being computed

int floorToPresetSpeed(int speed)
{
    return *std::prev(std::ranges::upper_bound(Playback::speedPresets, speed));
}

} // namespace

LessonPlayer::LessonPlayer(Session &session) : m_session(session)
{
    connect(&session.document(), &Document::replaced, this, &LessonPlayer::enterPage);
    // Undo changes the page without replacing the document. This slot runs after the session has notified all
    // views, because enterPage() sends further notifications.
    connect(&session.document(), &Document::changed, this, [this] {
        if (hasPageChanged())
            enterPage();
    });
    session.subscribe(this, anyChange, [this](Changes changes) { onSessionChanged(changes); });
}

const Lesson *LessonPlayer::lesson() const
{
    return m_session.document().lesson().get();
}

int LessonPlayer::pageIndex() const
{
    return m_session.document().pageIndex();
}

void LessonPlayer::setPageIndex(int index)
{
    if (!lesson() || index < 0 || index >= std::ssize(lesson()->pages))
        return;
    Document &document = m_session.document();
    const QString undoText = index == pageIndex() ? tr("reset page") : tr("turn page");
    m_session.reportError(document.openPage(undoText, document.lesson(), index));
}

bool LessonPlayer::isSceneModified() const
{
    return !hasSameRuns(page().scene, m_session.document().scene());
}

LessonPlayer::Action LessonPlayer::nextAction() const
{
    const Playback &playback = m_session.playback();
    if (m_isAwaitingPrediction)
        return Action::Reveal;
    if (!playback.isAtEnd())
        return playback.isPlaying() ? Action::SkipToEnd : Action::Play;
    return isLastPage() ? Action::None : Action::NextPage;
}

void LessonPlayer::advance()
{
    if (!lesson())
        return m_session.playback().stepBy(1);
    switch (nextAction()) {
    case Action::Reveal:
        setAwaitingPrediction(false);
        [[fallthrough]];
    case Action::Play:
        return m_session.playback().play();
    case Action::SkipToEnd:
        return m_session.playback().seek(endPosition);
    case Action::NextPage:
        return turnPage(1);
    case Action::None:
        return;
    }
}

void LessonPlayer::goBack()
{
    if (!lesson())
        m_session.playback().stepBy(-1);
    else if (m_session.playback().position() > 0)
        m_session.playback().seek(0);
    else
        turnPage(-1);
}

void LessonPlayer::setPredictedPoint(const Point &point)
{
    if (m_isAwaitingPrediction) {
        m_predictedPoint = point;
        emit changed();
    }
}

void LessonPlayer::setChoiceIndex(int index)
{
    if (m_isAwaitingPrediction && m_question->kind == Question::Kind::Outcome &&
        index < std::ssize(listChoices(*m_question))) {
        m_choiceIndex = index;
        emit changed();
    }
}

std::optional<LessonPlayer::QuestionResult> LessonPlayer::questionResult() const
{
    if (!page().question)
        return {};
    const RunSnapshot &snapshot = *m_session.snapshot();
    const int runIndex = findQuestionRunIndex(page(), snapshot.scene());
    if (!isOutcomeVisible(runIndex))
        return {};
    const Run &run = *snapshot.runs[runIndex];
    QuestionResult result{{}, formatAnswer(*page().question, run)};
    if (m_predictedPoint)
        result.isCorrect = isPredictionCorrect(*m_predictedPoint, run, snapshot.compiledScene);
    else if (m_choiceIndex)
        result.isCorrect = isChoiceCorrect(*m_question, listChoices(*m_question)[*m_choiceIndex], run);
    return result;
}

std::optional<ChallengeResult> LessonPlayer::challengeResult() const
{
    if (!page().challenge || m_session.isOutOfDate())
        return {};
    const RunSnapshot &snapshot = *m_session.snapshot();
    std::vector<RunPtr> visibleRuns(snapshot.runCount());
    for (int i = 0; i < snapshot.runCount(); ++i)
        visibleRuns[i] = isOutcomeVisible(i) ? snapshot.runs[i] : nullptr;
    ChallengeResult result = evaluateChallenge(page(), snapshot.scene(), visibleRuns);
    if (result.status != ChallengeResult::Status::Met && std::ranges::contains(visibleRuns, nullptr))
        return {};
    return result;
}

void LessonPlayer::showHint()
{
    m_isHintShown = true;
    emit changed();
}

void LessonPlayer::setEditing(bool editing)
{
    if (std::exchange(m_isEditing, editing) != editing) {
        m_session.document().setEditingLesson(editing);
        enterPage();
    }
}

void LessonPlayer::onSessionChanged(Changes changes)
{
    if (!lesson() || hasPageChanged())
        return;
    if (m_session.playback().isPlaying() && m_isAwaitingPrediction && changes & Change::PlaybackState)
        emit m_session.statusMessageRequested(tr("Make your prediction, then press Reveal."));
    if (page().stepsPerSecond != m_pageSpeed)
        applyPageSpeed();
    if (changes == Change::Playhead)
        increaseSpeed();
    if (changes & Change::Scene && !m_isAwaitingPrediction && isSceneModified()) {
        m_predictedPoint.reset(); // the prediction was for different runs
        m_choiceIndex.reset();
    }
    emit changed();
}

bool LessonPlayer::hasPageChanged() const
{
    if (!lesson())
        return m_enteredPageIndex >= 0;
    return pageIndex() != m_enteredPageIndex || (!m_isEditing && page().question != m_question);
}

void LessonPlayer::enterPage()
{
    m_enteredPageIndex = lesson() ? pageIndex() : -1;
    m_question = lesson() ? page().question : std::nullopt;
    m_predictedPoint.reset();
    m_choiceIndex.reset();
    m_isHintShown = false;
    setAwaitingPrediction(m_question && !m_isEditing);
    if (lesson()) {
        // With the full trajectory visible, each attempt at a challenge shows its effect immediately.
        Playback &playback = m_session.playback();
        const bool startsAtEnd = (page().challenge || m_isEditing) && !m_session.hidesOutcomes();
        playback.seek(startsAtEnd ? endPosition : 0);
        applyPageSpeed();
        m_session.selectRun(m_question ? findQuestionRunIndex(page(), m_session.scene()) : 0);
    }
    emit changed();
    emit pageEntered();
}

void LessonPlayer::setAwaitingPrediction(bool isAwaiting)
{
    using QuizMode = Session::QuizMode;
    m_isAwaitingPrediction = isAwaiting;
    m_session.setQuizMode(!isAwaiting                                    ? QuizMode::None
                          : m_question->kind == Question::Kind::EndPoint ? QuizMode::EndPoint
                                                                         : QuizMode::Outcome);
}

void LessonPlayer::applyPageSpeed()
{
    m_pageSpeed = page().stepsPerSecond;
    m_autoSpeed = m_pageSpeed > 0 ? std::nullopt : std::optional<double>(initialSpeed);
    m_session.playback().setSpeed(m_pageSpeed > 0 ? floorToPresetSpeed(m_pageSpeed) : initialSpeed);
}

// Raises the speed with the step index: the first steps are the informative ones, and the speed then does not
// reveal the run's length.
void LessonPlayer::increaseSpeed()
{
    Playback &playback = m_session.playback();
    if (m_autoSpeed != playback.speed())
        m_autoSpeed.reset();
    if (!m_autoSpeed || !playback.isPlaying())
        return;
    m_autoSpeed = floorToPresetSpeed(std::max(initialSpeed, playback.step()));
    if (m_autoSpeed != playback.speed())
        playback.setSpeed(*m_autoSpeed);
}

bool LessonPlayer::isOutcomeVisible(int runIndex) const
{
    return m_session.snapshot()->isComplete[runIndex] && !m_session.isOutcomeHidden(runIndex);
}

} // namespace downhill
