// Messages for runs that were still moving at their last step.
#include "core/diagnostics/explanationbuilder.h"
#include "core/numerics/roundnumbers.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <mdspan>

namespace downhill {
namespace {

// Formats `limit` with enough digits to distinguish it from `learningRate`, unless they are equal.
QString formatRateLimit(double limit, double learningRate)
{
    constexpr int maxDigits = 9;
    constexpr double limitError = 1e-9; // relative
    int digits = 3;
    while (digits < maxDigits && std::abs(limit / learningRate - 1) > limitError &&
           formatNumber(limit, digits) == formatNumber(learningRate, digits))
        ++digits;
    return formatNumber(limit, digits);
}

// Rounds up to two significant digits.
QString formatApproximateCount(double count)
{
    constexpr double maxPositionalCount = 1e12; // longer numerals are hard to read
    const double unit = std::max(1.0, floorToPowerOfTen(count) / 10);
    return count < maxPositionalCount ? formatCount(qint64(std::ceil(count / unit) * unit))
                                      : formatNumber(count, 1);
}

} // namespace

void ExplanationBuilder::describeUnstableRate()
{
    const double limit = m_outcome.maxStableRate.value();
    const QString curvature = formatNumber(m_evidence.curvature);
    QString limitText = formatRateLimit(limit, m_run.learningRate);
    const bool isApproximate = limit != 2 / m_evidence.curvature;
    if (!isApproximate)
        limitText =
            QString("2/%1 %2 %3").arg(curvature, formatNumber(limit, 10) == limitText ? "=" : "≈", limitText);
    // An aperiodic run may pass several optima, so its message gives the location.
    const bool hasLocation = m_outcome.kind == OutcomeKind::Oscillating && !m_outcome.period;
    const std::array sentences{
        Tr::tr("The curvature at the minimum is %1, so only rates below %2 can settle there."),
        Tr::tr("The curvature at the maximum is %1, so only rates below %2 can settle there."),
        Tr::tr("The curvature at the minimum is %1, so this method can only settle there at rates below "
               "about %2."),
        Tr::tr("The curvature at the maximum is %1, so this method can only settle there at rates below "
               "about %2."),
        Tr::tr("The curvature at the minimum at %3 is %1, so only rates below %2 can settle there."),
        Tr::tr("The curvature at the maximum at %3 is %1, so only rates below %2 can settle there."),
        Tr::tr("The curvature at the minimum at %3 is %1, so this method can only settle there at rates "
               "below about %2."),
        Tr::tr("The curvature at the maximum at %3 is %1, so this method can only settle there at rates "
               "below about %2."),
        Tr::tr("The steepest curvature at the minimum is %1, so only rates below %2 can settle there."),
        Tr::tr("The steepest curvature at the maximum is %1, so only rates below %2 can settle there."),
        Tr::tr("The steepest curvature at the minimum is %1, so this method can only settle there at rates "
               "below about %2."),
        Tr::tr("The steepest curvature at the maximum is %1, so this method can only settle there at rates "
               "below about %2."),
        Tr::tr("The steepest curvature at the minimum at %3 is %1, so only rates below %2 can settle there."),
        Tr::tr("The steepest curvature at the maximum at %3 is %1, so only rates below %2 can settle there."),
        Tr::tr("The steepest curvature at the minimum at %3 is %1, so this method can only settle there at "
               "rates below about %2."),
        Tr::tr("The steepest curvature at the maximum at %3 is %1, so this method can only settle there at "
               "rates below about %2.")};
    const std::mdspan variants(sentences.data(), 2, 2, 2, 2);
    const QString &sentence = variants[m_run.dimension > 1, hasLocation, isApproximate, m_traits.sign < 0];
    const QString location = formatLocation(m_evidence.stationaryPoint.value().point, regularPointError);
    addText(hasLocation ? sentence.arg(curvature, limitText, location) : sentence.arg(curvature, limitText));
}

void ExplanationBuilder::describeObstacle()
{
    const QString limit =
        formatRateLimit(m_outcome.maxStableRate.value_or(m_evidence.localMaxStableRate), m_run.learningRate);
    const QString conditionNumber = formatNumber(m_evidence.conditionNumber, 2);
    const auto &nearby = m_evidence.stationaryPoint;
    const QString location = nearby ? formatLocation(nearby->point, degeneratePointError) : QString();
    switch (m_evidence.obstacle) {
    case ConvergenceObstacle::Unknown:
        return;
    case ConvergenceObstacle::UnstableRate:
        if (m_outcome.kind != OutcomeKind::Unfinished)
            return describeUnstableRate();
        return addByGoal(
            Tr::tr("But the minimum ahead only holds rates below %1, so it cannot settle there."),
            Tr::tr("But the maximum ahead only holds rates below %1, so it cannot settle there."), limit);
    case ConvergenceObstacle::LocallyUnstableRate:
        return addText(Tr::tr("The curvature at %1 is %2, and there only rates below about %3 are safe."),
                       formatLocation(m_run.point(m_evidence.bestStep)), formatNumber(m_evidence.curvature),
                       limit);
    case ConvergenceObstacle::Undamped:
        return addText(
            Tr::tr("With these settings nothing damps the motion, so no rate is small enough to settle."));
    case ConvergenceObstacle::LongSteps:
        if (m_outcome.kind == OutcomeKind::Diverged)
            return addText(Tr::tr("Try a smaller rate."));
        return addText(
            Tr::tr("The steps stay too long to settle. A smaller or shrinking rate may close in further."));
    case ConvergenceObstacle::KinkCrossing:
        return addText(Tr::tr("It keeps crossing a kink, where the slope never gets small, so only a "
                              "shrinking rate can close in."));
    case ConvergenceObstacle::NearbySaddle:
        return addText(Tr::tr("It is nearing a saddle at %1, where the slope fades away."), location);
    case ConvergenceObstacle::DegenerateOptimum:
        return addByGoal(
            Tr::tr("The minimum at %1 is so flat that the steps shrink faster than the distance left."),
            Tr::tr("The maximum at %1 is so flat that the steps shrink faster than the distance left."),
            location);
    case ConvergenceObstacle::IllConditioning:
        if (m_outcome.maxStableRate)
            return addText(Tr::tr("It is in a ravine, %1 times as curved across as along: the walls keep the "
                                  "rate below %2, so the floor is slow going."),
                           conditionNumber, limit);
        return addByGoal(Tr::tr("The minimum lies in a ravine, %1 times as curved across as along."),
                         Tr::tr("The maximum lies in a ravine, %1 times as curved across as along."),
                         conditionNumber);
    case ConvergenceObstacle::RateNearLimit:
        return addText(Tr::tr("The rate is close to the limit of %1."), limit);
    case ConvergenceObstacle::SmallRate:
        return addByGoal(Tr::tr("The steps are short: the minimum would hold rates up to %1."),
                         Tr::tr("The steps are short: the maximum would hold rates up to %1."), limit);
    case ConvergenceObstacle::Underdamped:
        return addByGoal(
            Tr::tr("Its momentum carries it past the minimum, and the swings fade by only %1% a step."),
            Tr::tr("Its momentum carries it past the maximum, and the swings fade by only %1% a step."),
            formatNumber(100 * (1 - m_evidence.contraction), 2));
    }
}

void ExplanationBuilder::describeOscillation()
{
    // Relative to the radius: a cycle's points are precise, but an aperiodic centroid has sampling error.
    constexpr double cycleError = 1e-6;
    constexpr double centroidError = 1e-2;
    const auto &[center, radius] = m_evidence.tail;
    if (m_outcome.period == 2) {
        PointView left = m_run.point(m_lastStep - 1);
        PointView right = m_lastPoint;
        if (right[0] < left[0])
            std::swap(left, right);
        addText(
            m_outcome.reason == TerminationReason::UnstableCycle
                ? Tr::tr("Bounces between %1 and %2, though with more steps it would fall out of that cycle.")
                : Tr::tr("Bounces between %1 and %2 for ever."),
            formatLocation(left, cycleError * radius), formatLocation(right, cycleError * radius));
    } else if (m_outcome.period) {
        addText(Tr::tr("Visits the same %n point(s) round %1 for ever.", nullptr, *m_outcome.period),
                formatLocation(center, cycleError * radius));
    } else {
        addText(Tr::tr("Keeps bouncing within %1 of %2 without settling, and has not repeated itself."),
                formatNumber(radius, 2), formatLocation(center, centroidError * radius));
    }
    describeObstacle();
}

void ExplanationBuilder::describeDivergence()
{
    if (m_outcome.reason == TerminationReason::Overflow)
        addText(Tr::tr("It overshoots by more and more, until the numbers overflow at step %1."),
                formatCount(m_lastStep));
    else if (m_traits.sign * (m_lastValue - m_run.value(0)) > 0)
        addText(Tr::tr("It overshoots by more and more."));
    else
        addText(
            Tr::tr("It has begun to overshoot by more and more, and goes on so if it is given more steps."));
    describeObstacle();
}

void ExplanationBuilder::describeUnbounded()
{
    addByGoal(Tr::tr("f keeps falling as the point runs away: there is no minimum that way."),
              Tr::tr("f keeps rising as the point runs away: there is no maximum that way."));
    const int lastFiniteStep = std::isfinite(m_lastValue) ? m_lastStep : m_lastStep - 1;
    if (lastFiniteStep > 0)
        addText(Tr::tr("By step %1, f = %2."), formatCount(lastFiniteStep),
                formatNumber(m_run.value(lastFiniteStep), 3));
}

void ExplanationBuilder::describeNoiseFloor()
{
    constexpr double centroidError = 0.1; // relative to the radius; noisy iterates are correlated
    const auto &[center, radius] = m_evidence.tail;
    addText(Tr::tr("Its last steps stay within %1 of %2."), formatNumber(radius, 2),
            formatLocation(center, centroidError * radius));
    if (m_traits.usesMiniBatches)
        addText(Tr::tr("Each batch pulls it a different way, so it cannot settle. A smaller rate or a larger "
                       "batch would hover closer."));
    else
        addText(Tr::tr("The noise keeps kicking it, so it cannot settle. A smaller or shrinking rate would "
                       "hover closer."));
}

void ExplanationBuilder::describeUnfinished()
{
    if (m_outcome.reason == TerminationReason::Undecided)
        addText(Tr::tr(
            "It has not settled, and these steps do not show whether it will. Allow more steps to see."));
    else if (m_evidence.isDampedOscillation)
        addText(Tr::tr("It overshoots, but by less and less."));
    else if (!m_traits.usesGradient)
        addText(Tr::tr("Still on its way, at f = %1."), formatNumber(m_lastValue));
    else if (m_lastStep == 0 || m_traits.sign * (m_lastValue - m_run.value(m_lastStep - 1)) > 0)
        addText(Tr::tr("Still on its way, with a slope of %1."), formatNumber(m_lastGradientNorm, 2));
    else
        addByGoal(Tr::tr("Still descending, with a slope of %1."),
                  Tr::tr("Still climbing, with a slope of %1."), formatNumber(m_lastGradientNorm, 2));

    if (m_outcome.reason == TerminationReason::ConvergesAfterLimit)
        addText(Tr::tr("With more steps it would settle at step %1."),
                formatCount(m_evidence.convergenceStep));
    describeObstacle();
    if (const std::optional<double> count = m_evidence.remainingStepCount)
        addText(Tr::tr("It needs roughly %1 more step(s).", nullptr,
                       int(std::min<double>(std::ceil(*count), INT_MAX))),
                formatApproximateCount(*count));
}

} // namespace downhill
