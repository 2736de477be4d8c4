// Export entry points for the GUI and the command line. They block, run on any thread and need no display.
#pragma once

#include "ui/export/exportrequest.h"

#include <QImage>

class QIODevice;

namespace downhill {

// Matches the suffix of `path`, ignoring case.
Expected<ExportFormat> detectExportFormat(const QString &path);

// Cancellation is reported as an error.
Expected<> writeExport(QIODevice &out, const ExportRequest &request, const TaskContext &task = {});

// On failure, `path` is unchanged. An I/O error is attributed to InputId::Output.
Expected<> exportToFile(const QString &path, const ExportRequest &request, const TaskContext &task = {});

// Renders the PNG image, or the first page of a handout. Returns a null image if canceled.
QImage renderExportImage(const ExportRequest &request, const TaskContext &task = {});

} // namespace downhill
