// Lazily computes and caches learning-rate sweeps for the selected run's method and start.
#pragma once

#include "core/analysis/bifurcation.h"
#include "core/analysis/momentummap.h"
#include "ui/jobs/progressivecache.h"
#include "ui/model/viewstate.h"

namespace downhill {

class RateAnalysisCache
{
public:
    RateAnalysisCache(const ViewState &state, const ComputeContext &compute);

    // While a request is pending, each returns the previous result, or null if there is none.
    std::shared_ptr<const RateAnalysis> requestAnalysis();
    std::shared_ptr<const RateAnalysis> requestDetail(Interval range); // a subrange, at higher resolution
    std::shared_ptr<const BifurcationDiagram> requestBifurcationDiagram(Interval range, int rateCount);
    std::shared_ptr<const MomentumMap> requestMomentumMap(Interval range, QSize gridSize);

    bool isFinished() const { return m_analysis.isFinished(); } // refers to the main analysis

    // Whether either the main analysis or the last request is stale, or canceled.
    bool isStale() const { return m_lastRequested && (m_lastRequested->isStale() || m_analysis.isStale()); }
    bool isCanceled() const
    {
        return m_lastRequested && (m_lastRequested->isCanceled() || m_analysis.isCanceled());
    }

    void clear(); // also cancels pending work

private:
    struct Key
    {
        ObjectivePtr objective;
        RunOptions options;
        Point start;
        StoppingCriteria criteria;
        Interval rateRange;
        QSize gridSize; // at the final level: one run per cell, one column per rate
        bool operator==(const Key &) const = default;
    };

    const OptimizerPtr &selectedOptimizer() const;
    Key makeKey(Interval rateRange, QSize gridSize) const;

    // If `key` is new, starts calling `compute(optimizer, runCount, task)` for each level.
    template <typename Value>
    std::shared_ptr<const Value> request(ProgressiveCache<Key, Value> &cache, const Key &key, int minRunCount,
                                         int stepCount, const auto &compute);

    const ViewState &m_state;
    ProgressiveCache<Key, RateAnalysis> m_analysis;
    ProgressiveCache<Key, RateAnalysis> m_detail;
    ProgressiveCache<Key, BifurcationDiagram> m_bifurcationDiagram;
    ProgressiveCache<Key, MomentumMap> m_momentumMap;
    const ProgressiveCacheBase *m_lastRequested = nullptr;
    std::optional<Interval> m_pinnedRange;   // if set, used instead of findRateRange()
    std::optional<Interval> m_requiredRange; // spans every rate that the runs have had
};

} // namespace downhill
