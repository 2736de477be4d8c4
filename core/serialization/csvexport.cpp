#include "core/serialization/csvexport.h"

#include "core/optimizer/method.h"
#include "core/serialization/fileio.h"
#include "core/serialization/jsonwriter.h"

namespace downhill {

QByteArray escapeCsvCell(const QString &text)
{
    QByteArray cell = text.toUtf8();
    const QByteArray trimmed = cell.trimmed();
    if (!trimmed.isEmpty() && QByteArray("=+-@").contains(trimmed.front()))
        cell.prepend('\'');
    // Semicolons and tabs too, because some spreadsheets split at those.
    if (std::ranges::any_of(cell, [](char c) { return QByteArray("\",;\t\r\n").contains(c); }))
        return '"' + cell.replace('"', "\"\"") + '"';
    return cell;
}

Expected<> writeEachStep(QIODevice &out, const Run &run,
                         const std::function<void(QByteArray &, int n)> &append, const TaskContext &task)
{
    constexpr qsizetype chunkSize = 1 << 16;
    const int lastStep = run.lastStep();
    QByteArray text;
    for (int n = 0; n <= lastStep; ++n) {
        append(text, n);
        if (text.size() < chunkSize && n < lastStep)
            continue;
        if (auto result = writeBytes(out, text, task); !result)
            return result;
        text.resize(0);
        task.reportProgress((n + 1.0) / (lastStep + 1));
    }
    return {};
}

Expected<> writeStepsCsv(QIODevice &out, const CompiledScene &compiledScene, std::span<const RunPtr> runs,
                         const TaskContext &task)
{
    QByteArray header = "run,method,rate,options,verdict,step";
    for (const QString &variable : compiledScene.objective->variables())
        header += ',' + escapeCsvCell(variable);
    header += ",value";
    for (const QString &variable : compiledScene.objective->variables())
        header += ',' + escapeCsvCell("gradient_" + variable);
    if (auto result = writeBytes(out, header + ",step_length\n"); !result)
        return result;

    for (int i = 0; i < runs.size(); ++i) {
        const Run &run = *runs[i];
        const RunOptions &options = compiledScene.scene.runs[i];
        QByteArray rowPrefix = QByteArray::number(i + 1) + ',' +
                               escapeCsvCell(options.customRule.isEmpty() ? options.method : "rule") + ',';
        appendNumber(rowPrefix, run.learningRate);
        rowPrefix += ',' + escapeCsvCell(describeActiveOptions(options).join(", ")) + ',' +
                     escapeCsvCell(outcomeId(run.outcome.kind)) + ',';
        const auto appendRow = [&](QByteArray &text, int n) {
            const auto appendCell = [&](double value) { appendNumber(text += ',', value, ""); };
            appendInteger(text += rowPrefix, n);
            std::ranges::for_each(run.point(n), appendCell);
            appendCell(run.value(n));
            std::ranges::for_each(run.gradient(n), appendCell);
            appendCell(run.stepLength(n));
            text += '\n';
        };
        const TaskContext subtask = task.makeSubtask({double(i) / runs.size(), (i + 1.0) / runs.size()});
        if (auto result = writeEachStep(out, run, appendRow, subtask); !result)
            return result;
    }
    return {};
}

} // namespace downhill
