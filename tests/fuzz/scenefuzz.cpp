// Fuzzes loading a .downhill file and running its first steps. Every accepted file must round-trip.
#include "core/scene/compiledscene.h"
#include "core/serialization/scenefile.h"

using namespace downhill;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const Expected<SceneFile> file = parseSceneFile(QByteArray(data, qsizetype(size)));
    if (!file)
        return 0;
    const Expected<SceneFile> reloaded = parseSceneFile(serializeSceneFile(*file));
    if (!reloaded || *reloaded != *file)
        qFatal("Invariant violated: a saved file round-trips");

    Scene scene = firstScene(*file);
    scene.criteria.maxSteps = std::min(scene.criteria.maxSteps, 5);
    if (const Expected<CompiledScene> compiledScene = compileScene(scene)) {
        compiledScene->slice();
        computeRuns(*compiledScene);
    }
    return 0;
}
