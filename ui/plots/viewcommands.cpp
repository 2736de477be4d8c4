#include "ui/plots/viewcommands.h"

#include "core/base/tr.h"
#include "core/sampling/overlays.h"
#include "core/scene/viewport.h"

namespace downhill {
namespace {

// Expands symmetrically, so that growing into the margin added by equal axes does not change the plot.
Interval expandToInclude(Interval range, double value)
{
    const double extra = std::max({0.0, range.low - value, value - range.high});
    return {std::min(value, range.low - extra), std::max(value, range.high + extra)};
}

Bounds2D computeBoundsWithDerivative(const CompiledScene &compiledScene)
{
    const Objective &objective = *compiledScene.objective;
    Bounds2D region = computeViewport(compiledScene);
    // Limits how much the graph of f is flattened.
    const Interval maxRange{region.y.interpolate(-0.6), region.y.interpolate(1.6)};
    const double margin = region.y.length() / 12;
    const int sampleCount = int(std::clamp(estimateEvaluationBudget(2, objective), 1.0, 40.0));
    for (const GradientSample &sample :
         sampleGradientField(objective, compiledScene.slice(), region, sampleCount, 1)) {
        region.y.low = std::clamp(sample.gradient.x - margin, maxRange.low, region.y.low);
        region.y.high = std::clamp(sample.gradient.x + margin, region.y.high, maxRange.high);
    }
    return region;
}

} // namespace

void moveStart(Session &session, const PaintContext &context, int runIndex, PlotPoint point)
{
    const Slice slice = context.slice;
    const Bounds2D viewport = context.viewport;
    const auto applyMove = [&](Scene &scene) {
        Point &start = scene.runs[runIndex].start ? *scene.runs[runIndex].start : scene.start;
        start[slice.xIndex] = point.x;
        if (slice.isPlane())
            start[slice.yIndex] = point.y;
        scene.view.x = expandToInclude(viewport.x, point.x);
        scene.view.y = slice.isPlane() ? expandToInclude(viewport.y, point.y) : viewport.y;
    };
    session.edit(Tr::tr("move start"), applyMove, "move start");
}

void setViewport(Session &session, const Bounds2D &region)
{
    session.reportError(session.document().setViewport([&](ViewOptions &view) {
        view.x = region.x;
        view.y = region.y;
    }));
}

void fitView(Session &session)
{
    const RunSnapshotPtr snapshot = session.snapshot();
    const Bounds2D region = computeBoundsOfRuns(
        snapshot->compiledScene, session.hidesOutcomes() ? std::vector<RunPtr>() : snapshot->runs);
    setViewport(session, region);
    session.reportError(session.document().setViewport([](ViewOptions &view) { view.camera = {}; }));
}

void setOverlayVisible(Session &session, Overlay overlay, bool visible)
{
    if (!visible)
        return editView(session, Tr::tr("hide overlay"),
                        [&](ViewOptions &view) { view.overlays.erase(overlay); });
    editView(session, Tr::tr("show overlay"), [&](ViewOptions &view) {
        view.overlays.insert(overlay);
        if (overlay == Overlay::Derivative) {
            const Bounds2D region = computeBoundsWithDerivative(session.snapshot()->compiledScene);
            view.x = region.x;
            view.y = region.y;
        }
    });
}

void editView(Session &session, const QString &undoText, const std::function<void(ViewOptions &)> &change,
              const QString &mergeKey)
{
    session.edit(undoText, [&](Scene &scene) { change(scene.view); }, mergeKey);
}

} // namespace downhill
