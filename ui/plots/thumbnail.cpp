#include "ui/plots/thumbnail.h"

#include "core/sampling/contourlevels.h"
#include "core/scene/viewport.h"
#include "ui/plots/contourpainting.h"
#include "ui/plots/curvepainting.h"
#include "ui/plots/fit/datapainting.h"
#include "ui/plots/primitives.h"
#include "ui/plots/trajectorygeometry.h"

namespace downhill {

QImage renderThumbnail(const Scene &scene, QSize size, double pixelRatio, const Theme &theme)
{
    QImage image(size * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(theme.card);
    constexpr int maxSteps = 500;
    constexpr int unconvergedStepCount = 12; // more steps of an oscillating run would cover the image
    Scene truncatedScene = scene;
    truncatedScene.criteria.maxSteps = std::min(scene.criteria.maxSteps, maxSteps);
    const Expected<CompiledScene> compiledScene = compileScene(truncatedScene);
    if (!compiledScene)
        return image;

    const Objective &objective = *compiledScene->objective;
    const Slice slice = compiledScene->slice();
    const Theme smallTheme(theme.kind, theme.scale * 0.62);
    PlotTransform transform{QRectF(QPointF(), size), computeViewport(*compiledScene)};
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    if (scene.fit) {
        paintFitThumbnail(painter, transform.area, *compiledScene, smallTheme);
        return image;
    }
    const double budget = std::max(100.0, estimateEvaluationBudget(20, objective));
    if (slice.isPlane()) {
        if (scene.view.equalAxes)
            transform.region = expandToEqualAxes(transform.region, size);
        const QSize gridSize = computeGridSize(size, budget);
        ValueGrid grid = sampleGrid(objective, slice, transform.region, gridSize.width(), gridSize.height());
        std::vector<double> levels = selectContourLevels(grid, 10);
        paintContours(painter, transform, traceContours(objective, slice, std::move(grid), std::move(levels)),
                      smallTheme);
    } else {
        const CurveQuery query{slice, transform.region, size.width(), size.height()};
        paintCurve(painter, transform, sampleCurve(objective, query, budget), smallTheme);
    }

    // The first run is painted last, so that a divergent run cannot hide it.
    const std::vector<RunPtr> runs = computeRuns(*compiledScene);
    for (int runIndex = int(runs.size()) - 1; runIndex >= 0; --runIndex)
        TrajectoryGeometry(runs[runIndex], slice, transform)
            .paint(painter,
                   isConverged(runs[runIndex]->outcome.kind) ? runs[runIndex]->lastStep()
                                                             : unconvergedStepCount,
                   scene.runs[runIndex].styleIndex, smallTheme);
    const PlotPoint start = projectToPlot(slice, runs.front()->point(0), runs.front()->value(0));
    if (transform.contains(start))
        paintCircle(painter, transform.mapToPixel(start), smallTheme.scaled(6),
                    QPen(smallTheme.text, smallTheme.scaled(2.5)), smallTheme.card);
    return image;
}

} // namespace downhill
