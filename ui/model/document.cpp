#include "ui/model/document.h"

#include "core/lessons/question.h"
#include "core/scene/viewport.h"
#include "ui/model/scenereconciler.h"

#include <QUndoStack>

#include <ranges>

namespace downhill {
void copyViewport(const ViewOptions &from, ViewOptions &to)
{
    to.x = from.x;
    to.y = from.y;
    to.camera = from.camera;
}

class Document::Command : public QUndoCommand
{
public:
    Command(Document &document, const QString &undoText, State after, QString mergeKey)
        : QUndoCommand(undoText), m_document(document), m_before(document.m_state), m_after(std::move(after)),
          m_mergeKey(std::move(mergeKey)), m_mergeEpoch(document.m_mergeEpoch)
    {
    }

    int id() const override { return m_mergeKey.isEmpty() ? -1 : 1; }
    void undo() override { applyTransition(m_after, m_before); }

    void redo() override
    {
        // QUndoStack::push() makes the first call, and commit() applies that state itself.
        if (std::exchange(m_isPushed, true))
            applyTransition(m_before, m_after);
    }

    bool mergeWith(const QUndoCommand *other) override
    {
        const auto *next = static_cast<const Command *>(other);
        if (next->m_mergeKey != m_mergeKey || next->m_mergeEpoch != m_mergeEpoch)
            return false;
        m_after = next->m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    // Preserves the current viewport unless this entry changed the viewport, formula or page.
    void applyTransition(const State &from, State to)
    {
        const auto makeViewKey = [](const State &state) {
            const Scene &scene = state.lastValidScene;
            return std::tie(scene.view.x, scene.view.y, scene.view.camera, scene.formula, state.pageIndex);
        };
        if (makeViewKey(from) == makeViewKey(to)) {
            const bool matchesPage = to.lesson && to.lesson->pages[to.pageIndex].scene == to.lastValidScene;
            copyViewport(m_document.scene().view, to.scene.view);
            copyViewport(m_document.scene().view, to.lastValidScene.view);
            if (matchesPage)
                m_document.syncLessonPage(to);
        }
        m_document.endMerge();
        CompiledScene compiledScene = m_document.compile(to.lastValidScene).value(); // it compiled before
        m_document.setState(std::move(to), std::move(compiledScene));
        emit m_document.restored();
    }

    Document &m_document;
    State m_before;
    State m_after;
    QString m_mergeKey;
    int m_mergeEpoch;
    bool m_isPushed = false;
};

Document::Document(CompiledScene compiledScene)
    : m_state{compiledScene.scene, compiledScene.scene, {}}, m_compiledScene(std::move(compiledScene)),
      m_undoStack(std::make_unique<QUndoStack>()), m_reconciler(std::make_unique<SceneReconciler>())
{
    constexpr int undoLimit = 500; // each entry may retain a data set
    m_undoStack->setUndoLimit(undoLimit);
}

Document::~Document()
{
    m_undoStack->blockSignals(true); // ~QUndoStack emits cleanChanged()
}

Expected<> Document::edit(const QString &undoText, const Edit &change, const QString &mergeKey)
{
    return applyEdit(undoText, change, mergeKey, false);
}

void Document::editText(const QString &undoText, const Edit &change, const QString &mergeKey)
{
    applyEdit(undoText, change, mergeKey, true).value();
}

Expected<> Document::setViewport(const std::function<void(ViewOptions &)> &change)
{
    State next = m_state;
    change(next.lastValidScene.view);
    if (next.lastValidScene.view == m_state.lastValidScene.view)
        return {};
    return compile(next.lastValidScene).transform([&](CompiledScene compiledScene) {
        next.scene.view = next.lastValidScene.view;
        syncLessonPage(next);
        setState(std::move(next), std::move(compiledScene));
    });
}

void Document::commitCompiledScene(const QString &undoText, CompiledScene compiledScene, bool keepInvalidText)
{
    State next{compiledScene.scene, compiledScene.scene, m_state.lesson, m_state.pageIndex};
    if (keepInvalidText) {
        next.scene.formula = scene().formula;
        for (const auto &[run, typedRun] : std::views::zip(next.scene.runs, scene().runs))
            run.customRule = typedRun.customRule;
    }
    commit(undoText, std::move(next), std::move(compiledScene), {});
}

Expected<> Document::replaceScene(const QString &undoText, const Scene &scene)
{
    return compile(scene).transform([&](CompiledScene compiledScene) {
        commitCompiledScene(undoText, std::move(compiledScene));
        emit replaced();
    });
}

void Document::reset(CompiledScene compiledScene, std::shared_ptr<const Lesson> lesson)
{
    State next{compiledScene.scene, compiledScene.scene, std::move(lesson)};
    m_undoStack->clear();
    setState(std::move(next), std::move(compiledScene));
    emit replaced();
}

void Document::applyReduction(const CompiledScene &reduced)
{
    setState(m_state, compileScene(m_state.lastValidScene, &reduced).value());
}

void Document::setLesson(const QString &undoText, std::shared_ptr<const Lesson> lesson, int pageIndex,
                         const QString &mergeKey)
{
    commit(undoText, {m_state.scene, m_state.lastValidScene, std::move(lesson), pageIndex}, m_compiledScene,
           mergeKey);
}

Expected<> Document::openPage(const QString &undoText, std::shared_ptr<const Lesson> lesson, int pageIndex)
{
    return compile(lesson->pages[pageIndex].scene).transform([&](CompiledScene compiledScene) {
        State next{compiledScene.scene, compiledScene.scene, std::move(lesson), pageIndex};
        commit(undoText, std::move(next), std::move(compiledScene), {});
        emit replaced();
    });
}

Expected<> Document::applyEdit(const QString &undoText, const Edit &change, const QString &mergeKey,
                               bool keepInvalidText)
{
    State next = m_state;
    change(next.scene);
    Scene reconciled = next.scene;
    Expected<CompiledScene> compiledScene = reconcileAndCompile(reconciled);
    if (compiledScene) {
        next.scene = next.lastValidScene = compiledScene->scene;
        commit(undoText, std::move(next), *std::move(compiledScene), mergeKey);
        return {};
    }
    // The error may come from text that was already invalid, in which case the edit still applies.
    if (m_error) {
        Scene validScene = next.lastValidScene;
        change(validScene);
        compiledScene = reconcileAndCompile(validScene);
    }
    if (!compiledScene && !keepInvalidText)
        return std::unexpected(compiledScene.error());
    if (compiledScene) {
        next.lastValidScene = compiledScene->scene;
        if (next.lastValidScene.formula != m_state.lastValidScene.formula)
            next.scene = reconciled; // it also needs start coordinates for the new variables
    }
    commit(undoText, std::move(next), compiledScene ? *compiledScene : m_compiledScene, mergeKey);
    return {};
}

Expected<CompiledScene> Document::compile(const Scene &scene) const
{
    return compileScene(scene, &m_compiledScene, ReductionPolicy::DeferIfSlow);
}

Expected<CompiledScene> Document::reconcileAndCompile(Scene &scene) const
{
    m_reconciler->reconcile(scene, m_compiledScene);
    pinViewport(scene, m_compiledScene);
    return compile(scene);
}

void Document::commit(const QString &undoText, State next, CompiledScene compiledScene,
                      const QString &mergeKey)
{
    syncLessonPage(next);
    if (next == m_state)
        return;
    m_undoStack->push(new Command(*this, undoText, next, mergeKey));
    setState(std::move(next), std::move(compiledScene));
}

void Document::syncLessonPage(State &state) const
{
    if (!m_isEditingLesson || !state.lesson ||
        state.lesson->pages[state.pageIndex].scene == state.lastValidScene)
        return;
    auto lesson = std::make_shared<Lesson>(*state.lesson);
    setPageScene(lesson->pages[state.pageIndex], state.lastValidScene);
    state.lesson = std::move(lesson);
}

void Document::setState(State state, CompiledScene compiledScene)
{
    m_reconciler->recordValues(m_compiledScene);
    m_state = std::move(state);
    m_compiledScene = std::move(compiledScene);
    m_error.reset();
    if (m_state.scene != m_state.lastValidScene) {
        Scene editedScene = m_state.scene;
        if (const Expected<CompiledScene> result = reconcileAndCompile(editedScene); !result)
            m_error = result.error();
    }
    emit changed();
}

} // namespace downhill
