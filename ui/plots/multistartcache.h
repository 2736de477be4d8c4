// Caches for the layers that run a plot's primary run from many starts: basins and multi-start.
#pragma once

#include "ui/plots/layer.h"

namespace downhill {

// All inputs of the result. The run's own start is not one of them.
template <typename Extra>
struct MultiStartKey
{
    ObjectivePtr objective;
    RunOptions options; // Optimizer::options(), which ignores the rate and the start
    double learningRate = 0;
    StoppingCriteria criteria;
    Slice slice;
    Bounds2D region;
    Extra extra; // the inputs that are specific to the layer
    bool operator==(const MultiStartKey &) const = default;
};

// One entry per plot, shared between plots whose runs differ only in their starts.
template <typename Extra, typename Value>
class MultiStartCache
{
public:
    using Key = MultiStartKey<Extra>;
    using Entry = ProgressiveCache<Key, Value>;
    using Compute = std::optional<Value> (*)(const Optimizer &, const Key &, double runCount,
                                             const TaskContext &);

    // Entries are dropped and their jobs canceled as soon as `isVisible` returns false.
    MultiStartCache(LayerContext &layerContext, Compute compute, std::function<bool(const Scene &)> isVisible)
        : m_layerContext(layerContext), m_compute(compute)
    {
        layerContext.viewChangeHandlers.emplace_back([this, isVisible = std::move(isVisible)] {
            m_entries.resize(isVisible(m_layerContext.state.scene()) ? plotCount() : 0);
        });
    }

    const Entry &request(const PaintContext &context, Bounds2D region, const Extra &extra, double minRunCount,
                         double targetRunCount)
    {
        const OptimizerPtr &optimizer = context.snapshot.compiledScene.optimizers[context.primaryRunIndex];
        const StoppingCriteria &criteria = context.scene().criteria;
        const Key key{context.objective(),
                      optimizer->options(),
                      context.scene().runs[context.primaryRunIndex].learningRate,
                      criteria,
                      context.slice,
                      stabilizeRegion(region),
                      extra};
        m_entries.resize(std::max(plotCount(), context.plotIndex + 1));
        std::shared_ptr<Entry> &entry = m_entries[context.plotIndex];
        for (const auto &other : m_entries) {
            if (other && other->key() == key)
                return *(entry = other);
        }
        if (entry.use_count() != 1)
            entry = std::make_shared<Entry>(m_layerContext.compute);
        if (entry->updateKey(key)) {
            Workload workload = makeRunWorkload(*optimizer, criteria.maxSteps, minRunCount, targetRunCount);
            const double divisor = m_group->cacheCount = plotCount();
            workload.inlineBudgetMs /= m_layerContext.isPanning ? divisor : std::max(1.0, divisor / 3);
            workload.exportProgressRange = {context.plotIndex / divisor, (context.plotIndex + 1) / divisor};
            const auto computeLevel = [compute = m_compute, optimizer, key](double runCount,
                                                                            const TaskContext &task) {
                return compute(*optimizer, key, runCount, task);
            };
            entry->startWorkload(workload, computeLevel, m_group);
        }
        return *entry;
    }

    // The entry from the last request() for this plot, or null.
    const Entry *findEntry(const PaintContext &context) const
    {
        return context.plotIndex < m_entries.size() ? m_entries[context.plotIndex].get() : nullptr;
    }

    int plotCount() const { return countPlots(m_layerContext.state.scene()); }

private:
    // Ignores rounding-level changes, which occur when the start moves into the margin added by equal axes.
    const Bounds2D &stabilizeRegion(const Bounds2D &region)
    {
        const auto isClose = [](Interval a, Interval b) {
            return std::abs(a.low - b.low) + std::abs(a.high - b.high) <= 1e-9 * a.length();
        };
        if (!isClose(region.x, m_region.x) || !isClose(region.y, m_region.y))
            m_region = region;
        return m_region;
    }

    LayerContext &m_layerContext;
    Compute m_compute;
    std::shared_ptr<CacheGroup> m_group = std::make_shared<CacheGroup>();
    std::vector<std::shared_ptr<Entry>> m_entries;
    Bounds2D m_region;
};

} // namespace downhill
