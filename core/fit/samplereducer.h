// Sums expressions over a fit's samples, for many parameter points. A point's sum is bit-identical whether it
// is evaluated alone or in a batch.
#pragma once

#include "core/eval/tape.h"
#include "core/objective/inputlayout.h"

#include <mutex>

namespace downhill {

struct SampleView
{
    PointView x;
    PointView y;
    PointView weights; // empty for a mean
};

// The per-sample terms, compiled on first use. Thread-safe.
class SampleKernel
{
public:
    SampleKernel(Graph termGraph, std::vector<NodeId> termNodes, const InputLayout &inputLayout,
                 bool hasWeights);

    const Graph graph;
    const std::vector<NodeId> terms;
    const InputLayout layout;
    const bool isWeighted;

    int termCount() const { return int(terms.size()); }

    // The tape adds the terms to running totals, with one sample or one point per lane. Its varying inputs
    // are the totals, followed by x, y and any weight, or by the parameters; the rest are uniform.
    enum Lanes { SamplePerLane, PointPerLane };
    const Tape &getTape(Lanes lanes) const;

private:
    Tape compileTape(Lanes lanes) const;

    mutable std::array<std::once_flag, 2> m_compileOnce;
    mutable std::array<Tape, 2> m_tapes;
};

// Not thread-safe.
class SampleReducer
{
public:
    explicit SampleReducer(const SampleKernel &kernel);

    // The sum of term t at the point in lane i is written to sums[t][i].
    void computeSums(const SampleView &samples, const BatchView &points, std::span<double *const> sums);

private:
    void sumSampleParallel(const SampleView &samples, const BatchView &points, int lane,
                           std::span<double *const> sums);
    void sumPointParallel(const SampleView &samples, const BatchView &points, int firstLane,
                          std::span<double *const> sums);
    void clearTotals(int laneCount);
    void addToTotals(TapeInterpreter &interpreter, int laneCount);

    const SampleKernel &m_kernel;
    std::optional<TapeInterpreter> m_sampleParallel, m_pointParallel;
    AlignedBuffer m_storage;
    std::vector<double *> m_totals, m_nextTotals; // per term, one total per lane
    std::vector<const double *> m_inputs;
};

} // namespace downhill
