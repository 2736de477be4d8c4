// Colors each start by the outcome of its run. Hovering previews the trajectory; a click sets the start.
#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "ui/plots/basins/attractorpalette.h"
#include "ui/plots/basins/basinlegend.h"
#include "ui/plots/basins/basinpainting.h"
#include "ui/plots/basins/outcomepainting.h"
#include "ui/plots/layers/layers.h"
#include "ui/plots/multistartcache.h"
#include "ui/plots/primitives.h"
#include "ui/plots/runtitles.h"
#include "ui/plots/trajectorygeometry.h"
#include "ui/plots/viewcommands.h"

namespace downhill {
namespace {

using BasinMapCache = MultiStartCache<QSize, BasinMap>; // keyed by the full-resolution grid size

std::optional<BasinMap> computeBasinMapLevel(const Optimizer &optimizer, const BasinMapCache::Key &key,
                                             double runCount, const TaskContext &task)
{
    const double fraction = runCount / (double(key.extra.width()) * key.extra.height());
    const QSize gridSize =
        (key.extra * (key.slice.isPlane() ? std::sqrt(fraction) : fraction)).expandedTo({1, 1});
    auto map = computeBasinMap(optimizer, key.learningRate, key.criteria,
                               {key.slice, key.region, gridSize.width(), gridSize.height()}, task);
    if (map || task.isCanceled())
        return map;
    // Retry with too few cells to exceed maxStationaryPointCount.
    return computeBasinMapLevel(optimizer, key, 0.9 * maxStationaryPointCount, task);
}

class BasinLayer : public Layer
{
public:
    explicit BasinLayer(LayerContext &layerContext)
        : Layer(layerContext),
          m_cache(layerContext, computeBasinMapLevel, [this](const Scene &scene) { return isVisible(scene); })
    {
    }

    // Hidden during a prediction, whose answer it would reveal.
    bool isVisible(const Scene &scene) const override
    {
        return scene.view.plotKind == PlotKind::Basins && !layerContext().isPredicting;
    }
    bool staticDependsOnRuns() const override { return true; }
    QMarginsF margins(const PaintContext &context) const override { return computeBasinMargins(context); }

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        const double pixelRatio = getImagePixelRatio(painter);
        const QSize imageSize = (computeBasinRect(context).size() * pixelRatio).toSize().expandedTo({1, 1});
        const auto &entry = requestMap(context, imageSize);
        const auto map = entry.latestValue();
        if (map && map->grid.slice == context.slice) {
            const BasinImage &basins = updateImage(context, map, imageSize, pixelRatio);
            paintBasinMap(painter, context, basins);
            if (!entry.isStale())
                paintBasinLegend(painter, context, basins);
        }
        addStatusNotes(context, entry, imageSize);
    }

    void paintHover(QPainter &painter, const PaintContext &context, QPointF mousePos) override
    {
        const std::optional<HoveredCell> hovered = findHoveredCell(context, mousePos);
        if (!hovered)
            return;
        const auto &[map, cell, start] = *hovered;
        const Theme &theme = context.theme;
        const RunOptions &options = context.scene().runs[context.primaryRunIndex];
        const Optimizer &optimizer = *context.snapshot.compiledScene.optimizers[context.primaryRunIndex];
        // The cost of classifying the final point, in steps, as in Optimizer::runWithBudget().
        constexpr int classificationStepCount = 300;
        if (optimizer.estimateStepCost() * (cell.stepCount + classificationStepCount) < maxTrialRunCost) {
            const RunPtr run = optimizer.run(start, options.learningRate, context.scene().criteria);
            const TrajectoryGeometry trajectory(run, context.slice, context.transform());
            painter.setOpacity(0.6);
            trajectory.paint(painter, run->lastStep(), options.styleIndex, theme);
            trajectory.paintMarker(painter, run->lastStep(), options.styleIndex, theme);
            painter.setOpacity(1);
        }
        TextLabel label{outcomeName(cell.kind()), theme.text};
        if (cell.attractorIndex >= 0)
            label.text = Tr::tr("%1 in %2 step(s)", nullptr, cell.stepCount)
                             .arg(describeAttractor(map.attractors[cell.attractorIndex], map.grid.bounds),
                                  formatCount(cell.stepCount));
        const QRectF bounds = context.bodyRect - computeBasinMargins(context);
        label.paint(painter, mousePos, {0.7, -0.7}, theme.scaled(18), bounds, theme);
    }

    bool handleClick(const PaintContext &context, QPointF mousePos) override
    {
        const int runIndex = context.primaryRunIndex;
        if (const std::optional<HoveredCell> hovered = findHoveredCell(context, mousePos)) {
            moveStart(session(), context, runIndex, projectToPlot(context.slice, hovered->start, 0));
            // A per-run start can lie outside the map's slice, so set all of its coordinates.
            const auto setStart = [&](Scene &scene) { scene.runs[runIndex].start = hovered->start; };
            if (session().scene().effectiveStart(runIndex) != hovered->start)
                session().edit(Tr::tr("move start"), setStart, "move start"); // in the same undo entry
        } else if (context.transform().area.contains(mousePos)) {
            moveStart(session(), context, runIndex, context.transform().mapFromPixelRounded(mousePos));
        }
        return true;
    }

private:
    static constexpr double maxCoarsestLevelMs = 200; // bounds the latency of the first map
    static constexpr double minProgressNoteMs = 4000; // a map estimated to take longer shows its progress

