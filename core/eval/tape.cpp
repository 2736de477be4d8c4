#include "core/eval/tape.h"

#include "core/eval/lowering.h"
#include "core/eval/program.h"

#include <algorithm>

namespace downhill {
namespace {

// An instruction before slot allocation: its operands and results are node ids.
struct VirtualInstruction
{
    Instruction instruction;
    std::vector<NodeId> operands;
    NodeId result = -1;
    NodeId cosineResult = -1;
};

bool isFusibleOp(Op op)
{
    return op == Op::Add || op == Op::Subtract || op == Op::Multiply;
}

// Instruction selection by maximal munch: covers the graph from the outputs backward, fusing a single-use
// node into its user.
class InstructionFuser
{
public:
    explicit InstructionFuser(const LoweredGraph &lowered)
        : m_graph(lowered.graph), m_useCounts(m_graph.size()), m_isCovered(m_graph.size(), true)
    {
        for (const NodeId output : lowered.outputs)
            m_useCounts[output] += 2; // an output must be stored, so it is never fused
        for (const NodeId id : m_graph.listReachableNodes(lowered.outputs)) {
            const Node &node = m_graph[id];
            m_isCovered[id] = arity(node.op) == 0;
            for (const NodeId operand : node.usedOperands())
                ++m_useCounts[operand];
            if (node.op == Op::Sin || node.op == Op::Cos)
                m_sinCosNodes[{node.operands[0], node.op}] = id;
        }
    }

    std::vector<VirtualInstruction> buildInstructions()
    {
        std::vector<VirtualInstruction> instructions;
        for (NodeId id = m_graph.size() - 1; id >= 0; --id) {
            if (m_isCovered[id])
                continue;
            const Op op = m_graph[id].op;
            const NodeId partner = findSinCosPartner(id);
            if (partner < 0)
                instructions.push_back(isFusibleOp(op) ? buildFused(id) : buildPlain(id));
            else if (id < partner)
                instructions.push_back({{.kind = InstructionKind::SinCos},
                                        {m_graph[id].operands[0]},
                                        op == Op::Sin ? id : partner,
                                        op == Op::Sin ? partner : id});
        }
        std::ranges::reverse(instructions);
        return instructions;
    }

private:
    bool canFuse(NodeId id) const { return m_useCounts[id] == 1 && isFusibleOp(m_graph[id].op); }

    VirtualInstruction buildPlain(NodeId id) const
    {
        return {{.op = m_graph[id].op}, {std::from_range, m_graph[id].usedOperands()}, id};
    }

    VirtualInstruction buildFused(NodeId id)
    {
        const Op op = m_graph[id].op;
        const NodeId left = m_graph[id].operands[0], right = m_graph[id].operands[1];
        const auto isFusibleProduct = [this](NodeId operand) {
            return canFuse(operand) && m_graph[operand].op == Op::Multiply;
        };
        if (op != Op::Multiply && isFusibleProduct(left) && isFusibleProduct(right)) {
            m_isCovered[left] = m_isCovered[right] = true;
            const auto &a = m_graph[left].operands, &b = m_graph[right].operands;
            return {{.kind = InstructionKind::TwoProducts, .op = op}, {a[0], a[1], b[0], b[1]}, id};
        }
        if (!canFuse(left) && !canFuse(right))
            return buildPlain(id);
        const NodeId inner = canFuse(left) ? left : right;
        m_isCovered[inner] = true;
        using enum InstructionKind;
        const InstructionKind kind = inner == right && op == Op::Subtract ? SubtractFrom : FusedBinary;
        const Node &node = m_graph[inner];
        const NodeId outer = inner == left ? right : left;
        return {
            {.kind = kind, .op = op, .innerOp = node.op}, {node.operands[0], node.operands[1], outer}, id};
    }

    // Returns the reachable cosine of a sine's argument, or vice versa; -1 if there is none. Computing both
    // together costs little more than computing one.
    NodeId findSinCosPartner(NodeId id) const
    {
        const Node &node = m_graph[id];
        const auto it = m_sinCosNodes.find({node.operands[0], node.op == Op::Sin ? Op::Cos : Op::Sin});
        return (node.op == Op::Sin || node.op == Op::Cos) && it != m_sinCosNodes.end() ? it->second : -1;
    }

