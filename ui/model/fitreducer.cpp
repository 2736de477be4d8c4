#include "ui/model/fitreducer.h"

#include "ui/jobs/blockingtask.h"

namespace downhill {

FitReducer::FitReducer(Document &document, JobManager &jobManager)
    : m_document(document), m_reduction({&jobManager, [this] { onReductionUpdated(); }})
{
    connect(&document, &Document::changed, this, [this] { onDocumentChanged(); });
    for (const auto signal : {&Document::replaced, &Document::restored}) {
        connect(&document, signal, this, [this] {
            m_edits.clear();
            onDocumentChanged();
        });
    }
    onDocumentChanged();
}

void FitReducer::enqueueEdit(Edit edit)
{
    m_edits.push_back(std::move(edit));
    if (m_edits.size() == 1)
        runEdits(nullptr);
}

void FitReducer::waitForEdits() const
{
    waitUntil([this] { return m_edits.empty(); });
}

// Runs no edit, because the change may come from within the undo stack.
void FitReducer::onDocumentChanged()
{
    if (m_document.compiledScene().isReductionPending())
        requestReduction(m_document.compiledScene());
    else if (m_edits.empty())
        m_reduction.clear();
}

void FitReducer::onReductionUpdated()
{
    const bool isForDocument = m_reduction.key() == m_document.compiledScene().objective;
    const std::shared_ptr<const CompiledScene> reduced = m_reduction.currentValue();
    m_reduction.clear();
    if (!reduced) // canceled
        return m_edits.clear();
    if (isForDocument)
        m_document.applyReduction(*reduced);
    runEdits(isForDocument ? nullptr : reduced);
}

void FitReducer::runEdits(std::shared_ptr<const CompiledScene> reduced)
{
    for (; !m_edits.empty(); reduced.reset()) {
        if (m_document.compiledScene().isReductionPending())
            return requestReduction(m_document.compiledScene());
        Edit edit = std::move(m_edits.front());
        m_edits.pop_front();
        if (const std::optional<CompiledScene> unreduced = edit(reduced.get())) {
            m_edits.push_front(std::move(edit));
            return requestReduction(*unreduced);
        }
    }
}

void FitReducer::requestReduction(const CompiledScene &compiledScene)
{
    const auto reduce = [compiledScene](const TaskContext &task) {
        return CacheLevel<CompiledScene>{completeReduction(compiledScene, task)};
    };
    if (m_reduction.updateKey(compiledScene.objective))
        m_reduction.start({}, reduce, Debounce::Never);
}

} // namespace downhill
