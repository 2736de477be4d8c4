#include "core/scene/compiledscene.h"

#include "core/base/elidetext.h"
#include "core/base/tr.h"
#include "core/objective/formulaobjective.h"
#include "core/scene/scenevalidation.h"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace downhill {
namespace {

Expected<std::vector<double>> collectSliderValues(const Scene &scene, const Formula &formula)
{
    std::vector<double> values;
    QStringList missing;
    for (const QString &name : formula.parameters) {
        if (const auto slider = scene.sliders.find(name); slider != scene.sliders.end())
            values.push_back(slider->second.value);
        else
            missing << name;
    }
    if (missing.isEmpty())
        return values;
    const QString message = Tr::tr("No value is set for the parameter(s) %1.", nullptr, missing.size());
    return makeError(message.arg(elideText(missing.join(", "), 100)), InputId::Slider);
}

// `previous` is null or has the same formula.
Expected<ObjectivePtr> findOrCreateObjective(const CompiledScene &compiledScene,
                                             const CompiledScene *previous, ReductionPolicy policy)
{
    if (const auto &options = compiledScene.scene.fit) {
        if (previous && previous->scene.fit == options)
            return previous->objective;
        return createFitObjective(*compiledScene.formula, *options, policy);
    }
    const auto values = collectSliderValues(compiledScene.scene, *compiledScene.formula);
    if (!values)
        return std::unexpected(values.error());
    if (previous && collectSliderValues(previous->scene, *previous->formula).value() == *values)
        return previous->objective;
    return createFormulaObjective(*compiledScene.formula, *values);
}

Expected<OptimizerPtr> findOrCreateOptimizer(const CompiledScene &compiledScene, const RunOptions &options,
                                             const CompiledScene *previous)
{
    std::vector<OptimizerPtr> candidates = previous ? previous->optimizers : std::vector<OptimizerPtr>();
    candidates.append_range(compiledScene.optimizers);
    for (const OptimizerPtr &optimizer : candidates) {
        if (optimizer->matches(compiledScene.objective, options))
            return optimizer;
    }
    return Optimizer::create(compiledScene.objective, options);
}

} // namespace

Slice CompiledScene::slice() const
{
    // The view's indices may come from a formula with more variables.
    const int dimension = int(scene.start.size());
    const auto isValidIndex = [&](int index) { return index >= 0 && index < dimension; };
    Slice slice{scene.start, isValidIndex(scene.view.horizontal) ? scene.view.horizontal : 0};
    if (dimension > 1) {
        const bool isUsable = isValidIndex(scene.view.vertical) && scene.view.vertical != slice.xIndex;
        slice.yIndex = isUsable ? scene.view.vertical : (slice.xIndex == 0 ? 1 : 0);
    }
    slice.base = slice.makePoint(0, 0);
    return slice;
}

RunPtr CompiledScene::computeRun(int runIndex, const TaskContext &task) const
{
    const double learningRate = scene.runs[runIndex].learningRate;
    return optimizers[runIndex]->run(scene.effectiveStart(runIndex), learningRate, scene.criteria, task);
}

Expected<std::shared_ptr<const Formula>> parseSceneFormula(const Scene &scene)
{
    // One keystroke parses the same text several times: to reconcile the scene, validate it and show errors.
    thread_local std::optional<std::pair<QString, bool>> cachedKey;
    thread_local Expected<std::shared_ptr<const Formula>> cachedResult;
    if (const std::pair key(scene.formula, scene.fit.has_value()); key != cachedKey) {
        cachedResult =
            (scene.fit ? parseModel(scene.formula) : parseFormula(scene.formula))
                .transform([](Formula &&f) { return std::make_shared<const Formula>(std::move(f)); })
                .transform_error(attributeTo(InputId::Formula));
        cachedKey = key;
    }
    return cachedResult;
}

Expected<CompiledScene> compileScene(const Scene &scene, const CompiledScene *previous,
                                     ReductionPolicy policy)
{
    const bool hasSameFormula = previous && previous->formula && previous->scene.formula == scene.formula &&
                                previous->scene.fit.has_value() == scene.fit.has_value();
    const auto formula = hasSameFormula ? previous->formula : parseSceneFormula(scene);
    if (!formula)
        return std::unexpected(formula.error());
    CompiledScene compiledScene{scene, *formula};
    if (auto result = validateScene(scene, compiledScene.formula->variables); !result)
        return std::unexpected(result.error());

    const auto objective = findOrCreateObjective(compiledScene, hasSameFormula ? previous : nullptr, policy);
    if (!objective)
        return std::unexpected(objective.error());
    compiledScene.objective = *objective;

    std::int64_t valuesPerStep = 0;
    for (const RunOptions &options : scene.runs) {
        const auto optimizer = findOrCreateOptimizer(compiledScene, options, previous);
        if (!optimizer)
            return std::unexpected(optimizer.error());
        compiledScene.optimizers.push_back(*optimizer);
        valuesPerStep += (*optimizer)->recordWidth();
    }
    return validateTrajectorySize(scene.criteria, valuesPerStep).transform([&] {
        return std::move(compiledScene);
    });
}

std::optional<CompiledScene> completeReduction(const CompiledScene &compiledScene, const TaskContext &task)
{
    if (!compiledScene.isReductionPending())
        return compiledScene;
    const CompiledScene source{compiledScene.scene, compiledScene.formula,
                               compiledScene.objective->createReduced(task)};
    return source.objective ? std::optional(compileScene(source.scene, &source).value()) : std::nullopt;
}

std::vector<RunPtr> computeRuns(const CompiledScene &compiledScene, const TaskContext &task)
{
    const int runCount = int(compiledScene.scene.runs.size());
    std::vector<RunPtr> runs(runCount);
    std::vector<std::atomic<double>> fractions(runCount);
    parallelFor(runCount, task, [&](const NextChunk &nextChunk) {
        while (const auto i = nextChunk()) {
            const auto reportRunProgress = [&](double fraction) {
                fractions[*i] = fraction;
                task.reportProgress(std::accumulate(fractions.begin(), fractions.end(), 0.0) / runCount);
            };
            runs[*i] = compiledScene.computeRun(*i, {task.stopToken, reportRunProgress});
            reportRunProgress(1);
        }
    });
    return task.isCanceled() ? std::vector<RunPtr>() : runs;
}

} // namespace downhill
