#include "core/fit/samplereducer.h"

#include <algorithm>
#include <numeric>

namespace downhill {
namespace {

// Sample r is added to accumulator r mod accumulatorCount, and the accumulators are summed in order. Up to
// this many samples, that equals the sequential order of the point-parallel path.
constexpr int accumulatorCount = 256;

double computeDivisor(const SampleView &samples)
{
    return samples.weights.empty() ? double(samples.x.size()) : 1;
}

} // namespace

SampleKernel::SampleKernel(Graph termGraph, std::vector<NodeId> termNodes, const InputLayout &inputLayout,
                           bool hasWeights)
    : graph(std::move(termGraph)), terms(std::move(termNodes)), layout(inputLayout), isWeighted(hasWeights)
{
}

const Tape &SampleKernel::getTape(Lanes lanes) const
{
    std::call_once(m_compileOnce[lanes], [&] { m_tapes[lanes] = compileTape(lanes); });
    return m_tapes[lanes];
}

Tape SampleKernel::compileTape(Lanes lanes) const
{
    Graph sumGraph = graph;
    auto [parameters, sample] = layout.addModelInputs(sumGraph);
    sample.push_back(sumGraph.addInput(layout.targetIndex()));
    if (isWeighted)
        sample.push_back(sumGraph.addInput(layout.weightIndex()));

    std::vector<NodeId> varying, totals;
    for (const NodeId term : terms) {
        varying.push_back(sumGraph.addInput(layout.inputCount() + int(varying.size())));
        const NodeId weighted = isWeighted ? sumGraph.addNode(Op::Multiply, sample.back(), term) : term;
        totals.push_back(sumGraph.addNode(Op::Add, varying.back(), weighted));
    }
    varying.append_range(lanes == SamplePerLane ? sample : parameters);
    return Tape(sumGraph, totals, varying, lanes == SamplePerLane ? parameters : sample);
}

SampleReducer::SampleReducer(const SampleKernel &kernel)
    : m_kernel(kernel), m_storage(2 * kernel.termCount() * accumulatorCount),
      m_inputs(kernel.termCount() + kernel.layout.inputCount())
{
    for (int t = 0; t < kernel.termCount(); ++t) {
        m_totals.push_back(m_storage.data() + 2 * t * accumulatorCount);
        m_nextTotals.push_back(m_totals.back() + accumulatorCount);
    }
}

void SampleReducer::computeSums(const SampleView &samples, const BatchView &points,
                                std::span<double *const> sums)
{
    constexpr int maxSamplesPerPoint = 4; // with more, a sample per lane is faster
    const int pointCount = countLanes(points);
    if (samples.x.size() <= accumulatorCount && pointCount * maxSamplesPerPoint > samples.x.size() &&
        pointCount > 1) {
        for (int firstLane = 0; firstLane < pointCount; firstLane += accumulatorCount)
            sumPointParallel(samples, points, firstLane, sums);
    } else {
        for (int lane = 0; lane < pointCount; ++lane)
            sumSampleParallel(samples, points, lane, sums);
    }
}

void SampleReducer::sumSampleParallel(const SampleView &samples, const BatchView &points, int lane,
                                      std::span<double *const> sums)
{
    if (!m_sampleParallel)
        m_sampleParallel.emplace(m_kernel.getTape(SampleKernel::SamplePerLane));
    for (int d = 0; d < m_kernel.layout.parameterCount; ++d)
        m_sampleParallel->setUniform(d, points[d, lane]);

    const int termCount = m_kernel.termCount();
    const int sampleCount = int(samples.x.size());
    const int laneCount = std::min(sampleCount, accumulatorCount);
    clearTotals(laneCount);
    // The partial block goes first, while its unused lanes are still 0 in both buffers.
    for (int first = (sampleCount - 1) / accumulatorCount * accumulatorCount, block = 0;
         block * accumulatorCount < sampleCount; first = block++ * accumulatorCount) {
        m_inputs[termCount] = &samples.x[first];
        m_inputs[termCount + 1] = &samples.y[first];
        m_inputs[termCount + 2] = m_kernel.isWeighted ? &samples.weights[first] : nullptr;
        addToTotals(*m_sampleParallel, std::min(accumulatorCount, sampleCount - first));
    }
    for (int t = 0; t < termCount; ++t)
        sums[t][lane] = std::accumulate(m_totals[t], m_totals[t] + laneCount, 0.0) / computeDivisor(samples);
}

void SampleReducer::sumPointParallel(const SampleView &samples, const BatchView &points, int firstLane,
                                     std::span<double *const> sums)
{
    if (!m_pointParallel)
        m_pointParallel.emplace(m_kernel.getTape(SampleKernel::PointPerLane));
    for (int d = 0; d < m_kernel.layout.parameterCount; ++d)
        m_inputs[m_kernel.termCount() + d] = &points[d, firstLane];

    const int pointCount = std::min(accumulatorCount, countLanes(points) - firstLane);
    clearTotals(pointCount);
    for (size_t sample = 0; sample < samples.x.size(); ++sample) {
        m_pointParallel->setUniform(0, samples.x[sample]);
        m_pointParallel->setUniform(1, samples.y[sample]);
        if (m_kernel.isWeighted)
            m_pointParallel->setUniform(2, samples.weights[sample]);
        addToTotals(*m_pointParallel, pointCount);
    }
    const double divisor = computeDivisor(samples);
    for (int t = 0; t < m_kernel.termCount(); ++t)
        std::transform(m_totals[t], m_totals[t] + pointCount, sums[t] + firstLane,
                       [&](double total) { return total / divisor; });
}

void SampleReducer::clearTotals(int laneCount)
{
    for (int t = 0; t < m_kernel.termCount(); ++t) {
        std::fill_n(m_totals[t], laneCount, 0.0);
        std::fill_n(m_nextTotals[t], laneCount, 0.0);
    }
}

void SampleReducer::addToTotals(TapeInterpreter &interpreter, int laneCount)
{
    std::ranges::copy(m_totals, m_inputs.begin());
    interpreter.run(m_inputs.data(), m_nextTotals.data(), laneCount);
    m_totals.swap(m_nextTotals);
}

} // namespace downhill
