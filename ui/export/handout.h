// Writes a lesson as a printable PDF, with the title, text, exercise and figure of each lesson page.
#pragma once

#include "ui/export/exportrequest.h"

#include <QImage>

class QIODevice;

namespace downhill {

// Without `options.showOutcomes`, writes a worksheet: answers are omitted, and a page with a question shows
// only its start. An error names any invalid page.
Expected<> writeHandout(QIODevice &out, const Lesson &lesson, const FigureOptions &options,
                        const TaskContext &task);

// For the preview. Returns a null image if canceled or if the first lesson page is invalid.
QImage renderFirstPage(const Lesson &lesson, const FigureOptions &options, const TaskContext &task);

} // namespace downhill
