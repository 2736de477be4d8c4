#include "ui/shell/lessonactions.h"

#include "ui/lessons/lessonchooser.h"
#include "ui/lessons/lessoncommands.h"
#include "ui/lessons/lessoncontainer.h"
#include "ui/lessons/lessoneditor.h"
#include "ui/lessons/lessonpanel.h"
#include "ui/lessons/pageview.h"
#include "ui/model/session.h"
#include "ui/plots/plotgrid.h"
#include "ui/shell/appearance.h"
#include "ui/shell/fileactions.h"
#include "ui/shell/workspace.h"

#include <QKeyEvent>

namespace downhill {

LessonActions::LessonActions(Session &session, QWidget &window, FileActions &fileActions,
                             Appearance &appearance, Workspace &workspace)
    : QObject(&window), m_session(session), m_window(window), m_fileActions(fileActions),
      m_appearance(appearance), m_workspace(workspace)
{
    window.installEventFilter(this);
    PlotGrid &plotGrid = workspace.plotGrid();
    connect(&plotGrid, &PlotGrid::predicted, &m_player, &LessonPlayer::setPredictedPoint);
    connect(&m_player, &LessonPlayer::changed, &plotGrid, [this] { syncPrediction(); });
    connect(&m_player, &LessonPlayer::pageEntered, &plotGrid, [this] { onPageEntered(); });
    // Otherwise scene edits in presentation mode or in a newly opened lesson would modify the lesson.
    connect(&fileActions, &FileActions::aboutToOpen, this, &LessonActions::stopEditing);
    connect(&appearance, &Appearance::aboutToPresent, this, &LessonActions::stopEditing);
}

void LessonActions::showChooser()
{
    auto *chooser = new LessonChooser(m_session, &m_window);
    connect(chooser, &LessonChooser::lessonActivated, this, &LessonActions::open);
    connect(chooser, &LessonChooser::openFileRequested, &m_fileActions, &FileActions::showOpenDialog,
            Qt::QueuedConnection);
    connect(chooser, &LessonChooser::newLessonRequested, this, &LessonActions::createLesson,
            Qt::QueuedConnection);
    chooser->open();
}

void LessonActions::open(const Lesson &lesson)
{
    m_fileActions.maybeLoadContent(lesson);
}

void LessonActions::close()
{
    const bool wasModified = m_fileActions.file().isModified();
    if (!m_player.lesson() || !m_fileActions.maybeSave())
        return;
    m_workspace.focusPlotGrid();
    // Keep the scene. Its edits count as unsaved changes, unless maybeSave() has just prompted for them.
    m_session.reportError(
        m_fileActions.loadContent(SceneDocument{.scene = m_session.document().compiledScene().scene}, {},
                                  !wasModified && m_player.isSceneModified()));
}

void LessonActions::createLesson()
{
    if (!m_player.lesson())
        addPage(m_session.document()).value();
    else if (m_fileActions.maybeSave())
        m_session.reportError(
            m_fileActions.loadContent(createLessonFromScene(m_session.document()), {}, true));
    else
        return;
    startEditing();
}

void LessonActions::startEditing()
{
    if (!m_editor) {
        // In edit mode the scene is the page's scene, so pending edits must first be stored or reverted.
        if (!maybeStoreScene(m_session, m_window))
            return;
        if (m_player.isSceneModified())
            m_player.resetPage();
        m_appearance.setPresenting(false);
        m_player.setEditing(true);
        m_editor = new LessonEditor(m_player);
        connect(m_editor, &LessonEditor::saveRequested, &m_fileActions, &FileActions::save);
        connect(m_editor, &LessonEditor::editingFinished, this, &LessonActions::stopEditing);
    }
    m_workspace.setEditor(m_editor);
    m_editor->focusTitle();
}

void LessonActions::stopEditing()
{
    if (!m_editor)
        return;
    m_workspace.focusPlotGrid();
    m_workspace.setEditor(nullptr);
    std::exchange(m_editor, nullptr)->deleteLater(); // may be called from the editor's own button
    m_player.setEditing(false);
}

void LessonActions::addSceneAsPage()
{
    m_session.reportError(addPage(m_session.document()).transform([this] {
        if (m_session.isPresenting())
            emit m_session.statusMessageRequested(
                tr("This scene is now page %1.").arg(m_player.pageIndex() + 1));
        else
            startEditing();
    }));
}

void LessonActions::storeSceneInPage()
{
    const Expected<> result = updatePage(m_session.document());
    emit m_session.statusMessageRequested(result ? tr("The page now opens on this scene.")
                                                 : result.error().message);
}

void LessonActions::onPageEntered()
{
    if (!m_player.lesson())
        return stopEditing();
    if (!m_panel) {
        m_workspace.lessonContainer().setPanel(m_panel = new LessonPanel(m_player));
        connect(&m_panel->pageView(), &PageView::focusReleased, &m_workspace, &Workspace::focusPlotGrid);
        connect(m_panel, &LessonPanel::editRequested, this, &LessonActions::startEditing);
        connect(m_panel, &LessonPanel::closeRequested, this, &LessonActions::close);
    }
    if (m_player.isEditing())
        return;
    if (m_player.isAwaitingPrediction() && m_player.page().question->kind == Question::Kind::Outcome)
        m_panel->pageView().focusChoices();
    else if (m_player.isAwaitingPrediction() || !m_panel->isAncestorOf(m_window.focusWidget()))
        m_workspace.focusPlotGrid();
}

void LessonActions::syncPrediction()
{
    PlotGrid &plotGrid = m_workspace.plotGrid();
    const bool isPredicting = m_player.isAwaitingPrediction() && m_player.lesson() &&
                              m_player.page().question &&
                              m_player.page().question->kind == Question::Kind::EndPoint;
    if (std::exchange(m_isPredicting, isPredicting) != isPredicting)
        plotGrid.setPredicting(isPredicting);
    if (plotGrid.prediction() != m_player.predictedPoint())
        plotGrid.setPrediction(m_player.predictedPoint());
}

// Handles the key presses that the focus widget ignored.
bool LessonActions::eventFilter(QObject *, QEvent *event)
{
    if (event->type() != QEvent::KeyPress || !m_player.isAwaitingPrediction())
        return false;
    const int key = static_cast<QKeyEvent *>(event)->key();
    if (key >= Qt::Key_1 && key <= Qt::Key_9)
        m_player.setChoiceIndex(key - Qt::Key_1);
    else if ((key == Qt::Key_Return || key == Qt::Key_Enter) &&
             (m_player.choiceIndex() || m_player.predictedPoint()))
        m_player.advance();
    else
        return false;
    return true;
}

} // namespace downhill
