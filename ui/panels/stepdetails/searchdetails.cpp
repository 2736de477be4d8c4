// Step details of a search method: the direction, the step length and the trial points.
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/optimizer/searchmethod.h"
#include "ui/panels/stepdetails/stepwriter.h"

#include <ranges>

namespace downhill {

void StepWriter::writeSearch(const SearchMethod &method)
{
    const MathBox iterate = addStepIndex(makePointSymbol(), m_stepIndex);
    const MathBox direction = makeTextBox(m_coordinateCount == 1 ? TextKind::Italic : TextKind::Bold, "d");
    const MathBox stepLength = makeNameBox(method.lineSearch == LineSearchKind::None ? "alpha" : "t");
    if (method.usesGradient)
        writeGradient(iterate, false);
    std::vector<MathBox> sides{direction};
    if (const auto formula = makeDirectionFormula(method, direction))
        sides.push_back(*formula);
    sides.push_back(makeTuple(m_trace.direction, m_digits));
    writeEquation(sides);

    const MathBox plus = makeTextBox(TextKind::Operator, "+");
    MathBox directionValue = sides.back();
    if (m_coordinateCount == 1 && m_trace.direction[m_firstCoordinate] < 0)
        directionValue = addDelimiters(directionValue);
    writeEquation(
        {addStepIndex(makePointSymbol(), m_stepIndex + 1),
         joinBoxes(iterate, plus, stepLength, makeTextBox(TextKind::Gap, " ", "*"), direction),
         joinBoxes(makeTuple(m_run.point(m_stepIndex), m_pointDigits), plus, makeRateValue(), makeTimesBox(),
                   directionValue),
         maskResult(makeTuple(addScaled(m_run.point(m_stepIndex), 1, m_trace.step), m_pointDigits))});
    if (method.direction == SearchDirection::Newton)
        writeNote(Tr::tr("H is the Hessian, the matrix of second derivatives, at this point."));
    if (method.direction == SearchDirection::QuasiNewton)
        writeNote(Tr::tr("B approximates the inverse Hessian from the previous steps."));
    writeTrials();
}

std::optional<MathBox> StepWriter::makeDirectionFormula(const SearchMethod &method,
                                                        const MathBox &direction) const
{
    using enum SearchDirection;
    const MathBox minus = makeUpright("−");
    const MathBox g = makeNameBox("g");
    const bool showsAllCoordinates = m_coordinateCount == m_run.dimension; // a matrix couples them
    if (method.direction == Newton && showsAllCoordinates)
        return joinBoxes(minus, makeBox(TextKind::Power, makeNameBox("H"), makeNumberBox(-1)), g);
    if (method.direction == QuasiNewton && showsAllCoordinates)
        return joinBoxes(minus, makeNameBox("B"), g);
    if (method.direction == ConjugateGradient && m_stepIndex > 0)
        return joinBoxes(minus, g, makeTextBox(TextKind::Operator, "+"), makeNameBox("beta"),
                         addStepIndex(direction, m_stepIndex - 1));
    if (method.direction == ConjugateGradient || method.direction == SteepestDescent)
        return joinBoxes(minus, g);
    return std::nullopt;
}

void StepWriter::writeTrials()
{
    if (m_trace.trials.empty() || m_options.hideResult)
        return;
    constexpr int maxTrialCount = 6;
    QStringList trialTexts;
    for (const auto &[point, value] : m_trace.trials | std::views::take(maxTrialCount)) {
        const QString name = m_run.dimension > 3
                                 ? QString("f")
                                 : "f(" + formatPoint(point, m_pointDigits).remove('(').remove(')') + ')';
        trialTexts << name + " = " + formatNumber(value);
    }
    const int omittedCount = int(m_trace.trials.size() - trialTexts.size());
    writeNote((omittedCount > 0 ? Tr::tr("Tried %1, and %n more point(s).", nullptr, omittedCount)
                                : Tr::tr("Tried %1."))
                  .arg(trialTexts.join("; ")));
}

} // namespace downhill
