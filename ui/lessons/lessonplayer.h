// The state of the open lesson's current page: its prediction, hint and playback speed. Has no widgets.
#pragma once

#include "core/lessons/challenge.h"
#include "core/lessons/question.h"
#include "ui/model/change.h"

#include <QObject>

namespace downhill {

class Session;

class LessonPlayer : public QObject
{
    Q_OBJECT

public:
    explicit LessonPlayer(Session &session);

    Session &session() const { return m_session; }
    const Lesson *lesson() const; // null if none is open; page accessors require a lesson
    int pageIndex() const;
    const LessonPage &page() const { return lesson()->pages[pageIndex()]; }
    bool isLastPage() const { return pageIndex() + 1 == std::ssize(lesson()->pages); }

    void setPageIndex(int index); // ignores an index that is out of range
    void turnPage(int offset) { setPageIndex(pageIndex() + offset); }
    void resetPage() { turnPage(0); } // restores the page's scene and repeats its question
    bool isSceneModified() const;     // ignores view options; if true, the page's text may be wrong

    // Commands for a presentation remote. advance() performs nextAction(). goBack() rewinds, or opens the
    // previous page if already at step 0. Without a lesson, they step the playback.
    enum class Action { Reveal, Play, SkipToEnd, NextPage, None };
    Action nextAction() const;
    void advance();
    void goBack();

    bool isAwaitingPrediction() const { return m_isAwaitingPrediction; }
    void setPredictedPoint(const Point &point);
    void setChoiceIndex(int index); // an index into the question's choices
    const std::optional<Point> &predictedPoint() const { return m_predictedPoint; }
    std::optional<int> choiceIndex() const { return m_choiceIndex; }

    struct QuestionResult
    {
        std::optional<bool> isCorrect; // nullopt if no prediction was made
        QString answer;
    };
    std::optional<QuestionResult> questionResult() const;   // nullopt until the run's outcome is visible
    std::optional<ChallengeResult> challengeResult() const; // likewise

    void showHint();
    bool isHintShown() const { return m_isHintShown; }

    // In edit mode no prediction is requested, and scene edits are stored in the current page.
    bool isEditing() const { return m_isEditing; }
    void setEditing(bool editing);

signals:
    void pageEntered(); // also after resetPage()
    void changed();

private:
    void onSessionChanged(Changes changes);
    bool hasPageChanged() const;
    void enterPage();
    void setAwaitingPrediction(bool isAwaiting);
    void applyPageSpeed();
    void increaseSpeed();
    bool isOutcomeVisible(int runIndex) const;

    Session &m_session;
    int m_enteredPageIndex = -1;
    std::optional<Question> m_question; // the page's question at enterPage()
    bool m_isAwaitingPrediction = false;
    bool m_isEditing = false;
    bool m_isHintShown = false;
    std::optional<Point> m_predictedPoint;
    std::optional<int> m_choiceIndex;
    int m_pageSpeed = 0;               // the page's `stepsPerSecond` at applyPageSpeed()
    std::optional<double> m_autoSpeed; // set while the speed ramps up; cleared if the user sets a speed
};

} // namespace downhill
