// Runs each command, and the window, on two inputs that differ in size by a factor of 10. Time must scale at
// most linearly, and memory must stay within a budget per additional step, row or rate.
#include "core/base/limits.h"
#include "tests/bench/frametiming.h"
#include "tests/bench/inputs.h"
#include "tests/bench/process.h"
#include "tests/support/windowfixture.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace downhill::bench {
namespace {

struct ScalingCase
{
    QString label;
    const char *unit;
    int maxSize;
    double maxBytesPerUnit; // 0 if the input is too small to affect memory measurably
    std::function<ResourceUsage(int size)> measureUsage;
};

void reportScaling(Report &report, const ScalingCase &scalingCase)
{
    const int largeSize =
        report.isQuick() && scalingCase.maxSize > 10'000 ? scalingCase.maxSize / 20 : scalingCase.maxSize;
    const int smallSize = largeSize / 10;
    const ResourceUsage smallUsage = scalingCase.measureUsage(smallSize);
    const ResourceUsage largeUsage = scalingCase.measureUsage(largeSize);
    report.reportSlowdown(QString("%1, %2 %3s").arg(scalingCase.label).arg(largeSize).arg(scalingCase.unit),
                          largeUsage.elapsedMs, "1/10 of the size", smallUsage.elapsedMs, 15);
    if (scalingCase.maxBytesPerUnit > 0 && largeUsage.peakBytes > 0 && !report.isQuick())
        report.reportUpperBound("  memory",
                                (largeUsage.peakBytes - smallUsage.peakBytes) / (largeSize - smallSize),
                                QString("bytes per ") + scalingCase.unit, scalingCase.maxBytesPerUnit);
}

// Placeholders in `command`: SIZE is the input size, SCENE the scene file, DATA its samples as a CSV file,
// and OUT an output path without a suffix.
std::function<ResourceUsage(int)> makeCommandBench(const std::function<Scene(int)> &makeScene,
                                                   const QString &command)
{
    return [=](int size) {
        const Scene scene = makeScene(size);
        QStringList arguments = command.split(' ');
        arguments.replaceInStrings("SIZE", QString::number(size))
            .replaceInStrings("OUT", makeTemporaryPath("out"));
        if (arguments.contains("SCENE"))
            arguments.replaceInStrings("SCENE", writeTemporaryScene(scene));
        if (arguments.contains("DATA"))
            arguments.replaceInStrings("DATA",
                                       writeTemporaryFile("input.csv", formatDataAsCsv(*scene.fit->data)));
        return runProgram(arguments);
    };
}

double measureHeapBytes()
{
#ifdef __GLIBC__
    return double(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
    return 0;
#endif
}

// Measures the time from loading the scene until it is fully rendered, and the heap size afterwards.
std::function<ResourceUsage(int)> makeWindowBench(const std::function<Scene(int)> &makeScene)
{
    return [=](int size) {
        WindowFixture fixture(defaultScene(), fullHd);
        const Scene scene = makeScene(size);
        const double elapsedMs = measureFrameMs([&] {
            fixture.session.document().reset(compileScene(scene).value());
            fixture.waitUntilIdle();
            fixture.session.playback().seek(fixture.session.playback().lastStep());
        });
        return ResourceUsage{elapsedMs, measureHeapBytes()};
    };
}

Scene makeSingleRunScene(int stepCount)
{
    Scene scene = makeSceneWithSteps(stepCount);
    scene.runs.resize(1);
    return scene;
}

Scene makeLinearFitScene(int rowCount)
{
    return makeSceneWithRows("a x + b", rowCount);
}

// A step in two variables is 5 doubles, or 40 bytes. A row is 16 bytes, or 40 as CSV text, which the
// import decodes to UTF-16 and then re-encodes.
void benchCommandScaling(Report &report)
{
    const auto makeFixedScene = [](int) { return makeTypicalScene(); };
    std::vector<ScalingCase> cases{
        {"trace", "character", limit::maxFormulaLength, 0,
         makeCommandBench(makeSceneWithFormulaLength, "trace SCENE")},
        {"trace", "variable", limit::maxVariableCount, 0,
         makeCommandBench(makeSceneWithVariables, "trace SCENE")},
        {"trace", "method", 10, 0, makeCommandBench(makeSceneWithMethods, "trace SCENE")},
        {"sweep", "rate", limit::maxSweepRateCount, 400,
         makeCommandBench(makeFixedScene, "sweep SCENE --rates 0.001:2:SIZE")},
        {"sweep", "step", 100'000, 0, makeCommandBench(makeSingleRunScene, "sweep SCENE --rates 0.001:2:50")},
        {"trace, linear model", "row", limit::maxDataRowCount, 200,
         makeCommandBench(makeLinearFitScene, "trace --model ax+b --data DATA")},
        {"trace, tanh with mini-batches", "row", limit::maxDataRowCount, 200,
         makeCommandBench(makeLinearFitScene,
                          "trace --model a*tanh(b*x) --data DATA --batch 32 --rate 0.1 --steps 50")},
    };
    for (const QString format : {"table", "csv", "json"})
        cases.push_back({"trace as " + format, "step", limit::maxStepCount, 80,
                         makeCommandBench(makeSingleRunScene, "trace SCENE --format " + format)});
    for (const QString suffix : {"png", "svg", "pdf", "csv"})
        cases.push_back({"export " + suffix, "step", limit::maxStepCount, 80,
                         makeCommandBench(makeSingleRunScene, "export SCENE -o OUT." + suffix)});
    for (const QString suffix : {"png", "py", "downhill"})
        cases.push_back({"export " + suffix, "row", limit::maxDataRowCount, 200,
                         makeCommandBench(makeLinearFitScene, "export SCENE -o OUT." + suffix)});
    cases.push_back({"export gif", "step", report.isQuick() ? 20 : 200, 0,
                     makeCommandBench(makeSingleRunScene, "export SCENE -o OUT.gif")});
    for (const ScalingCase &scalingCase : cases)
        reportScaling(report, scalingCase);
}

void benchWindowScaling(Report &report)
{
    for (const ScalingCase &scalingCase : std::vector<ScalingCase>{
             {"window", "step", limit::maxStepCount, 80, makeWindowBench(makeSingleRunScene)},
             {"window", "row", limit::maxDataRowCount, 32, makeWindowBench(makeLinearFitScene)},
             {"window", "character", limit::maxFormulaLength, 0, makeWindowBench(makeSceneWithFormulaLength)},
             {"window", "variable", limit::maxVariableCount, 0, makeWindowBench(makeSceneWithVariables)},
             {"window", "method", 10, 0, makeWindowBench(makeSceneWithMethods)},
         }) {
        if (!report.isQuick() || scalingCase.maxBytesPerUnit > 0)
            reportScaling(report, scalingCase);
    }
}

[[maybe_unused]] const bool isScalingRegistered =
    registerBenchmark("scaling-commands", benchCommandScaling) &&
    registerBenchmark("scaling-window", benchWindowScaling);

} // namespace
} // namespace downhill::bench
