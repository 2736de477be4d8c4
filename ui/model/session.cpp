#include "ui/model/session.h"

#include <algorithm>

namespace downhill {
namespace {

// An autoscaled viewport depends on the starts, so it can change while ViewOptions does not.
bool hasViewChanged(const Scene &previous, const Scene &current)
{
    const bool hasSameStarts =
        previous.start == current.start &&
        std::ranges::equal(previous.runs, current.runs, {}, &RunOptions::start, &RunOptions::start);
    return previous.view != current.view || (!(current.view.x && current.view.y) && !hasSameStarts);
}

Changes computeChanges(const RunSnapshot &previous, const RunSnapshot &current)
{
    Changes changes;
    changes.setFlag(Change::Objective, previous.compiledScene.objective != current.compiledScene.objective ||
                                           previous.compiledScene.slice() != current.compiledScene.slice());
    changes.setFlag(Change::View, hasViewChanged(previous.scene(), current.scene()));
    changes.setFlag(Change::RunList, !std::ranges::equal(previous.scene().runs, current.scene().runs, {},
                                                         &RunOptions::styleIndex, &RunOptions::styleIndex));
    changes.setFlag(Change::Runs, previous.runs != current.runs);
    changes.setFlag(Change::Playhead,
                    previous.scene().view.hideOutcomes != current.scene().view.hideOutcomes);
    return changes;
}

// Tracks the selected run by its style when runs are added or removed.
int remapSelection(int selectedIndex, const Scene &previous, const Scene &current)
{
    const auto match =
        std::ranges::find(current.runs, previous.runs[selectedIndex].styleIndex, &RunOptions::styleIndex);
    return match != current.runs.end() ? int(match - current.runs.begin())
                                       : std::min(selectedIndex, int(current.runs.size()) - 1);
}

} // namespace

Session::Session(CompiledScene compiledScene, Theme theme)
    : ViewState(theme), m_document(std::move(compiledScene)),
      m_scheduler(m_jobManager, [this] { publishSnapshot({}); })
{
    m_scheduler.updateRuns(m_document.compiledScene());
    setSnapshot(m_scheduler.snapshot());
    m_playback.setLastStep(m_snapshot->lastStep(), m_scheduler.isComputing());

    connect(&m_document, &Document::changed, this, &Session::onDocumentChanged);
    connect(&m_playback, &Playback::positionChanged, this, [this] {
        m_playhead = m_playback.position();
        m_notifier.notify(Change::Playhead);
    });
    connect(&m_playback, &Playback::stateChanged, this, [this] { m_notifier.notify(Change::PlaybackState); });
}

void Session::reportError(const Expected<> &result)
{
    if (!result)
        emit statusMessageRequested(result.error().message);
}

void Session::edit(const QString &undoText, const Document::Edit &change, const QString &mergeKey)
{
    reportError(m_document.edit(undoText, change, mergeKey));
}

void Session::selectRun(int runIndex)
{
    if (runIndex != m_selectedRunIndex && runIndex >= 0 && runIndex < m_snapshot->runCount()) {
        m_selectedRunIndex = runIndex;
        m_notifier.notify(Change::Selection);
    }
}

void Session::setHidesOutcomes(bool hide)
{
    if (hide == hidesOutcomes())
        return;
    if (hide && m_playback.isAtEnd())
        m_playback.seek(0);
    if (m_isPresenting) {
        m_hideWhilePresenting = hide;
        m_notifier.notify(Change::View | Change::Playhead);
    } else {
        edit(hide ? tr("hide endings") : tr("show endings"),
             [hide](Scene &scene) { scene.view.hideOutcomes = hide; });
    }
}

void Session::setQuizMode(QuizMode mode)
{
    if (std::exchange(m_quizMode, mode) != mode)
        publishSnapshot(Change::View);
}

void Session::setPresenting(bool presenting, const Theme &theme)
{
    m_isPresenting = presenting;
    m_theme = theme;
    m_notifier.notify(Change::Theme | Change::View | Change::Playhead);
}

void Session::setTheme(const Theme &theme)
{
    m_theme = theme;
    m_notifier.notify(Change::Theme);
}

void Session::subscribe(const QObject *context, Changes filter, std::function<void(Changes)> callback)
{
    m_notifier.subscribe(context, filter, std::move(callback));
}

void Session::subscribe(const QObject *context, Changes filter, std::function<void()> callback)
{
    subscribe(context, filter, [callback = std::move(callback)](Changes) { callback(); });
}

void Session::onDocumentChanged()
{
    m_scheduler.updateRuns(m_document.compiledScene());
    m_isOutOfDate = m_document.error().has_value();
    const std::pair page(m_document.lesson(), m_document.pageIndex());
    publishSnapshot(std::exchange(m_page, page) != page ? Change::Scene | Change::Lesson
                                                        : Changes(Change::Scene));
}

void Session::publishSnapshot(Changes changes)
{
    const RunSnapshotPtr previous = m_snapshot;
    setSnapshot(m_scheduler.snapshot());
    changes |= computeChanges(*previous, *m_snapshot);

    const int selectedIndex = remapSelection(m_selectedRunIndex, previous->scene(), scene());
    changes.setFlag(Change::Selection, std::exchange(m_selectedRunIndex, selectedIndex) != selectedIndex);

    const bool wasPlaying = m_playback.isPlaying();
    if (changes & Change::Runs || m_snapshot->lastStep() != m_playback.lastStep()) {
        const QSignalBlocker blocker(m_playback);
        m_playback.setLastStep(m_snapshot->lastStep(), !isQuizActive() && m_scheduler.isComputing());
        // Rewind, so that the outcomes of the new runs stay hidden.
        if (hidesOutcomes() && changes.testFlag(Change::Scene) && previous->scene() != scene())
            m_playback.seek(0);
        m_playhead = m_playback.position();
        changes |= Change::Playhead;
    }
    changes.setFlag(Change::PlaybackState, wasPlaying != m_playback.isPlaying());
    m_notifier.notify(changes);
}

} // namespace downhill
