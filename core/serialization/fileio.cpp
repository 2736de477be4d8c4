#include "core/serialization/fileio.h"

#include "core/base/limits.h"
#include "core/base/tr.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

namespace downhill {
namespace {

// When the disk fills during a large write, QSaveFile does a short write, records no error and would commit.
// Retrying the remainder exposes the error.
class FullWriteDevice : public QIODevice
{
public:
    explicit FullWriteDevice(QSaveFile &file) : m_file(file) { open(WriteOnly | Unbuffered); }

protected:
    qint64 readData(char *, qint64) override { return -1; }
    qint64 writeData(const char *data, qint64 size) override
    {
        for (qint64 totalWritten = 0; totalWritten < size;) {
            const qint64 written = m_file.write(data + totalWritten, size - totalWritten);
            if (written <= 0) {
                setErrorString(m_file.errorString());
                return -1;
            }
            totalWritten += written;
        }
        return size;
    }

private:
    QSaveFile &m_file;
};

} // namespace

Expected<QByteArray> readFileContents(const QString &path)
{
    const auto makeReadError = [&](const QString &cause) {
        return makeError(Tr::tr("Cannot open %1: %2").arg(QDir::toNativeSeparators(path), cause));
    };
    QFile file(path);
    if (QFileInfo(path).isDir())
        return makeReadError(Tr::tr("The path is a directory."));
    if (!file.open(QIODevice::ReadOnly))
        return makeReadError(file.errorString() + '.');

    // Read in chunks, because a pipe has no size.
    constexpr qint64 chunkSize = 1 << 16;
    QByteArray bytes;
    for (qint64 size = file.size(); size <= limit::maxFileBytes; size = bytes.size()) {
        const QByteArray chunk = file.read(bytes.isEmpty() ? std::max(size, chunkSize) : chunkSize);
        if (file.error() != QFile::NoError)
            return makeReadError(file.errorString() + '.');
        if (chunk.isEmpty())
            return bytes;
        bytes += chunk;
    }
    return makeReadError(makeFileSizeError().error().message);
}

Expected<> writeFileAtomically(const QString &path, const std::function<Expected<>(QIODevice &)> &write)
{
    const auto makeWriteError = [&](const QString &cause) {
        return makeError(Tr::tr("Cannot save %1: %2").arg(QDir::toNativeSeparators(path), cause));
    };
    // QSaveFile would replace a pipe or a device with a regular file.
    if (const QFileInfo target(path); target.exists() && !target.isFile() && !target.isDir())
        return makeWriteError(Tr::tr("The path is not a regular file."));
    // Unbuffered, because Qt 6.4 reports no cause for a failed flush, and commit() ignores the failure.
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        return makeWriteError(file.errorString() + '.');
    FullWriteDevice out(file);
    if (auto result = write(out); !result)
        return makeWriteError(result.error().message);
    if (!file.commit())
        return makeWriteError(file.errorString() + '.');
    return {};
}

Expected<> writeBytes(QIODevice &out, const QByteArray &bytes, const TaskContext &task)
{
    if (task.isCanceled())
        return makeCanceledError();
    return out.write(bytes) == bytes.size() ? Expected<>() : makeDeviceError(out);
}

std::unexpected<Error> makeDeviceError(const QIODevice &out)
{
    return makeError(out.errorString() + '.', InputId::Output);
}

std::unexpected<Error> makeCanceledError()
{
    return makeError(Tr::tr("The export was cancelled."));
}

std::unexpected<Error> makeFileSizeError()
{
    return makeError(
        Tr::tr("The file size exceeds the limit of %1 MB.").arg(limit::maxFileBytes / 1'000'000));
}

Error prependFileName(const QString &path, Error error)
{
    error.message = QFileInfo(path).fileName() + ": " + error.message;
    return error;
}

} // namespace downhill
