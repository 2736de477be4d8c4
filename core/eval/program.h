// Internal representation of a tape: instructions over numbered slots, and their kernels.
#pragma once

#include "core/formula/op.h"

#include <array>
#include <cstdint>
#include <vector>

namespace downhill {

struct Instruction;
using BlockKernel = void (*)(const Instruction &, double *const *rows, int laneCount);
using ScalarKernel = void (*)(const Instruction &, double *scalars);

// The interpreter is load/store-bound, so two or three additions and multiplications are fused into one
// instruction. Each still rounds separately, so fusion does not change results.
enum class InstructionKind : std::uint8_t {
    Copy,
    Plain,        // op(a, b, c)
    FusedBinary,  // op(innerOp(a, b), c)
    SubtractFrom, // c - innerOp(a, b)
    TwoProducts,  // op(a * b, c * d)
    SinCos,       // outputSlot = sin a, slot d = cos a
};

struct Instruction
{
    BlockKernel blockKernel = nullptr;
    ScalarKernel scalarKernel = nullptr;
    std::array<int, 4> operands{};
    int outputSlot = 0;
    InstructionKind kind = InstructionKind::Plain;
    Op op = Op::Add;
    Op innerOp = Op::Add;
    std::uint8_t uniformMask = 0; // bit i is set if operand i is uniform
};

// Slot order: varying inputs, outputs, uniform inputs, constants, temporaries.
struct Program
{
    int varyingCount = 0;
    int outputCount = 0;
    int uniformCount = 0;
    std::vector<double> constants;
    int temporaryCount = 0;
    std::vector<Instruction> instructions;

    int firstUniformSlot() const { return varyingCount + outputCount; }
    int firstConstantSlot() const { return firstUniformSlot() + uniformCount; }
    int firstTemporarySlot() const { return firstConstantSlot() + int(constants.size()); }
    int slotCount() const { return firstTemporarySlot() + temporaryCount; }
};

// Sets the kernels of `instruction` for the best instruction set that the CPU supports.
void selectKernels(Instruction &instruction);

} // namespace downhill
