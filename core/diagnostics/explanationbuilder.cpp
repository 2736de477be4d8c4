#include "core/diagnostics/explanationbuilder.h"

#include "core/diagnostics/outcometext.h"

#include <cmath>

namespace downhill {

QString formatExplanation(const Run &run)
{
    if (run.status == RunStatus::Canceled)
        return Tr::tr("You cancelled this run. Change any run to compute it again.");
    if (run.status == RunStatus::Hidden)
        return Tr::tr("Predict first, then reveal.");
    return run.status == RunStatus::Complete ? ExplanationBuilder(run).buildExplanation() : QString();
}

QString ExplanationBuilder::buildExplanation()
{
    // clang-format off
    switch (m_outcome.kind) {
    case OutcomeKind::Minimum:
    case OutcomeKind::Maximum:
    case OutcomeKind::Saddle:      describeConvergence(); break;
    case OutcomeKind::Plateau:     describePlateau(); break;
    case OutcomeKind::Oscillating: describeOscillation(); break;
    case OutcomeKind::Diverged:    describeDivergence(); break;
    case OutcomeKind::Unbounded:   describeUnbounded(); break;
    case OutcomeKind::Undefined:   describeUndefined(); break;
    case OutcomeKind::Kink:        describeKink(); break;
    case OutcomeKind::Stalled:     describeStall(); break;
    case OutcomeKind::Hovering:    describeNoiseFloor(); break;
    case OutcomeKind::Unfinished:  describeUnfinished(); break;
    }
    // clang-format on
    if (m_evidence.isRateNegative)
        addText(Tr::tr("The schedule has turned the rate negative, so the steps go the wrong way."));
    describeFit();
    return m_sentences.join(' ');
}

void ExplanationBuilder::describeFit()
{
    const FitEvidence &fit = m_evidence.fit;
    if (fit.undefinedInput)
        addText(fit.isStandardized ? Tr::tr("With x standardised, the model has no value at x = %1.")
                                   : Tr::tr("The model has no value at x = %1."),
                formatNumber(*fit.undefinedInput));
    if (fit.kinkStep)
        addText(Tr::tr("At step %1 the loss has a corner, where it has no slope of its own; the fit takes "
                       "the slope there as 0 and goes on."),
                formatCount(*fit.kinkStep));
    if (fit.crossesKinks)
        addText(Tr::tr("It keeps crossing corners of the loss, where the slope does not shrink."));
    if (fit.isIllConditioned)
        addText(fit.isStandardized ? Tr::tr("The fit is badly conditioned.")
                                   : Tr::tr("The fit is badly conditioned; standardising x may help."));
    if (fit.minLoss)
        addText(isConverged(m_outcome.kind)
                    ? Tr::tr("The best fit has loss %1, so the tolerance stopped this run early.")
                    : Tr::tr("The best fit has loss %1."),
                formatNumber(*fit.minLoss, 3));
    if (fit.hasSmallDataScale)
        addText(Tr::tr("The data's values are so small that the tolerance may have stopped this run early."));
    if (fit.isSeparable)
        addText(Tr::tr(
            "The model puts every point on its right side, so making it steeper goes on lowering the loss."));
    if (fit.refinedLoss)
        addText(Tr::tr("Here the model changes too sharply for its integral to be exact: a finer sum gives a "
                       "loss of %1."),
                formatNumber(*fit.refinedLoss, 7));
}

QString ExplanationBuilder::formatLocation(PointView point, double zeroTolerance)
{
    // In this range, two decimals are kept, to distinguish 1000000.5 from 1000000.
    constexpr Interval fixedPointRange{1e3, 1e13};
    constexpr size_t maxCoordinateCount = 6;
    const double magnitude = norm(point);
    const int digits = magnitude >= fixedPointRange.low && magnitude < fixedPointRange.high
                           ? int(std::log10(magnitude)) + 3
                           : 4;
    const bool isElided = point.size() > maxCoordinateCount;
    const QString text = formatPoint(
        snapToZero(isElided ? point.first(maxCoordinateCount - 2) : point, zeroTolerance), digits);
    return isElided ? text.chopped(1) + ", …)" : text;
}

} // namespace downhill
