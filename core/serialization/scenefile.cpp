#include "core/serialization/scenefile.h"

#include "core/base/limits.h"
#include "core/serialization/fileio.h"

#include <QDir>

namespace downhill {

const Scene &firstScene(const SceneFile &file)
{
    const auto *lesson = std::get_if<Lesson>(&file);
    return lesson ? lesson->pages.front().scene : std::get<SceneDocument>(file).scene;
}

Expected<SceneFile> loadSceneFile(const QString &path)
{
    return readFileContents(path).and_then([&](const QByteArray &json) {
        return parseSceneFile(json).transform_error(std::bind_front(prependFileName, path));
    });
}

std::map<QString, SceneFile> loadBuiltInFiles(const QString &directory)
{
    std::map<QString, SceneFile> files;
    for (const QFileInfo &info : QDir(directory).entryInfoList(QDir::Files)) {
        Expected<SceneFile> file = loadSceneFile(info.filePath());
        if (!file)
            qFatal("%s", qUtf8Printable(file.error().message));
        files.emplace(info.baseName(), *std::move(file));
    }
    return files;
}

Expected<> saveSceneFile(const QString &path, const SceneFile &file)
{
    return writeFileAtomically(path, [&](QIODevice &device) -> Expected<> {
        // Never replace a loadable file with one that cannot be loaded.
        const QByteArray text = serializeSceneFile(file);
        if (text.size() > limit::maxFileBytes)
            return makeFileSizeError();
        // A failed write makes the commit fail, which reports it.
        return parseSceneFile(text).transform([&](const SceneFile &) { device.write(text); });
    });
}

} // namespace downhill
