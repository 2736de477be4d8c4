// Whole-file I/O, with errors that name the file and the cause.
#pragma once

#include "core/base/error.h"
#include "core/base/parallel.h"

#include <functional>

class QIODevice;

namespace downhill {

// Rejects a file that exceeds the file size limit.
Expected<QByteArray> readFileContents(const QString &path);

// `path` holds either the complete output of `write` or its previous contents. `write` aborts by returning an
// error.
Expected<> writeFileAtomically(const QString &path, const std::function<Expected<>(QIODevice &)> &write);

// Fails without writing if `task` is canceled.
Expected<> writeBytes(QIODevice &out, const QByteArray &bytes, const TaskContext &task = {});

std::unexpected<Error> makeDeviceError(const QIODevice &out); // for its last failed write
std::unexpected<Error> makeCanceledError();
std::unexpected<Error> makeFileSizeError();

Error prependFileName(const QString &path, Error error);

} // namespace downhill
