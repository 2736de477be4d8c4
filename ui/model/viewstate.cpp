#include "ui/model/viewstate.h"

namespace downhill {

ViewState::ViewState(const RunSnapshotPtr &snapshot, Theme theme, int selectedRunIndex, QuizMode quizMode)
    : m_theme(theme), m_quizMode(quizMode)
{
    setSnapshot(snapshot);
    if (selectedRunIndex >= 0 && selectedRunIndex < snapshot->runCount())
        m_selectedRunIndex = selectedRunIndex;
}

ViewState ViewState::withPlayhead(double playhead) const
{
    ViewState state = *this;
    state.m_playhead = playhead;
    return state;
}

bool ViewState::isOutcomeHidden(int runIndex) const
{
    return isQuizActive() || (hidesOutcomes() && m_playhead < m_snapshot->runs[runIndex]->lastStep());
}

void ViewState::setSnapshot(const RunSnapshotPtr &snapshot)
{
    if (!isQuizActive()) {
        m_snapshot = snapshot;
        return;
    }
    RunSnapshot masked{snapshot->compiledScene, {}, std::vector(snapshot->runs.size(), false)};
    for (const RunPtr &run : snapshot->runs) {
        const PointView firstRecord = run->record(0);
        const Trajectory start{
            run->dimension, run->recordWidth, run->learningRate, {firstRecord.begin(), firstRecord.end()}};
        masked.runs.push_back(std::make_shared<const Run>(Run{start, RunStatus::Hidden}));
    }
    ViewOptions &view = masked.compiledScene.scene.view;
    view.multiStart.startCount = 0;
    if (view.plotKind == PlotKind::Basins || m_quizMode == QuizMode::EndPoint)
        view.plotKind = PlotKind::Contours;
    m_snapshot = std::make_shared<const RunSnapshot>(std::move(masked));
}

} // namespace downhill
