#include "ui/panels/stepdetails/stepwriter.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/optimizer/optiondescriptor.h"
#include "core/optimizer/stepprogram.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

// Returns how many significant digits of `magnitude` are needed to show the first two digits of `change`,
// clamped to [minDigits, 12].
int computeDisplayDigits(double magnitude, double change, int minDigits)
{
    const double requiredDigits = std::ceil(std::log10(std::abs(magnitude / change))) + 2;
    return std::isfinite(requiredDigits) ? int(std::clamp(requiredDigits, double(minDigits), 12.0))
                                         : minDigits;
}

} // namespace

std::vector<MathLine> formatStepDetails(const Optimizer &optimizer, const Run &run, int n,
                                        const StepTrace &trace, const StepDetailsOptions &options)
{
    return StepWriter(optimizer, run, n, trace, options).writeLines();
}

StepWriter::StepWriter(const Optimizer &optimizer, const Run &run, int n, const StepTrace &trace,
                       const StepDetailsOptions &options)
    : m_optimizer(optimizer), m_run(run), m_trace(trace), m_options(options), m_stepIndex(n),
      m_firstCoordinate(std::max(0, options.coordinateIndex)),
      m_coordinateCount(options.coordinateIndex < 0 ? run.dimension : 1),
      m_digits(m_coordinateCount == 1 ? 6 : 4),
      m_pointDigits(computeDisplayDigits(
          norm(run.point(n).subspan(m_firstCoordinate, m_coordinateCount)),
          norm(PointView(trace.step).subspan(m_firstCoordinate, m_coordinateCount)), m_digits)),
      m_gradientTransforms(
          describeGradientTransforms(optimizer.options(), optimizer.objective()->sampleCount()))
{
}

std::vector<MathLine> StepWriter::writeLines()
{
    if (const UpdateRule *rule = m_optimizer.rule()) {
        writeSchedule();
        writeRule(*rule);
    } else {
        writeSearch(*m_optimizer.program().searchMethod);
    }
    writeValueChange();
    return std::move(m_lines);
}

void StepWriter::writeEquation(const std::vector<MathBox> &sides, bool stacked)
{
    MathBox row;
    for (size_t i = 0; i < sides.size(); ++i) {
        if (i > 0 && toPlainText(sides[i]) == toPlainText(sides[i - 1]))
            continue;
        if (i > 0)
            row << makeTextBox(TextKind::Relation, "=");
        row << sides[i];
    }
    m_lines.push_back({row, {}, stacked});
}

MathBox StepWriter::makeTuple(PointView values, int digits) const
{
    std::vector<MathBox> items;
    for (const double value : values.subspan(m_firstCoordinate, m_coordinateCount))
        items.push_back(makeNumberBox(value, digits));
    return m_coordinateCount == 1 ? items[0] : addDelimiters(makeCommaList(items));
}

MathBox StepWriter::makeColumnTuple(const std::vector<std::vector<double>> &coordinateRows,
                                    size_t columnIndex, int digits) const
{
    const auto getCell = [columnIndex](const auto &row) { return row[columnIndex]; };
    return makeTuple(coordinateRows | std::views::transform(getCell) | std::ranges::to<Point>(), digits);
}

MathBox StepWriter::addStepIndex(const MathBox &symbol, int n)
{
    const MathBox number = makeUpright(QString::number(n));
    return symbol.kind == TextKind::Subscript ? makeBox(TextKind::Power, symbol, addDelimiters(number))
                                              : makeBox(TextKind::Subscript, symbol, number);
}

MathBox StepWriter::makeVariableSymbol() const
{
    return makeNameBox(m_optimizer.objective()->variables()[m_firstCoordinate]);
}

MathBox StepWriter::makePointSymbol() const
{
    return m_coordinateCount == 1 ? makeVariableSymbol() : makeTextBox(TextKind::Bold, "x");
}

MathBox StepWriter::makeRateValue() const
{
    return makeNumberBox(m_trace.learningRate, m_trace.learningRate == m_run.learningRate ? 0 : m_digits);
}

MathBox StepWriter::makeGradientSymbol(const MathBox &pointSymbol) const
{
    if (m_coordinateCount < m_run.dimension)
        return makeBox(TextKind::Fraction, joinBoxes(makeUpright("∂"), makeNameBox("f")),
                       joinBoxes(makeUpright("∂"), makeVariableSymbol()));
    return m_coordinateCount == 1 ? joinBoxes(makeNameBox("f"), makeUpright("′"), addDelimiters(pointSymbol))
                                  : joinBoxes(makeUpright("∇"), makeNameBox("f"), addDelimiters(pointSymbol));
}

void StepWriter::writeGradient(const MathBox &pointSymbol, bool hasGradientPoint)
{
    const MathBox effectiveGradient = makeTuple(m_trace.effectiveGradient, m_digits);
    if (m_gradientTransforms.isEmpty())
        return writeEquation({makeNameBox("g"), makeGradientSymbol(pointSymbol), effectiveGradient});
    if (!hasGradientPoint)
        writeEquation({makeGradientSymbol(pointSymbol), makeTuple(m_run.gradient(m_stepIndex), m_digits)});
    writeEquation({makeNameBox("g"), effectiveGradient});
    writeNote(m_gradientTransforms.join(' '));
}

void StepWriter::writeValueChange()
{
    if (m_stepIndex == m_run.lastStep())
        return writeNote(
            Tr::tr("The run ends at step %1, so this step is not taken.").arg(formatCount(m_stepIndex)));
    const double before = m_run.value(m_stepIndex);
    const double after = m_run.value(m_stepIndex + 1);
    const int digits = computeDisplayDigits(before, after - before, 4);
    const QString beforeText = formatNumber(before, digits);
    if (m_options.hideResult)
        writeNote(Tr::tr("f is %1 here. Where will this step land?").arg(beforeText));
    else if (std::isnan(after))
        writeNote(Tr::tr("f is %1 here, and has no value where this step lands.").arg(beforeText));
    else if (after == before)
        writeNote(Tr::tr("f stays at %1.").arg(beforeText));
    else
        writeNote((after < before ? Tr::tr("f falls by %1, from %2 to %3.")
                                  : Tr::tr("f rises by %1, from %2 to %3."))
                      .arg(formatNumber(std::abs(after - before)), beforeText, formatNumber(after, digits)));
}

} // namespace downhill
