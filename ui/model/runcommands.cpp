#include "ui/model/runcommands.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/numerics/roundnumbers.h"
#include "core/scene/viewport.h"
#include "ui/model/session.h"

#include <QRandomGenerator>

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// Uniform over the central 90% of `range`, rounded to at most 1% of its length or to an integer.
double sampleCoordinate(Interval range)
{
    const double number = range.interpolate(0.05 + 0.9 * QRandomGenerator::global()->generateDouble());
    const int decimals = std::max(0, 2 - int(std::floor(std::log10(range.length()))));
    return QString::number(number, 'f', decimals).toDouble();
}

} // namespace

void addRun(Session &session)
{
    const int runCount = session.snapshot()->runCount();
    session.edit(Tr::tr("add run"), [sourceIndex = session.selectedRunIndex()](Scene &scene) {
        RunOptions run = scene.runs[sourceIndex];
        for (run.styleIndex = 0; std::ranges::contains(scene.runs, run.styleIndex, &RunOptions::styleIndex);)
            ++run.styleIndex;
        while (std::ranges::contains(scene.runs, run.learningRate, &RunOptions::learningRate))
            run.learningRate = roundToSignificantDigits(run.learningRate * 2, 3);
        scene.runs.push_back(run);
    });
    session.selectRun(runCount);
}

void removeRun(Session &session, int runIndex)
{
    if (runIndex >= session.snapshot()->runCount())
        return;
    session.edit(Tr::tr("remove run"),
                 [runIndex](Scene &scene) { scene.runs.erase(scene.runs.begin() + runIndex); });
}

void stepLearningRate(Session &session, int direction)
{
    const RoundNumberSeries series{{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9}};
    session.edit(Tr::tr("change rate"), [&](Scene &scene) {
        double &rate = scene.runs[session.selectedRunIndex()].learningRate;
        rate = series.findAdjacent(rate, direction);
    });
}

void randomizeStart(Session &session)
{
    const CompiledScene &compiledScene = session.snapshot()->compiledScene;
    const Bounds2D region = computeViewport(compiledScene);
    const Slice slice = compiledScene.slice();
    Point start = compiledScene.scene.start;
    for (int d = 0; d < std::ssize(start); ++d)
        start[d] = sampleCoordinate(d == slice.xIndex   ? region.x
                                    : d == slice.yIndex ? region.y
                                                        : Interval{-1, 1});
    session.edit(Tr::tr("random start"), [&](Scene &scene) { scene.start = start; });
}

} // namespace downhill
