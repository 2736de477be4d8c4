// Generates a minimal NumPy script that reproduces a scene's runs and prints their final iterates. User text
// appears only in comments and sanitized identifiers.
#pragma once

#include "core/scene/compiledscene.h"

class QIODevice;

namespace downhill {

// Each run takes the same number of steps as in `runs`.
Expected<> writePythonScript(QIODevice &out, const CompiledScene &compiledScene, std::span<const RunPtr> runs,
                             const TaskContext &task = {});

} // namespace downhill
