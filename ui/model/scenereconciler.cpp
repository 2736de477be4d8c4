#include "ui/model/scenereconciler.h"

#include "core/optimizer/method.h"

#include <cmath>
#include <ranges>

namespace downhill {
namespace {

// Nonzero, since 0 is often a stationary point or a pole. Consecutive coordinates differ, to avoid symmetry
// lines such as x = y. A new model parameter is small so that its term does not dominate.
double getDefaultCoordinate(int variableIndex, bool isModelParameter)
{
    return isModelParameter ? (1 + variableIndex % 4) / 10.0 : variableIndex % 2 == 0 ? 2 : 1.5;
}

void reconcileHyperparameters(RunOptions &run)
{
    constexpr double fallbackValue = 0.5;
    RunOptions reconciled = run;
    reconciled.hyperparameters.clear();
    const Expected<std::vector<Hyperparameter>> hyperparameters = resolveHyperparameters(reconciled);
    if (!hyperparameters)
        return;
    for (const Hyperparameter &hyperparameter : *hyperparameters) {
        if (run.hyperparameters.contains(hyperparameter.name))
            reconciled.hyperparameters[hyperparameter.name] = run.hyperparameters[hyperparameter.name];
        else if (std::isnan(hyperparameter.defaultValue))
            reconciled.hyperparameters[hyperparameter.name] = fallbackValue;
    }
    run.hyperparameters = reconciled.hyperparameters;
}

} // namespace

void SceneReconciler::recordValues(const CompiledScene &compiledScene)
{
    const Scene &scene = compiledScene.scene;
    const QStringList &variables = compiledScene.formula->variables;
    for (int d = 0; d < variables.size(); ++d) {
        m_starts[{sharedStartKey, variables[d]}] = scene.start[d];
        for (int run = 0; run < std::ssize(scene.runs); ++run)
            m_starts[{scene.runs[run].styleIndex, variables[d]}] = scene.effectiveStart(run)[d];
    }
    for (const auto &[name, slider] : scene.sliders)
        m_sliders[name] = slider;
}

void SceneReconciler::reconcile(Scene &scene, const CompiledScene &previous) const
{
    reconcileFormula(scene, previous);
    for (const auto &[run, oldRun] : std::views::zip(scene.runs, previous.scene.runs)) {
        if (run.customRule != oldRun.customRule)
            reconcileHyperparameters(run);
    }
}

void SceneReconciler::reconcileFormula(Scene &scene, const CompiledScene &previous) const
{
    const Scene &oldScene = previous.scene;
    const bool hasData = scene.fit && scene.fit->data;
    for (RunOptions &run : scene.runs) {
        if (!hasData && oldScene.fit && oldScene.fit->data)
            run.batchSize = 0;
    }
    if (scene.formula == oldScene.formula && scene.fit.has_value() == oldScene.fit.has_value())
        return;
    const auto parsed = parseSceneFormula(scene);
    if (!parsed)
        return;
    const Formula &formula = **parsed;
    reconcileVariables(scene, previous, formula.variables);
    std::map<QString, Slider> knownSliders = std::exchange(scene.sliders, {});
    knownSliders.insert(m_sliders.begin(), m_sliders.end()); // the scene's own take precedence
    for (const QString &name : scene.fit ? QStringList() : formula.parameters)
        scene.sliders[name] = knownSliders[name];
    if (scene.view.x == oldScene.view.x && scene.view.y == oldScene.view.y)
        scene.view.x = scene.view.y = std::nullopt;
    if (scene.view.chord == oldScene.view.chord)
        scene.view.chord.reset();
}

void SceneReconciler::reconcileVariables(Scene &scene, const CompiledScene &previous,
                                         const QStringList &variables) const
{
    const QStringList &oldVariables = previous.formula->variables;
    if (variables == oldVariables)
        return;
    const auto remapStart = [&](Point &start, int startKey) {
        Point remapped;
        for (int d = 0; d < variables.size(); ++d) {
            const qsizetype oldIndex = oldVariables.indexOf(variables[d]);
            const auto recorded = m_starts.find({startKey, variables[d]});
            if (oldIndex >= 0 && oldIndex < std::ssize(start))
                remapped.push_back(start[oldIndex]);
            else if (recorded != m_starts.end())
                remapped.push_back(recorded->second);
            else
                remapped.push_back(getDefaultCoordinate(d, scene.fit.has_value()));
        }
        start = remapped;
    };
    if (scene.start == previous.scene.start || std::ssize(scene.start) != variables.size())
        remapStart(scene.start, sharedStartKey);
    for (RunOptions &run : scene.runs) {
        if (run.start)
            remapStart(*run.start, run.styleIndex);
    }
    scene.view.horizontal = 0;
    scene.view.vertical = 1;
    if (variables.size() < 2 && scene.view.plotKind == PlotKind::Surface)
        scene.view.plotKind = PlotKind::Contours;
}

} // namespace downhill
