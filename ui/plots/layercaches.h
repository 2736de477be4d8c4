// The uses of ProgressiveCache that several layers have in common.
#pragma once

#include "core/base/tr.h"
#include "core/sampling/sliceevaluator.h"
#include "ui/plots/layer.h"

#include <map>

namespace downhill {

// A secondary value gets less time on the GUI thread, and none if the objective has no symbolic form.
enum class SamplingPriority { Primary, Secondary };

// A value computed by sampling the objective.
template <typename Key, typename Value>
class SamplingCache
{
public:
    // Must evaluate the objective at no more than about `budget` points.
    using Compute = Value (*)(const Objective &, const Key &, double budget, const TaskContext &);

    SamplingCache(const LayerContext &layerContext, Compute compute,
                  SamplingPriority priority = SamplingPriority::Primary)
        : m_cache(layerContext.compute), m_compute(compute), m_priority(priority)
    {
    }

    // The text to show while the value is null.
    QString placeholderText() const
    {
        return m_cache.isCanceled() ? Tr::tr("Stopped. Move the view to go on.")
                                    : Tr::tr("Working out the landscape…");
    }

    // `targetBudget` is the evaluation count of the final level. Returns null until a first level exists.
    std::shared_ptr<const Value> get(const ObjectivePtr &objective, const Key &key, double targetBudget)
    {
        const bool isSameKey = m_cache.key() && m_cache.key()->second == key;
        if (m_cache.updateKey({objective, key})) {
            const bool isPrimary = m_priority == SamplingPriority::Primary;
            const double inlineBudgetMs = objective->symbolicForm()
                                              ? (isPrimary ? frameBudgetMs : previewBudgetMs)
                                              : (isPrimary ? previewBudgetMs : 0);
            Workload workload = makeSamplingWorkload(*objective, targetBudget, inlineBudgetMs);
            // Only a fit's data changed, as when a point is dragged. That edit takes most of a frame.
            if (isSameKey && objective->sampleCount() > 0)
                workload.maxInlineCount = targetBudget / 9;
            m_cache.startWorkload(
                workload, [compute = m_compute, objective, key](double budget, const TaskContext &task) {
                    return compute(*objective, key, budget, task);
                });
        }
        return m_cache.currentValue();
    }

private:
    ProgressiveCache<std::pair<ObjectivePtr, Key>, Value> m_cache;
    Compute m_compute;
    SamplingPriority m_priority;
};

// One cache per run, for a value that Layer::paintDynamic() shows.
template <typename Key, typename Value>
class PerRunCaches
{
public:
    explicit PerRunCaches(const LayerContext &layerContext) : m_compute(layerContext.compute)
    {
        m_compute.onUpdate = layerContext.redrawDynamic;
    }

    bool isExporting() const { return m_compute.isExporting(); }

    ProgressiveCache<Key, Value> &getCache(const PaintContext &context, int runIndex)
    {
        m_caches.erase(m_caches.lower_bound(context.snapshot.runCount()), m_caches.end());
        return m_caches.try_emplace(runIndex, m_compute).first->second;
    }

private:
    ComputeContext m_compute;
    std::map<int, ProgressiveCache<Key, Value>> m_caches;
};

} // namespace downhill
