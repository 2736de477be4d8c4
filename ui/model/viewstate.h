// Everything that a painter reads: the runs, the theme, the playhead, the selection and what is hidden. In
// the window it is the read-only part of the Session; an export constructs its own.
#pragma once

#include "ui/model/runsnapshot.h"
#include "ui/theme/theme.h"

namespace downhill {

class ViewState
{
public:
    // While a lesson awaits a prediction, snapshot() holds only each run's start, with basins and multi-start
    // disabled, so that no view reveals the answer. A view that computes its own runs must check
    // isQuizActive().
    enum class QuizMode { None, Outcome, EndPoint };

    // A `selectedRunIndex` that is out of range selects the first run.
    ViewState(const RunSnapshotPtr &snapshot, Theme theme, int selectedRunIndex, QuizMode quizMode);
    ViewState withPlayhead(double playhead) const;

    // Never null. An edit replaces it, so copy the pointer to keep the data alive across one.
    const RunSnapshotPtr &snapshot() const { return m_snapshot; }

    // The scene of snapshot(). Forms show Document::scene(), which may hold invalid text.
    const Scene &scene() const { return m_snapshot->scene(); }
    bool isOutOfDate() const { return m_isOutOfDate; } // whether Document::scene() has invalid text

    const Theme &theme() const { return m_theme; }
    int selectedRunIndex() const { return m_selectedRunIndex; } // always valid
    int currentStep(int runIndex) const
    {
        return int(clampPlayhead(*m_snapshot->runs[runIndex], m_playhead));
    }

    // Whether the run's outcome and its steps past the playhead must be hidden, so that students can predict
    // them.
    bool isOutcomeHidden(int runIndex) const;
    bool hidesOutcomes() const { return m_isPresenting ? m_hideWhilePresenting : scene().view.hideOutcomes; }
    bool isQuizActive() const { return m_quizMode != QuizMode::None; }

    // Presentation mode overrides the scene's hideOutcomes with its own flag, initially true.
    bool isPresenting() const { return m_isPresenting; }

private:
    friend class Session; // the only writer

    explicit ViewState(Theme theme) : m_theme(theme) {}
    void setSnapshot(const RunSnapshotPtr &snapshot); // masks it during a quiz

    RunSnapshotPtr m_snapshot;
    Theme m_theme;
    double m_playhead = 0;
    int m_selectedRunIndex = 0;
    QuizMode m_quizMode = QuizMode::None;
    bool m_isOutOfDate = false;
    bool m_isPresenting = false;
    bool m_hideWhilePresenting = true;
};

} // namespace downhill