    const Graph &m_graph;
    std::vector<int> m_useCounts;
    std::vector<bool> m_isCovered; // per node: needs no instruction (leaf, unreachable or fused)
    std::map<std::pair<NodeId, Op>, NodeId> m_sinCosNodes;
};

// Linear-scan slot allocation: a temporary is reused after its last use.
class SlotAllocator
{
public:
    SlotAllocator(const LoweredGraph &lowered, Program &program)
        : m_lowered(lowered), m_program(program), m_slots(lowered.graph.size(), -1),
          m_remainingUseCounts(lowered.graph.size())
    {
        for (int i = program.outputCount - 1; i >= 0; --i)
            m_slots[lowered.outputs[i]] = program.varyingCount + i;
        for (const NodeId id : lowered.graph.listReachableNodes(lowered.outputs)) {
            const Node &node = lowered.graph[id];
            if (node.op == Op::Input) {
                const bool isVarying = node.inputIndex < program.varyingCount;
                m_slots[id] = node.inputIndex + (isVarying ? 0 : program.outputCount);
            } else if (node.op == Op::Constant) {
                m_slots[id] = program.firstTemporarySlot();
                program.constants.push_back(node.value);
            }
        }
    }

    void allocateSlots(const std::vector<VirtualInstruction> &instructions)
    {
        for (const VirtualInstruction &source : instructions) {
            for (const NodeId operand : source.operands)
                ++m_remainingUseCounts[operand];
        }
        for (const VirtualInstruction &source : instructions) {
            Instruction instruction = bindOperands(source.instruction, source.operands);
            instruction.outputSlot = assignSlot(source.result);
            if (instruction.kind == InstructionKind::SinCos)
                instruction.operands[3] = assignSlot(source.cosineResult);
            appendInstruction(instruction);
        }
        for (int slot = m_program.varyingCount; const NodeId output : m_lowered.outputs) {
            if (m_slots[output] != slot)
                appendInstruction(
                    bindOperands({.outputSlot = slot, .kind = InstructionKind::Copy}, {output}));
            ++slot;
        }
    }

private:
    Instruction bindOperands(Instruction instruction, const std::vector<NodeId> &operands)
    {
        for (size_t i = 0; i < instruction.operands.size(); ++i) {
            // Unused operands repeat the first, so that a kernel can load all four.
            const int slot = instruction.operands[i] = m_slots[operands[i < operands.size() ? i : 0]];
            if (m_program.firstUniformSlot() <= slot && slot < m_program.firstTemporarySlot())
                instruction.uniformMask |= 1 << i;
        }
        for (const NodeId operand : operands) {
            if (--m_remainingUseCounts[operand] == 0 && m_slots[operand] >= m_program.firstTemporarySlot())
                m_freeSlots.push_back(m_slots[operand]);
        }
        return instruction;
    }

    int assignSlot(NodeId node)
    {
        if (m_slots[node] >= 0)
            return m_slots[node];
        if (m_freeSlots.empty())
            return m_slots[node] = m_program.firstTemporarySlot() + m_program.temporaryCount++;
        m_slots[node] = m_freeSlots.back();
        m_freeSlots.pop_back();
        return m_slots[node];
    }

    void appendInstruction(Instruction instruction)
    {
        selectKernels(instruction);
        m_program.instructions.push_back(instruction);
    }

    const LoweredGraph &m_lowered;
    Program &m_program;
    std::vector<int> m_slots;
    std::vector<int> m_remainingUseCounts;
    std::vector<int> m_freeSlots;
};

std::vector<NodeId> findInputNodes(const Graph &graph, int firstIndex, int count)
{
    std::vector<NodeId> nodes(count, -1);
    for (NodeId id = 0; id < graph.size(); ++id) {
        const int index = graph[id].inputIndex - firstIndex;
        if (graph[id].op == Op::Input && index >= 0 && index < count)
            nodes[index] = id;
    }
    return nodes;
}

} // namespace

Tape::Tape(const Graph &graph, std::span<const NodeId> outputs, int varyingCount, int uniformCount)
    : Tape(graph, outputs, findInputNodes(graph, 0, varyingCount),
           findInputNodes(graph, varyingCount, uniformCount))
{
}

Tape::Tape(const Graph &graph, std::span<const NodeId> outputs, std::span<const NodeId> varyingNodes,
           std::span<const NodeId> uniformNodes)
{
    std::vector<NodeId> leaves(varyingNodes.begin(), varyingNodes.end());
    leaves.append_range(uniformNodes);
    const LoweredGraph lowered = lowerGraph(graph, outputs, leaves);

    Program program{.varyingCount = int(varyingNodes.size()),
                    .outputCount = int(outputs.size()),
                    .uniformCount = int(uniformNodes.size())};
    SlotAllocator(lowered, program).allocateSlots(InstructionFuser(lowered).buildInstructions());
    m_program = std::make_shared<const Program>(std::move(program));
}

int Tape::instructionCount() const
{
    return m_program ? int(m_program->instructions.size()) : 0;
}

} // namespace downhill
