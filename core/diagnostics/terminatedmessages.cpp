// Messages for runs that met a termination condition.
#include "core/diagnostics/explanationbuilder.h"

#include <algorithm>
#include <cmath>

namespace downhill {

void ExplanationBuilder::describeConvergence()
{
    // A value below both of these is rounding error, and is shown as 0.
    constexpr double maxZeroValue = 1e-12;
    constexpr double maxZeroFraction = 1e-15; // of the change in f
    const StationaryPoint &reached = m_evidence.stationaryPoint.value();
    const bool isZero = std::abs(reached.value) <
                        std::min(maxZeroFraction * std::abs(m_run.value(0) - reached.value), maxZeroValue);
    const QString value = formatNumber(isZero ? 0 : reached.value);
    const QString location =
        formatLocation(reached.point, reached.isDegenerate ? degeneratePointError : regularPointError);
    const bool isSaddle = reached.kind == OutcomeKind::Saddle;
    const bool isOptimum = reached.kind == m_traits.targetOutcome();
    if (isSaddle && m_run.dimension == 1) {
        addText(Tr::tr("Settles at %1, where the slope is zero."), location);
        addByGoal(Tr::tr("But f rises on one side and falls on the other, so this is no minimum."),
                  Tr::tr("But f rises on one side and falls on the other, so this is no maximum."));
    } else if (isSaddle) {
        addText(Tr::tr("Settles at %1, where the gradient is zero."), location);
        addByGoal(Tr::tr("But f rises in some directions and falls in others, so this is no minimum."),
                  Tr::tr("But f rises in some directions and falls in others, so this is no maximum."));
    } else if (isOptimum) {
        addByGoal(Tr::tr("Settles at %1, a local minimum, where f = %2."),
                  Tr::tr("Settles at %1, a local maximum, where f = %2."), location, value);
    } else if (m_lastStep == 0) {
        addByGoal(Tr::tr("The start, %1, is a local maximum: the gradient is zero, so nothing moves it."),
                  Tr::tr("The start, %1, is a local minimum: the gradient is zero, so nothing moves it."),
                  location);
        addText(Tr::tr("A small nudge would."));
    } else {
        addText(Tr::tr("Settles at %1, where f = %2."), location, value);
        addByGoal(Tr::tr("The gradient is zero there, but it is a local maximum."),
                  Tr::tr("The gradient is zero there, but it is a local minimum."));
    }
    if (!isOptimum && m_lastStep > 0 && m_traits.isNewton)
        addText(Tr::tr("Newton's method seeks a zero gradient, of whatever kind."));

    if (!isSaddle && reached.isNonIsolated)
        addText(Tr::tr("It is one of many: f stays the same in some direction."));
    else if (!isSaddle && reached.isDegenerate)
        addText(reached.kind == OutcomeKind::Minimum
                    ? Tr::tr("Its curvature does not show that, but f rises all round it.")
                    : Tr::tr("Its curvature does not show that, but f falls all round it."));
    if (m_outcome.reason == TerminationReason::ResolutionLimit)
        addText(Tr::tr(
            "The gradient is not within the tolerance, but numbers this large cannot get any nearer."));
    if (m_evidence.obstacle == ConvergenceObstacle::UnstableRate)
        addText(Tr::tr("That is luck: only rates below %1 would bring back a start just beside it."),
                formatNumber(m_outcome.maxStableRate.value()));
}

void ExplanationBuilder::describePlateau()
{
    const QString location = formatLocation(m_lastPoint);
    if (m_evidence.stationaryPoint.value().isNonIsolated)
        return addText(Tr::tr("Around %1, f is constant to every digit, so there is no slope to follow."),
                       location);
    addText(Tr::tr("The slope at %1 is only %2, so the steps have died away."), location,
            formatNumber(m_lastGradientNorm, 2));
    addByGoal(
        Tr::tr("But no place where it is zero was found within %1: this is flat ground, not a minimum."),
        Tr::tr("But no place where it is zero was found within %1: this is flat ground, not a maximum."),
        formatNumber(computeCaptureRadius(m_traits.tolerance), 2));
}

void ExplanationBuilder::describeUndefined()
{
    const QString location = formatLocation(m_lastPoint);
    if (m_outcome.reason == TerminationReason::Overflow)
        addText(Tr::tr("At the start, %1, f or its gradient is too large for the computer's numbers. Move "
                       "the start."),
                location);
    else if (m_lastStep == 0)
        addText(Tr::tr("f has no value at the start, %1."), location);
    else
        addText(Tr::tr("The step lands at %1, where f has no value."), location);
    if (m_evidence.nonFiniteOp)
        describeDomainError(*m_evidence.nonFiniteOp);
    if (m_evidence.domainBoundary && formatLocation(*m_evidence.domainBoundary) != location)
        addText(Tr::tr("On the way, its domain ended at %1."), formatLocation(*m_evidence.domainBoundary));
}

void ExplanationBuilder::describeDomainError(const NonFiniteOp &nonFiniteOp)
{
    const auto [op, first, second, isOverflow] = nonFiniteOp;
    if (op == Op::Log)
        addText(Tr::tr("That would take the logarithm of %1."), formatNumber(first));
    else if (op == Op::Sqrt)
        addText(Tr::tr("That would take the square root of %1."), formatNumber(first));
    else if (op == Op::Divide)
        addText(Tr::tr("That would divide by zero."));
    else if (op == Op::Power)
        addText(Tr::tr("That would raise %1 to the power %2."), formatNumber(first), formatNumber(second));
    else if (op == Op::Asin || op == Op::Acos)
        addText(Tr::tr("No angle has a sine or cosine of %1."), formatNumber(first));
}

void ExplanationBuilder::describeKink()
{
    addText(Tr::tr("At %1, f = %2 but it has no gradient, so there is no next step."),
            formatLocation(m_lastPoint), formatNumber(m_lastValue));
    if (m_evidence.isNonsmoothOptimum)
        addByGoal(Tr::tr("This point is a local minimum."), Tr::tr("This point is a local maximum."));
    else
        addByGoal(Tr::tr("This point is not a minimum."), Tr::tr("This point is not a maximum."));
}

void ExplanationBuilder::describeStall()
{
    const QString location = formatLocation(m_lastPoint);
    const QString slope = formatNumber(m_lastGradientNorm, 3);
    switch (m_outcome.reason) {
    case TerminationReason::NoLowerNeighbor:
        // Compass search is taught before derivatives, so the message does not mention the gradient.
        addByGoal(Tr::tr("No neighbour %1 away from %2 is lower, so it stops there, with f = %3."),
                  Tr::tr("No neighbour %1 away from %2 is higher, so it stops there, with f = %3."),
                  formatNumber(m_evidence.finalLearningRate), location, formatNumber(m_lastValue));
        return addText(Tr::tr("A shorter stride may get further."));
    case TerminationReason::SingularHessian:
        return addText(Tr::tr("The Hessian at %1 is singular: with no curvature in some direction, Newton's "
                              "step has no length to take. The slope is still %2."),
                       location, slope);
    case TerminationReason::LineSearchFailed:
        addText(Tr::tr("The search from %1 found no better point, though the slope is still %2."), location,
                slope);
        return addText(
            Tr::tr("That happens at a corner, at the edge of the domain, or where f has run out of digits."));
    case TerminationReason::RateDecayed:
        return addText(Tr::tr("The schedule has shrunk the rate to %1, so the run has stopped at %2, where "
                              "the slope is still %3."),
                       formatNumber(m_evidence.finalLearningRate, 2), location, slope);
    case TerminationReason::UndefinedUpdate:
        addText(Tr::tr("The rule gives no number for the step from %1."), location);
        return addText(Tr::tr("Look for a division by zero or the root of a negative number, in the rule, in "
                              "the schedule, or where the gradient is taken."));
    default:
        addText(Tr::tr("The step from %1 is too small to change it, though the slope is still %2."), location,
                slope);
    }
}

} // namespace downhill
