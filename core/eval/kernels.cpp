// Tape kernels. Highway compiles this file once per instruction set and dispatches at run time.
#include "core/eval/program.h"
#include "core/eval/simddispatch.h"
#include "core/eval/simdtargets.h"
#include "core/eval/tape.h"

#include <algorithm>
#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/eval/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/eval/simdmath.h"

HWY_BEFORE_NAMESPACE();
namespace downhill::HWY_NAMESPACE {

template <Op op, typename Number>
HWY_INLINE Number applyArithmetic(Number a, Number b)
{
    if constexpr (op == Op::Add)
        return a + b;
    else if constexpr (op == Op::Subtract)
        return a - b;
    else if constexpr (op == Op::Multiply)
        return a * b;
    else
        return a / b;
}

template <InstructionKind kind, Op op, Op innerOp, typename Number>
HWY_INLINE Number applyFused(Number a, Number b, Number c, Number d)
{
    if constexpr (kind == InstructionKind::Plain)
        return applyArithmetic<op>(a, b);
    else if constexpr (kind == InstructionKind::FusedBinary)
        return applyArithmetic<op>(applyArithmetic<innerOp>(a, b), c);
    else if constexpr (kind == InstructionKind::SubtractFrom)
        return c - applyArithmetic<innerOp>(a, b);
    else
        return applyArithmetic<op>(a * b, c * d);
}

// A kernel operand. A uniform one is loaded once and stays in a register.
template <bool isUniform>
struct Operand
{
    explicit Operand(const double *lanes) : row(lanes), uniformValue(hn::LoadU(tag, lanes)) {}
    HWY_INLINE Vector operator[](ptrdiff_t lane) const
    {
        return isUniform ? uniformValue : hn::LoadU(tag, row + lane);
    }

