// Completes the deferred reduction (QR factorization) of a large linear fit in the background: for the
// document's objective, and for the edits that need the reduced form before they can be committed.
#pragma once

#include "ui/jobs/progressivecache.h"
#include "ui/model/document.h"

#include <deque>

namespace downhill {

class FitReducer : public QObject
{
public:
    // Called while the document's own reduction is complete. It either finishes and returns nullopt, or
    // returns a scene to reduce and is called again with the result as `reduced`, which is null at first.
    using Edit = std::function<std::optional<CompiledScene>(const CompiledScene *reduced)>;

    FitReducer(Document &document, JobManager &jobManager);

    // Edits run in order, and at once if nothing has to be reduced. Pending edits are dropped by
    // cancellation, by replacing the document, and by undo or redo, since a later commit would erase the redo
    // entries.
    void enqueueEdit(Edit edit);

    // Waits modally for the pending edits. Call before saving or discarding the document.
    void waitForEdits() const;

private:
    void onDocumentChanged();
    void onReductionUpdated();
    void runEdits(std::shared_ptr<const CompiledScene> reduced);
    void requestReduction(const CompiledScene &compiledScene);

    Document &m_document;
    std::deque<Edit> m_edits;
    ProgressiveCache<ObjectivePtr, CompiledScene> m_reduction;
};

} // namespace downhill
