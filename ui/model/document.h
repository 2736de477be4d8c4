// The edited scene and its undo stack. Every edit is validated and undoable.
//
// While scene() holds invalid text, error() describes it and compiledScene() is the last valid scene, which
// still receives all other edits. Both always have the same number of runs.
#pragma once

#include "core/scene/compiledscene.h"

#include <QObject>

class QUndoStack;

namespace downhill {

class SceneReconciler;
struct Lesson;

// Copies ViewOptions::x, y and camera.
void copyViewport(const ViewOptions &from, ViewOptions &to);

class Document : public QObject
{
    Q_OBJECT

public:
    // Must be deterministic: it may be called several times, on copies of the scene.
    using Edit = std::function<void(Scene &)>;

    explicit Document(CompiledScene compiledScene);
    ~Document() override;

    const Scene &scene() const { return m_state.scene; }
    const CompiledScene &compiledScene() const { return m_compiledScene; }
    const std::optional<Error> &error() const { return m_error; }

    // `undoText` follows "Undo" in the menu, as in "move start". An invalid edit is rejected and changes
    // nothing. Consecutive edits with the same `mergeKey` form one undo entry until endMerge(). A changed
    // formula or rule also updates the starts, sliders, hyperparameters and view.
    Expected<> edit(const QString &undoText, const Edit &change, const QString &mergeKey = {});

    // Like edit(), for text being typed: invalid text is kept and reported by error().
    void editText(const QString &undoText, const Edit &change, const QString &mergeKey);

    // Call on mouse release or when a field loses focus.
    void endMerge() { ++m_mergeEpoch; }

    // Changes ViewOptions::x, y or camera. Not undoable, and does not mark the document as modified.
    Expected<> setViewport(const std::function<void(ViewOptions &)> &change);

    // Commits a scene that the caller has already compiled, without reconciling it. If `keepInvalidText`,
    // it must have the current run count, and scene() keeps its formula and update rules.
    void commitCompiledScene(const QString &undoText, CompiledScene compiledScene,
                             bool keepInvalidText = false);

    // Replaces the scene as one undo entry, as when an example is loaded.
    Expected<> replaceScene(const QString &undoText, const Scene &scene);

    // Replaces the scene and clears the undo stack, as when a file is opened.
    void reset(CompiledScene compiledScene, std::shared_ptr<const Lesson> lesson = {});

    // Adopts the objective of `reduced`, whose QR reduction is complete. The scene is unchanged, so there is
    // no undo entry.
    void applyReduction(const CompiledScene &reduced);

    // The open lesson, or null. It is saved and undone with the scene.
    const std::shared_ptr<const Lesson> &lesson() const { return m_state.lesson; }
    int pageIndex() const { return m_state.pageIndex; }

    // Does not change the scene.
    void setLesson(const QString &undoText, std::shared_ptr<const Lesson> lesson, int pageIndex = 0,
                   const QString &mergeKey = {});

    // Like setLesson(), but also loads the scene of page `pageIndex`.
    Expected<> openPage(const QString &undoText, std::shared_ptr<const Lesson> lesson, int pageIndex);

    // While a lesson is being edited, every scene change is also written to its current page.
    void setEditingLesson(bool isEditing) { m_isEditingLesson = isEditing; }

    QUndoStack &undoStack() const { return *m_undoStack; }

signals:
    void changed();  // for Session; views use Session::subscribe
    void replaced(); // after replaceScene(), reset() or openPage()
    void restored(); // after undo or redo

private:
    class Command;
    struct State
    {
        Scene scene;
        Scene lastValidScene; // `scene` without its invalid text
        std::shared_ptr<const Lesson> lesson;
        int pageIndex = 0;
        bool operator==(const State &) const = default;
    };

    Expected<> applyEdit(const QString &undoText, const Edit &change, const QString &mergeKey,
                         bool keepInvalidText);
    Expected<CompiledScene> compile(const Scene &scene) const;
    Expected<CompiledScene> reconcileAndCompile(Scene &scene) const;
    void commit(const QString &undoText, State next, CompiledScene compiledScene, const QString &mergeKey);
    void syncLessonPage(State &state) const;
    void setState(State state, CompiledScene compiledScene);

    State m_state;
    CompiledScene m_compiledScene;
    std::optional<Error> m_error;
    std::unique_ptr<QUndoStack> m_undoStack;
    int m_mergeEpoch = 0;
    bool m_isEditingLesson = false;
    std::unique_ptr<SceneReconciler> m_reconciler;
};

} // namespace downhill
