// The .downhill format: versioned JSON that holds a scene or a lesson with its data, and round-trips exactly.
// Parsing validates the structure; compileScene() validates the values.
#pragma once

#include "core/base/error.h"
#include "core/lessons/lesson.h"

#include <map>
#include <variant>

namespace downhill {

// Incremented only if a key changes meaning. A new key needs no new version: older releases open files that
// omit it, and reject the others by naming the key.
constexpr int fileVersion = 1;

struct SceneDocument
{
    QString title;
    QString description;
    Scene scene;
    bool operator==(const SceneDocument &) const = default;
};

using SceneFile = std::variant<SceneDocument, Lesson>;

// The scene, or that of a lesson's first page.
const Scene &firstScene(const SceneFile &file);

Expected<SceneFile> parseSceneFile(const QByteArray &json);
QByteArray serializeSceneFile(const SceneFile &file);

// Errors name the file. A failed save leaves `path` unchanged.
Expected<SceneFile> loadSceneFile(const QString &path);
Expected<> saveSceneFile(const QString &path, const SceneFile &file);

// The files of a Qt resource directory, by base name. They are compiled in, so an error aborts.
std::map<QString, SceneFile> loadBuiltInFiles(const QString &directory);

} // namespace downhill
