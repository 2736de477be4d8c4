#include "ui/export/export.h"

#include "core/base/tr.h"
#include "core/codegen/pythonscript.h"
#include "core/serialization/csvexport.h"
#include "core/serialization/fileio.h"
#include "ui/export/gif.h"
#include "ui/export/handout.h"
#include "ui/export/vectorexport.h"

#include <QBuffer>
#include <QFileInfo>

namespace downhill {
namespace {

FigureOptions resolveFigureOptions(const ExportRequest &request)
{
    FigureOptions options = request.figure;
    if (!options.size.isValid())
        options.size = defaultImageSize(request.format);
    return options;
}

bool hasIncompleteRuns(const RunSnapshot &results)
{
    return results.runs.empty() || results.compiledScene.isReductionPending() ||
           std::ranges::contains(results.isComplete, false);
}

// Returns null if canceled.
RunSnapshotPtr completeRuns(const RunSnapshot &results, const TaskContext &task)
{
    if (!hasIncompleteRuns(results))
        return std::make_shared<const RunSnapshot>(results);
    const auto compiledScene = completeReduction(results.compiledScene, {task.stopToken});
    return compiledScene ? computeRunSnapshot(*compiledScene, task) : nullptr;
}

Expected<> writeFormat(QIODevice &out, const ExportRequest &request, const TaskContext &parentTask)
{
    using enum ExportFormat;
    if (request.format == Downhill)
        return writeBytes(out, serializeSceneFile(request.content));
    if (request.isHandout())
        return writeHandout(out, std::get<Lesson>(request.content), request.figure, parentTask);

    // The fractions are rough shares of the export time.
    const double runFraction = hasIncompleteRuns(request.results) ? 0.3 : 0;
    const RunSnapshotPtr results = completeRuns(request.results, parentTask.makeSubtask({0, runFraction}));
    const TaskContext task = parentTask.makeSubtask({runFraction, 1});
    if (!results)
        return makeCanceledError();
    if (request.format == Csv)
        return writeStepsCsv(out, results->compiledScene, results->runs, task);
    if (request.format == Python)
        return writePythonScript(out, results->compiledScene, results->runs, task);

    Figure figure(results, resolveFigureOptions(request),
                  task.makeSubtask({0, request.format == Gif ? 0.2 : 0.8}));
    if (request.format == Gif)
        return writeGif(out, figure, request.speed, task.makeSubtask({0.2, 1}));
    if (request.format == Svg)
        return writeSvg(out, figure);
    if (request.format == Pdf)
        return writePdf(out, figure);
    const QImage image = figure.renderImage(figure.finalStep());
    task.reportProgress(0.8);
    QBuffer pngBuffer; // libpng prints to stderr on a write error
    if (!task.isCanceled() && !image.save(&pngBuffer, "PNG"))
        return makeError(
            Tr::tr("Cannot encode a PNG image of %1 × %2 pixels.").arg(image.width()).arg(image.height()));
    return writeBytes(out, pngBuffer.data(), task);
}

} // namespace

Expected<ExportFormat> detectExportFormat(const QString &path)
{
    const qsizetype index = exportSuffixes().indexOf(QFileInfo(path).suffix().toLower());
    if (index < 0)
        return makeError(
            Tr::tr("The name “%1” must end in one of: .%2").arg(path, exportSuffixes().join(" .")));
    return ExportFormat(index);
}

Expected<> writeExport(QIODevice &out, const ExportRequest &request, const TaskContext &task)
{
    Expected<> result = writeFormat(out, request, task);
    task.reportProgress(1);
    return task.isCanceled() ? makeCanceledError() : result;
}

Expected<> exportToFile(const QString &path, const ExportRequest &request, const TaskContext &task)
{
    InputId inputId = InputId::Output;
    const Expected<> result = writeFileAtomically(path, [&](QIODevice &out) {
        Expected<> exportResult = writeExport(out, request, task);
        if (!exportResult) // writeFileAtomically() keeps only the message
            inputId = exportResult.error().inputId;
        return exportResult;
    });
    return result.transform_error(attributeTo(inputId));
}

QImage renderExportImage(const ExportRequest &request, const TaskContext &task)
{
    if (request.isHandout())
        return renderFirstPage(std::get<Lesson>(request.content), request.figure, task);
    const RunSnapshotPtr results = completeRuns(request.results, task);
    if (!results)
        return {};
    Figure figure(results, resolveFigureOptions(request), task);
    const QImage image = figure.renderImage(figure.finalStep());
    return task.isCanceled() ? QImage() : image;
}

} // namespace downhill
