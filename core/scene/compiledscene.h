// A validated, compiled scene. The GUI and the command line both compute from it.
#pragma once

#include "core/fit/fitobjective.h"
#include "core/optimizer/optimizer.h"
#include "core/parser/formula.h"
#include "core/scene/scene.h"

namespace downhill {

struct CompiledScene
{
    Scene scene;
    std::shared_ptr<const Formula> formula;
    ObjectivePtr objective;
    std::vector<OptimizerPtr> optimizers; // one per run

    // The plotted slice: through the start, along the view's variables. The free coordinates of its base are
    // 0, so moving the start within the slice leaves it equal.
    Slice slice() const;

    bool isReductionPending() const { return scene.fit && objective->isReductionPending(); }
    RunPtr computeRun(int runIndex, const TaskContext &task) const;
};

// Parses the scene's function or model, which determines the required start coordinates and sliders.
Expected<std::shared_ptr<const Formula>> parseSceneFormula(const Scene &scene);

// Rejects an invalid or oversized scene. A parameter without a slider is an error of InputId::Slider.
// Unchanged parts are shared with `previous`, so pointer comparison shows what must be recomputed.
Expected<CompiledScene> compileScene(const Scene &scene, const CompiledScene *previous = nullptr,
                                     ReductionPolicy policy = ReductionPolicy::Immediate);

// Performs a fit's deferred QR reduction. Returns nullopt if canceled.
std::optional<CompiledScene> completeReduction(const CompiledScene &compiledScene, const TaskContext &task);

// Computes all of the scene's runs in parallel. Empty if canceled.
std::vector<RunPtr> computeRuns(const CompiledScene &compiledScene, const TaskContext &task = {});

} // namespace downhill
