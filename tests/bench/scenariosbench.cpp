// Checks that no action stalls the GUI thread. Each scenario's scene is large in a different dimension.
#include "core/base/limits.h"
#include "core/serialization/examples.h"
#include "tests/bench/inputs.h"
#include "tests/bench/scenario.h"

namespace downhill::bench {
namespace {

constexpr ActionGroups commonGroups = Navigation | Editing | Details | Views;
constexpr ActionGroups allGroups = commonGroups | Shell | Files | Exports;

struct Scenario
{
    const char *name;
    std::function<Scene()> makeScene;
    ActionGroups groups;
    ActionGroups quickGroups = {};
};

Scene makeMillionRowScene(const QString &model, int stepCount)
{
    Scene scene = makeSceneWithRows(model, limit::maxDataRowCount);
    scene.criteria.maxSteps = stepCount;
    return scene;
}

QString makeSineSeries(int termCount)
{
    QStringList terms;
    for (int k = 1; k <= termCount; ++k)
        terms << QString("a%1 sin(%1 x)").arg(k);
    return terms.join(" + ");
}

Scene makeTargetFitScene()
{
    Scene scene = makeTypicalScene();
    scene.formula = "a sin(b x) + c x";
    scene.fit = FitOptions{"x exp(-x^2/4)", {-2, 5}};
    scene.start = {0.5, 0.5, 0};
    return scene;
}

Scene makeRastriginOverlayScene()
{
    Scene scene = findExample("rastrigin")->scene;
    scene.view.layout = PlotLayout::Overlay;
    return scene;
}

Scene makeMultiPlotScene()
{
    Scene scene = makeSceneWithMethods(limit::maxRunCount);
    scene.formula = findExample("himmelblau")->scene.formula;
    scene.view.overlays = {Overlay::StationaryPoints, Overlay::GradientField, Overlay::Convexity};
    return scene;
}

Scene makeLongRosenbrockScene()
{
    Scene scene = findExample("rosenbrock")->scene;
    scene.criteria = {limit::maxStepCount, 0};
    return scene;
}

Scene makeHighNoiseScene()
{
    Scene scene = defaultScene();
    scene.criteria = {limit::maxStepCount, 0};
    scene.runs[0].noiseDeviation = 20;
    scene.runs[1].noiseDeviation = 3;
    scene.runs[2].learningRate = 0.00001;
    return scene;
}

const std::vector<Scenario> scenarios{
    {"typical", makeTypicalScene, allGroups, commonGroups | Shell | Exports},
    {"univariate", [] { return Scene{.formula = "sin(1/x)", .start = {0.5}, .runs = {{}}}; }, commonGroups,
     Navigation},
    {"rastrigin", makeRastriginOverlayScene, Navigation, Navigation},
    {"12-methods", [] { return makeSceneWithMethods(limit::maxRunCount); }, allGroups, Navigation},
    {"12-plots-with-overlays", makeMultiPlotScene, Navigation},
    {"million-steps", [] { return makeSceneWithSteps(limit::maxStepCount); }, allGroups},
    {"million-steps-rosenbrock", makeLongRosenbrockScene, Navigation},
    {"million-steps-noisy", makeHighNoiseScene, Navigation},
    {"4000-characters", [] { return makeSceneWithFormulaLength(limit::maxFormulaLength - 4); }, commonGroups,
     Editing},
    {"64-variables", [] { return makeSceneWithVariables(limit::maxVariableCount); }, commonGroups},
    {"fit-function", makeTargetFitScene, commonGroups | Fitting},
    {"fit-300-rows", [] { return makeSceneWithRows("a tanh(b x + c) + d", 300); }, commonGroups | Fitting,
     Fitting},
    {"million-rows-linear", [] { return makeMillionRowScene("a x^3 + b x^2 + c x + d", 200); },
     allGroups | Fitting},
    {"million-rows-24-terms", [] { return makeMillionRowScene(makeSineSeries(24), 200); }, Editing | Fitting},
    {"million-rows-tanh", [] { return makeMillionRowScene("a tanh(b x)", 10); }, commonGroups | Fitting},
};

[[maybe_unused]] const bool areScenariosRegistered =
    std::ranges::all_of(scenarios, [](const Scenario &scenario) {
        return registerBenchmark(QString("latency-") + scenario.name, [&scenario](Report &report) {
            const ActionGroups groups = report.isQuick() ? scenario.quickGroups : scenario.groups;
            groups ? runScenario(report, scenario.makeScene(), groups)
                   : report.reportSkipped("longest stall", "skipped by --quick");
        });
    });

} // namespace
} // namespace downhill::bench
