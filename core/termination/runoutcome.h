// How a run ended. core/diagnostics has the text for these values.
#pragma once

#include <QString>

#include <array>
#include <cstdint>
#include <optional>

namespace downhill {

enum class OutcomeKind : std::uint8_t {
    Minimum,
    Maximum,
    Saddle,
    Plateau,
    Oscillating,
    Diverged,
    Unbounded,
    Undefined,
    Kink,
    Stalled,
    Hovering,
    Unfinished,
};

// For the command line and files, in the order of OutcomeKind.
inline constexpr std::array outcomeKindIds{"minimum",     "maximum",  "saddle",    "plateau",
                                           "oscillating", "diverged", "unbounded", "undefined",
                                           "kink",        "stalled",  "hovering",  "unfinished"};
constexpr int outcomeKindCount = int(outcomeKindIds.size());

inline QString outcomeId(OutcomeKind kind)
{
    return outcomeKindIds[size_t(kind)];
}

// Whether the run stopped where the gradient vanishes.
constexpr bool isConverged(OutcomeKind kind)
{
    return kind <= OutcomeKind::Plateau;
}

// The criterion that determined an OutcomeKind.
enum class TerminationReason : std::uint8_t {
    Converged,
    ResolutionLimit, // as near the stationary point as doubles of this magnitude allow
    OutsideDomain,
    NonDifferentiable,
    Overflow,
    UndefinedUpdate, // the update rule gave NaN
    NoLowerNeighbor,
    SingularHessian,
    LineSearchFailed,
    RateDecayed,
    StepUnderflow, // the step is too small to change x
    Improving,
    DampedOscillation,
    ConvergesAfterLimit,
    PeriodicOrbit,
    UnstableCycle, // periodic at the step limit, but leaves the cycle later
    AperiodicOscillation,
    Divergence,
    UnboundedDescent,
    NoiseFloor,
    Undecided,
    BudgetExhausted,
};

struct RunOutcome
{
    OutcomeKind kind = OutcomeKind::Unfinished;
    TerminationReason reason = TerminationReason::Undecided;
    std::optional<int> period;
    std::optional<double> maxStableRate; // the method's stability limit at this optimum, if known
};

} // namespace downhill
