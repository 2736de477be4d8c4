// The options common to all commands, and the loading of a command's input from them and the file.
#pragma once

#include "app/options/arguments.h"
#include "core/scene/compiledscene.h"
#include "core/serialization/scenefile.h"

namespace downhill {

struct OptionGroup
{
    QString title;
    std::vector<Option> options;
};
std::vector<OptionGroup> commonOptions();

// Overrides the fields of `scene` whose options are set.
Expected<Scene> applyOptions(Scene scene, const Arguments &arguments);

// The input file with the common options applied.
struct CommandInput
{
    std::optional<CompiledScene> compiledScene; // empty only for the window command without input
    std::optional<SceneFile> content;           // the scene or lesson, updated with the compiled scene
    int pageIndex = 0;                          // for a lesson
    QString path;                               // empty if no file was given
    bool isModified = false;                    // whether options changed the file's content
};

// Validates and compiles the scene. Chooses a starting point and a learning rate if none is given.
Expected<CommandInput> loadCommandInput(const Arguments &arguments, bool isWindowCommand);

} // namespace downhill
