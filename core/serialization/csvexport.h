// Streams the steps of runs as text, with round-trip precision.
#pragma once

#include "core/scene/compiledscene.h"

class QIODevice;

namespace downhill {

// Quotes `text` as needed, and prevents a spreadsheet from evaluating it as a formula.
QByteArray escapeCsvCell(const QString &text);

// Writes the text that `append` produces for each step of `run`.
Expected<> writeEachStep(QIODevice &out, const Run &run,
                         const std::function<void(QByteArray &, int n)> &append,
                         const TaskContext &task = {});

// Writes a header and one row per step of each run. Non-finite numbers become empty cells.
Expected<> writeStepsCsv(QIODevice &out, const CompiledScene &compiledScene, std::span<const RunPtr> runs,
                         const TaskContext &task = {});

} // namespace downhill
