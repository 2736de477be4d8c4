// A graph compiled to a linear instruction list, and its SIMD interpreter. A lane's result depends only on
// that lane's inputs, and is bit-identical in scalar and batched execution.
#pragma once

#include "core/base/batchview.h"
#include "core/formula/graph.h"

#include <memory>

namespace downhill {

// Lanes per block: enough to amortize dispatch, few enough for the rows to fit in the L1 cache.
constexpr int maxBatchSize = 128;

// The widest vector in use, in lanes. Multiples of it run fastest.
constexpr int maxSimdWidth = 8;

constexpr auto roundUpToSimdWidth(std::integral auto laneCount)
{
    return (laneCount + maxSimdWidth - 1) / maxSimdWidth * maxSimdWidth;
}

struct Program;

// Zero-initialized storage, aligned so that no vector straddles two cache lines.
class AlignedBuffer
{
public:
    explicit AlignedBuffer(size_t count = 0) : m_lines(roundUpToSimdWidth(count) / maxSimdWidth) {}
    AlignedBuffer(AlignedBuffer &&) = default; // move-only: owners hold pointers into it
    AlignedBuffer &operator=(AlignedBuffer &&) = default;
    double *data() { return reinterpret_cast<double *>(m_lines.data()); }

private:
    struct alignas(64) CacheLine
    {
        std::array<double, maxSimdWidth> values;
    };
    std::vector<CacheLine> m_lines;
};

// Immutable, cheap to copy and thread-safe.
class Tape
{
public:
    Tape() = default;
    // The first `varyingCount` inputs are per-lane; the next `uniformCount` are shared by all lanes.
    Tape(const Graph &graph, std::span<const NodeId> outputs, int varyingCount, int uniformCount = 0);

    // Treats arbitrary nodes as inputs, so that hoisted subexpressions can be computed elsewhere.
    Tape(const Graph &graph, std::span<const NodeId> outputs, std::span<const NodeId> varyingNodes,
         std::span<const NodeId> uniformNodes);

    int instructionCount() const;

private:
    friend class TapeInterpreter;
    std::shared_ptr<const Program> m_program;
};

// Executes one tape and owns its working memory. Not thread-safe.
class TapeInterpreter
{
public:
    explicit TapeInterpreter(const Tape &tape);

    // `index` is relative to the first uniform input.
    void setUniform(int index, double value)
    {
        m_uniforms[index] = value;
        m_needsBroadcast = true;
    }

    // Each input and output is a row of lanes. Rows need no alignment and must not overlap.
    void run(const BatchView &inputs, const MutableBatchView &outputs);
    void run(const double *const *inputs, double *const *outputs, int laneCount);

    // Evaluates one point: inputs[i] and outputs[i] are values, not rows.
    void runScalar(const double *inputs, double *outputs);

private:
    void runLanes(auto getInputRow, auto getOutputRow, int laneCount);
    void runLane(auto getInputRow, auto getOutputRow, int lane);
    void broadcastSlots(int firstSlot, int endSlot);

    std::shared_ptr<const Program> m_program;
    std::vector<double> m_scalars; // one value per slot
    std::vector<double *> m_rows;  // each slot's lanes
    double *m_uniforms;
    bool m_needsBroadcast = true; // deferred, as scalar execution does not read the uniform rows
    AlignedBuffer m_storage;
};

} // namespace downhill