    struct HoveredCell
    {
        const BasinMap &map;
        BasinCell cell;
        Point start;
    };

    const BasinMapCache::Entry &requestMap(const PaintContext &context, QSize imageSize)
    {
        const bool isPlane = context.slice.isPlane();
        const auto &[xRange, yRange] = context.transform().region;
        const Bounds2D region{xRange, isPlane ? yRange : Interval{0, 1}};
        const QSize gridSize = QSize(imageSize.width(), isPlane ? imageSize.height() : 1)
                                   .boundedTo({limit::maxBasinSize, limit::maxBasinSize});
        // For expensive runs, lower the coarsest level to as few as 12 cells.
        const double minRunCount = std::clamp(
            maxCoarsestLevelMs * runBatchOpsPerMs / estimateCellCost(context), 12.0, isPlane ? 200.0 : 32.0);
        return m_cache.request(context, region, gridSize, minRunCount, gridSize.width() * gridSize.height());
    }

    static double estimateCellCost(const PaintContext &context)
    {
        return estimateRunCost(*context.snapshot.compiledScene.optimizers[context.primaryRunIndex],
                               context.scene().criteria.maxSteps);
    }

    const BasinImage &updateImage(const PaintContext &context, const std::shared_ptr<const BasinMap> &map,
                                  QSize imageSize, double pixelRatio)
    {
        const std::pair objectiveKey(context.scene().formula, context.slice.base.size());
        if (std::exchange(m_objectiveKey, objectiveKey) != objectiveKey)
            m_palette = {};
        m_images.resize(std::max(m_cache.plotCount(), context.plotIndex + 1));
        BasinImage &basins = m_images[context.plotIndex];
        const std::tuple renderKey(imageSize, context.theme.kind, context.theme.scale);
        if (basins.map != map || basins.renderKey != renderKey) {
            basins = {map, renderKey, m_palette.assignHues(*map)};
            basins.image = renderOutcomeImage(map->cells, map->grid.columnCount, basins.hues, imageSize,
                                              pixelRatio, context.theme);
        }
        return basins;
    }

    static void addStatusNotes(const PaintContext &context, const BasinMapCache::Entry &entry,
                               QSize imageSize)
    {
        const QRectF &area = context.transform().area;
        const auto addNote = [&](const QString &text) {
            context.labels.addNote({text, context.theme.text}, {area.center().x(), area.top()}, 1);
        };
        const auto hasDifferentOptions = [&](int runIndex) {
            return context.scene().runs[runIndex].learningRate != entry.key()->learningRate ||
                   context.snapshot.compiledScene.optimizers[runIndex]->options() != entry.key()->options;
        };
        if (std::ranges::any_of(context.runIndices, hasDifferentOptions))
            addNote(Tr::tr("Basins for %1").arg(formatRunTitle(context.scene(), context.primaryRunIndex)));
        if (entry.isStale())
            return addNote(entry.isCanceled() ? Tr::tr("Stopped") : Tr::tr("Working out the basins…"));
        const BasinMap &map = *entry.latestValue();
        const int count = int(map.cells.size());
        const bool isCoarse = map.grid.columnCount < std::min(imageSize.width(), limit::maxBasinSize);
        const double cost = estimateCellCost(context) * imageSize.width() * imageSize.height();
        if ((entry.isFinished() || entry.isCanceled()) && isCoarse)
            addNote(Tr::tr("Coarse map: %1 start(s)", nullptr, count).arg(formatCount(count)));
        else if (!entry.isFinished() && cost > minProgressNoteMs * runBatchOpsPerMs)
            addNote(Tr::tr("%1 start(s) so far, refining…", nullptr, count).arg(formatCount(count)));
        if (map.outcomeFractions[int(OutcomeKind::Unfinished)] > 0.5 && !context.isCompact())
            addNote(Tr::tr("Most starts need more steps"));
    }

    // Returns the displayed cell under `mousePos`. For a 1-D objective, a cell spans the plot's height.
    std::optional<HoveredCell> findHoveredCell(const PaintContext &context, QPointF mousePos) const
    {
        const auto *entry = m_cache.findEntry(context);
        const QRectF area = computeBasinRect(context) | context.transform().area;
        if (!entry || !entry->isCurrent() || entry->key()->slice != context.slice || !area.contains(mousePos))
            return std::nullopt;
        const BasinMap &map = *entry->latestValue();
        // `mousePos` is the top-left corner of its pixel, so sample slightly inside.
        const int column =
            computeCellIndex((mousePos.x() + 0.25 - area.left()) / area.width(), map.grid.columnCount);
        const int row =
            computeCellIndex((area.bottom() - mousePos.y() - 0.25) / area.height(), map.grid.rowCount);
        return HoveredCell{map, map.cell(column, row), map.grid.computeStart(column, row)};
    }

    BasinMapCache m_cache;
    AttractorPalette m_palette;
    std::pair<QString, size_t> m_objectiveKey; // the formula and dimension that m_palette is valid for
    std::vector<BasinImage> m_images;          // indexed by plot
};

} // namespace

const LayerFactory createBasinLayer = createLayer<BasinLayer>;

} // namespace downhill