    const double *row;
    Vector uniformValue;
};

// `isSquare` means that a == b and c == d, so each pair is loaded once.
template <InstructionKind kind, Op op, Op innerOp, int uniformMask, bool isSquare = false>
void runArithmeticBlock(const Instruction &instruction, double *const *rows, int laneCount)
{
    const Operand<(uniformMask & 1) != 0> a(rows[instruction.operands[0]]);
    const Operand<(uniformMask & 2) != 0> b(rows[instruction.operands[1]]);
    const Operand<(uniformMask & 4) != 0> c(rows[instruction.operands[2]]);
    const Operand<(uniformMask & 8) != 0> d(rows[instruction.operands[3]]);
    double *output = rows[instruction.outputSlot];
    for (ptrdiff_t firstLane = 0; firstLane < laneCount; firstLane += maxSimdWidth) {
        HWY_UNROLL(8)
        for (ptrdiff_t offset = 0; offset < maxSimdWidth; offset += width) {
            const ptrdiff_t i = firstLane + offset;
            const Vector second = isSquare ? a[i] : b[i], fourth = isSquare ? c[i] : d[i];
            hn::StoreU(applyFused<kind, op, innerOp>(a[i], second, c[i], fourth), tag, output + i);
        }
    }
}

template <InstructionKind kind, Op op, Op innerOp>
void runArithmeticScalar(const Instruction &instruction, double *scalars)
{
    const auto [a, b, c, d] = instruction.operands;
    scalars[instruction.outputSlot] =
        applyFused<kind, op, innerOp>(scalars[a], scalars[b], scalars[c], scalars[d]);
}

template <InstructionKind kind, Op op, Op innerOp = Op::Add>
void setArithmeticKernels(Instruction &instruction)
{
    constexpr int operandCount = kind == InstructionKind::Plain         ? 2
                                 : kind == InstructionKind::TwoProducts ? 4
                                                                        : 3;
    [&]<int... uniform>(std::integer_sequence<int, uniform...>) {
        constexpr std::array<BlockKernel, sizeof...(uniform)> kernels{
            runArithmeticBlock<kind, op, innerOp, uniform>...};
        instruction.blockKernel = kernels[instruction.uniformMask % kernels.size()];
    }(std::make_integer_sequence<int, 1 << operandCount>());
    instruction.scalarKernel = runArithmeticScalar<kind, op, innerOp>;

    if constexpr (kind == InstructionKind::TwoProducts ||
                  (kind == InstructionKind::Plain ? op : innerOp) == Op::Multiply) {
        const auto [a, b, c, d] = instruction.operands;
        if (a == b && (kind != InstructionKind::TwoProducts || c == d) && instruction.uniformMask == 0)
            instruction.blockKernel = runArithmeticBlock<kind, op, innerOp, 0, true>;
    }
}

template <InstructionKind kind, Op op>
void setFusedKernels(Instruction &instruction)
{
    if (instruction.innerOp == Op::Add)
        setArithmeticKernels<kind, op, Op::Add>(instruction);
    else if (instruction.innerOp == Op::Subtract)
        setArithmeticKernels<kind, op, Op::Subtract>(instruction);
    else
        setArithmeticKernels<kind, op, Op::Multiply>(instruction);
}

HWY_INLINE Vector maskToNumber(hn::Mask<Tag> mask)
{
    return hn::IfThenElseZero(mask, hn::Set(tag, 1.0));
}

// Two values of `op` are sentinels: Op::Input copies `a`, and Op::Constant evaluates `runtimeOp`, which has
// no SIMD implementation, lane by lane.
template <Op op>
HWY_INLINE Vector applyVectorOp(Op runtimeOp, Vector a, Vector b, Vector c)
{
    const Vector zero = hn::Zero(tag);
    // clang-format off
    switch (op) {
    case Op::Input:       return a;
    case Op::Negate:      return hn::Neg(a);
    case Op::Abs:         return hn::Abs(a);
    case Op::Sqrt:        return hn::Sqrt(a);
    case Op::Floor:       return hn::Floor(a);
    case Op::Ceil:        return hn::Ceil(a);
    case Op::Exp:         return simdExp(a);
    case Op::Sin:         return computeSinCos(a).sine;
    case Op::Cos:         return computeSinCos(a).cosine;
    case Op::Log:         return simdLog(a);
    case Op::Cbrt:        return simdCbrt(a);
    case Op::Tan:         return simdTan(a);
    case Op::Asin:        return simdAsin(a);
    case Op::Acos:        return simdAcos(a);
    case Op::Atan:        return simdAtan(a);
    case Op::Tanh:        return simdTanh(a);
    case Op::Sigmoid:     return simdSigmoid(a);
    case Op::Softplus:    return simdSoftplus(a);
    case Op::Power:       return simdPow(a, b);
    case Op::Sign:        return propagateNan(a, a, maskToNumber(a > zero) - maskToNumber(a < zero));
    case Op::Min:         return propagateNan(a, b, hn::IfThenElse(b < a, b, a));
    case Op::Max:         return propagateNan(a, b, hn::IfThenElse(a < b, b, a));
    case Op::Less:        return propagateNan(a, b, maskToNumber(a < b));
    case Op::LessOrEqual: return propagateNan(a, b, maskToNumber(a <= b));
    case Op::Equal:       return propagateNan(a, b, maskToNumber(a == b));
    case Op::NotEqual:    return propagateNan(a, b, maskToNumber(hn::Not(a == b)));
    case Op::Select:      return propagateNan(a, a, hn::IfThenElse(a == zero, c, b));
    default:              return applyPerLane([runtimeOp](double x, double y) { return evaluateOp(runtimeOp, x, y); }, a, b);
    }
    // clang-format on
}

// A uniform row is one vector long, so its lane index is masked to 0.
HWY_INLINE ptrdiff_t getLaneIndexMask(const Instruction &instruction, int operandIndex)
{
    return (instruction.uniformMask >> operandIndex & 1) != 0 ? 0 : -1;
}

template <Op op>
void runFunctionBlock(const Instruction &instruction, double *const *rows, int laneCount)
{
    const double *a = rows[instruction.operands[0]];
    const double *b = rows[instruction.operands[1]];
    const double *c = rows[instruction.operands[2]];
    const std::array masks{getLaneIndexMask(instruction, 0), getLaneIndexMask(instruction, 1),
                           getLaneIndexMask(instruction, 2)};
    double *output = rows[instruction.outputSlot];
    for (ptrdiff_t i = 0; i < laneCount; i += width) {
        const Vector result =
            applyVectorOp<op>(instruction.op, hn::LoadU(tag, a + (i & masks[0])),
                              hn::LoadU(tag, b + (i & masks[1])), hn::LoadU(tag, c + (i & masks[2])));
        hn::StoreU(result, tag, output + i);
    }
}

// Uses the SIMD implementation so that scalar and block results are bit-identical.
template <Op op>
void runFunctionScalar(const Instruction &instruction, double *scalars)
{
    const auto [a, b, c, d] = instruction.operands;
    if constexpr (op == Op::Constant)
        scalars[instruction.outputSlot] = evaluateOp(instruction.op, scalars[a], scalars[b]);
    else if constexpr (op == Op::Sqrt) // correctly rounded either way; the scalar is faster
        scalars[instruction.outputSlot] = std::sqrt(scalars[a]);
    else
        scalars[instruction.outputSlot] = hn::GetLane(applyVectorOp<op>(
            op, hn::Set(tag, scalars[a]), hn::Set(tag, scalars[b]), hn::Set(tag, scalars[c])));
}

template <Op op>
void setFunctionKernels(Instruction &instruction)
{
    instruction.blockKernel = runFunctionBlock<op>;
    instruction.scalarKernel = runFunctionScalar<op>;
}

template <Op... ops>
void selectFunctionKernels(Instruction &instruction)
{
    setFunctionKernels<Op::Constant>(instruction);
    ((instruction.op == ops ? setFunctionKernels<ops>(instruction) : void()), ...);
}

void runSinCosBlock(const Instruction &instruction, double *const *rows, int laneCount)
{
    const double *angles = rows[instruction.operands[0]];
    const ptrdiff_t mask = getLaneIndexMask(instruction, 0);
    double *sines = rows[instruction.outputSlot];
    double *cosines = rows[instruction.operands[3]];
    for (ptrdiff_t i = 0; i < laneCount; i += width) {
        const SinCos sinCos = computeSinCos(hn::LoadU(tag, angles + (i & mask)));
        hn::StoreU(sinCos.sine, tag, sines + i);
        hn::StoreU(sinCos.cosine, tag, cosines + i);
    }
}

void runSinCosScalar(const Instruction &instruction, double *scalars)
{
    const SinCos sinCos = computeSinCos(hn::Set(tag, scalars[instruction.operands[0]]));
    scalars[instruction.outputSlot] = hn::GetLane(sinCos.sine);
    scalars[instruction.operands[3]] = hn::GetLane(sinCos.cosine);
}

template <Op op>
void setFusibleOpKernels(Instruction &instruction)
{
    if (instruction.kind == InstructionKind::Plain)
        setArithmeticKernels<InstructionKind::Plain, op>(instruction);
    else if (instruction.kind == InstructionKind::FusedBinary)
        setFusedKernels<InstructionKind::FusedBinary, op>(instruction);
    else if constexpr (op != Op::Multiply)
        setArithmeticKernels<InstructionKind::TwoProducts, op>(instruction);
}

void selectKernelsImpl(Instruction &instruction)
{
    using enum Op;
    if (instruction.kind == InstructionKind::Copy) {
        setFunctionKernels<Input>(instruction);
    } else if (instruction.kind == InstructionKind::SinCos) {
        instruction.blockKernel = runSinCosBlock;
        instruction.scalarKernel = runSinCosScalar;
    } else if (instruction.kind == InstructionKind::SubtractFrom) {
        setFusedKernels<InstructionKind::SubtractFrom, Subtract>(instruction);
    } else if (instruction.op == Add) {
        setFusibleOpKernels<Add>(instruction);
    } else if (instruction.op == Subtract) {
        setFusibleOpKernels<Subtract>(instruction);
    } else if (instruction.op == Multiply) {
        setFusibleOpKernels<Multiply>(instruction);
    } else if (instruction.op == Divide) {
        setArithmeticKernels<InstructionKind::Plain, Divide>(instruction);
    } else {
        selectFunctionKernels<Negate, Abs, Sqrt, Floor, Ceil, Exp, Sin, Cos, Log, Cbrt, Tan, Asin, Acos, Atan,
                              Tanh, Sigmoid, Softplus, Power, Sign, Min, Max, Less, LessOrEqual, Equal,
                              NotEqual, Select>(instruction);
    }
}

bool areAllInRange(const double *values, int count, double low, double high)
{
    auto inRangeMask = hn::FirstN(tag, width);
    int i = 0;
    for (; i + width <= count; i += width) {
        const Vector value = hn::LoadU(tag, values + i);
        inRangeMask = hn::And(inRangeMask, hn::And(hn::Set(tag, low) < value, value < hn::Set(tag, high)));
    }
    bool allInRange = hn::AllTrue(tag, inRangeMask);
    for (; i < count; ++i)
        allInRange = allInRange && low < values[i] && values[i] < high;
    return allInRange;
}

RangeCheckKernel selectRangeCheckKernelImpl()
{
    return areAllInRange;
}

const char *instructionSetNameImpl()
{
    return hwy::TargetName(HWY_TARGET);
}

} // namespace downhill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace downhill {

HWY_EXPORT(selectKernelsImpl);
HWY_EXPORT(selectRangeCheckKernelImpl);
HWY_EXPORT(instructionSetNameImpl);

void selectKernels(Instruction &instruction)
{
    HWY_DYNAMIC_DISPATCH(selectKernelsImpl)(instruction);
}

RangeCheckKernel selectRangeCheckKernel()
{
    return HWY_DYNAMIC_DISPATCH(selectRangeCheckKernelImpl)();
}

const char *instructionSetName()
{
    return HWY_DYNAMIC_DISPATCH(instructionSetNameImpl)();
}

void forEachInstructionSet(const std::function<void()> &callback)
{
    auto targets = hwy::SupportedAndGeneratedTargets();
    std::ranges::reverse(targets);
    for (const auto target : targets) {
        hwy::SetSupportedTargetsForTest(target);
        callback();
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace downhill
#endif
