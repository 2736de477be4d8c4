// The model behind every view. A view reads snapshot(), edits through document() and never calls another
// view.
#pragma once

#include "ui/model/changenotifier.h"
#include "ui/model/document.h"
#include "ui/model/fitreducer.h"
#include "ui/model/playback.h"
#include "ui/model/runscheduler.h"
#include "ui/model/viewstate.h"

namespace downhill {

// Must outlive its views.
class Session : public QObject, public ViewState
{
    Q_OBJECT

public:
    explicit Session(CompiledScene compiledScene, Theme theme = {});

    Document &document() { return m_document; }
    const Document &document() const { return m_document; }
    Playback &playback() { return m_playback; }
    const Playback &playback() const { return m_playback; }
    JobManager &jobManager() { return m_jobManager; }
    FitReducer &fitReducer() { return m_fitReducer; }

    // Shows the error, if any, as a status message.
    void reportError(const Expected<> &result);

    // Document::edit(), for a caller that has nowhere else to show why the edit was rejected.
    void edit(const QString &undoText, const Document::Edit &change, const QString &mergeKey = {});

    void selectRun(int runIndex);
    void setHidesOutcomes(bool hide);
    void setQuizMode(QuizMode mode);                         // notifies Change::Runs and Change::View
    void setPresenting(bool presenting, const Theme &theme); // one call, so that views restyle once
    void setTheme(const Theme &theme);

    // While `context` lives, calls `callback` after each change that matches `filter`, with all simultaneous
    // changes and the session fully updated. There is no initial call. `callback` must not run a nested event
    // loop, such as a modal dialog: other subscribers wait until it returns.
    void subscribe(const QObject *context, Changes filter, std::function<void(Changes)> callback);
    void subscribe(const QObject *context, Changes filter, std::function<void()> callback);

signals:
    // Emitted by views to show a transient message, such as the reason an edit was rejected.
    void statusMessageRequested(const QString &text);

private:
    void onDocumentChanged();
    void publishSnapshot(Changes changes);

    ChangeNotifier m_notifier;
    JobManager m_jobManager;
    Document m_document;
    FitReducer m_fitReducer{m_document, m_jobManager};
    Playback m_playback;
    RunScheduler m_scheduler;
    std::pair<std::shared_ptr<const Lesson>, int> m_page; // the lesson and page index last notified
};

} // namespace downhill
