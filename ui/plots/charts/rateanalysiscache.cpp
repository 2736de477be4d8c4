#include "ui/plots/charts/rateanalysiscache.h"

#include <cmath>

namespace downhill {
namespace {

constexpr QSize analysisGridSize(500, 1);
constexpr int minAnalysisRateCount = 48;

Interval computeHull(Interval a, Interval b)
{
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

} // namespace

RateAnalysisCache::RateAnalysisCache(const ViewState &state, const ComputeContext &compute)
    : m_state(state), m_analysis(compute), m_detail(compute), m_bifurcationDiagram(compute),
      m_momentumMap(compute)
{
}

const OptimizerPtr &RateAnalysisCache::selectedOptimizer() const
{
    return m_state.snapshot()->compiledScene.optimizers[m_state.selectedRunIndex()];
}

RateAnalysisCache::Key RateAnalysisCache::makeKey(Interval rateRange, QSize gridSize) const
{
    const Optimizer &optimizer = *selectedOptimizer();
    const Point start = m_state.scene().effectiveStart(m_state.selectedRunIndex());
    return {optimizer.objective(), optimizer.options(), start, m_state.scene().criteria, rateRange, gridSize};
}

template <typename Value>
std::shared_ptr<const Value> RateAnalysisCache::request(ProgressiveCache<Key, Value> &cache, const Key &key,
                                                        int minRunCount, int stepCount, const auto &compute)
{
    m_lastRequested = &cache;
    if (cache.updateKey(key)) {
        const OptimizerPtr &optimizer = selectedOptimizer();
        Workload workload =
            makeRunWorkload(*optimizer, stepCount, minRunCount, key.gridSize.width() * key.gridSize.height());
        workload.exportProgressRange = m_lastRequested == &m_analysis ? Interval{0, 0.2} : Interval{0.2, 1};
        cache.startWorkload(workload, [optimizer, compute](double runCount, const TaskContext &task) {
            return compute(*optimizer, runCount, task);
        });
    }
    return cache.latestValue();
}

void RateAnalysisCache::clear()
{
    m_analysis.clear();
    m_detail.clear();
    m_bifurcationDiagram.clear();
    m_momentumMap.clear();
    m_lastRequested = nullptr;
    m_requiredRange.reset();
}

std::shared_ptr<const RateAnalysis> RateAnalysisCache::requestAnalysis()
{
    const Optimizer &selected = *selectedOptimizer();
    const bool isSameMethod = m_analysis.key() && m_analysis.key()->objective == selected.objective() &&
                              m_analysis.key()->options.method == selected.options().method;
    if (!isSameMethod)
        m_requiredRange = m_pinnedRange = std::nullopt;
    for (const RunOptions &run : m_state.scene().runs) {
        if (run.method == selected.options().method) {
            const Interval range = roundToHalfDecades({run.learningRate, run.learningRate});
            m_requiredRange = computeHull(range, m_requiredRange.value_or(range));
        }
    }

    // Pin the range while the best rate is well inside it, so that the axis is stable during a drag.
    if (const auto previous = m_analysis.latestValue(); isSameMethod && m_analysis.isCurrent()) {
        const bool isWellInside = previous->bestRate && *previous->bestRate > 2 * previous->range.low &&
                                  *previous->bestRate < previous->range.high / 1.2;
        m_pinnedRange = isWellInside ? std::optional(previous->range) : std::nullopt;
    }

    const Key key = makeKey(*m_requiredRange, analysisGridSize);
    const auto compute = [key, pinnedRange = m_pinnedRange](const Optimizer &optimizer, double runCount,
                                                            const TaskContext &task) {
        const Interval range =
            pinnedRange ? *pinnedRange : findRateRange(optimizer, key.start, key.criteria, task);
        return analyzeRates(optimizer, key.start, key.criteria, computeHull(range, key.rateRange),
                            int(runCount), task);
    };
    return request(m_analysis, key, minAnalysisRateCount, key.criteria.maxSteps, compute);
}

std::shared_ptr<const RateAnalysis> RateAnalysisCache::requestDetail(Interval range)
{
    const Key key = makeKey(range, analysisGridSize);
    const auto compute = [key](const Optimizer &optimizer, double runCount, const TaskContext &task) {
        return analyzeRates(optimizer, key.start, key.criteria, key.rateRange, int(runCount), task);
    };
    return request(m_detail, key, minAnalysisRateCount, key.criteria.maxSteps, compute);
}

std::shared_ptr<const BifurcationDiagram> RateAnalysisCache::requestBifurcationDiagram(Interval range,
                                                                                       int rateCount)
{
    const Key key = makeKey(range, {rateCount, 1});
    const auto compute = [key](const Optimizer &optimizer, double runCount, const TaskContext &task) {
        return computeBifurcationDiagram(optimizer, key.start[0], key.rateRange, int(runCount), task);
    };
    return request(m_bifurcationDiagram, key, 32, BifurcationDiagram::lastStep, compute);
}

std::shared_ptr<const MomentumMap> RateAnalysisCache::requestMomentumMap(Interval range, QSize gridSize)
{
    Key key = makeKey(range, gridSize);
    key.options.hyperparameters.erase(findMomentum(key.options)->name); // the map varies it
    const auto compute = [=](const Optimizer &optimizer, double runCount, const TaskContext &task) {
        const double targetRunCount = gridSize.width() * gridSize.height();
        const QSize size = (gridSize * std::sqrt(runCount / targetRunCount)).expandedTo({2, 2});
        return computeMomentumMap(optimizer, key.start, key.criteria, range, size.width(), size.height(),
                                  task);
    };
    return request(m_momentumMap, key, 300, key.criteria.maxSteps, compute);
}

} // namespace downhill
