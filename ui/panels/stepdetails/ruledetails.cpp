// Step details of an update rule: each statement in symbols, with values substituted, and its result.
#include "core/base/tr.h"
#include "core/parser/formula.h"
#include "core/printer/layout.h"
#include "ui/panels/stepdetails/stepwriter.h"

#include <algorithm>

namespace downhill {

void StepWriter::writeSchedule()
{
    const Expected<Formula> schedule = parseUnivariateFormula(m_optimizer.options().schedule, "n");
    if (!schedule)
        return;
    const MathBox factor = layOutSyntax(
        schedule->syntax, {0, [&](const QString &) { return makeNumberBox(m_stepIndex); }, true});
    writeEquation({makeNameBox("alpha"),
                   joinBoxes(makeNumberBox(m_run.learningRate), makeTimesBox(), addDelimiters(factor)),
                   makeRateValue()});
}

void StepWriter::bindInputs(const UpdateRule &rule)
{
    const QStringList names = rule.inputNames();
    for (int i = 0; i < names.size(); ++i) {
        const bool isState = i >= UpdateRule::FirstState && i < UpdateRule::FirstState + rule.states.size();
        const bool usesFullPrecision = i == UpdateRule::N || (i >= UpdateRule::FirstState && !isState);
        NameBinding &binding = m_bindings[names[i]];
        binding.isPerCoordinate = i == UpdateRule::X || i == UpdateRule::G || isState;
        binding.symbol = isState ? addStepIndex(makeNameBox(names[i]), m_stepIndex) : makeNameBox(names[i]);
        const int digits = i == UpdateRule::X ? m_pointDigits : usesFullPrecision ? 0 : m_digits;
        binding.value = binding.isPerCoordinate ? makeColumnTuple(m_trace.ruleInputs, i, digits)
                                                : makeNumberBox(m_trace.ruleInputs[0][i], digits);
    }
    m_bindings["x"].symbol = addStepIndex(makePointSymbol(), m_stepIndex);
    m_bindings["gnorm"].symbol = addDelimiters(makeNameBox("g"), "‖‖");
    m_bindings["alpha"].value = makeRateValue();
}

void StepWriter::writeStatement(const MathBox &symbol, const SyntaxTree &syntax, const MathBox &result,
                                bool stacked)
{
    const auto getSymbol = [&](const QString &name) { return m_bindings[name].symbol; };
    const auto getValue = [&](const QString &name) { return m_bindings[name].value; };
    const MathBox substituted = layOutSyntax(syntax, {0, getValue, true});
    writeEquation({symbol, layOutSyntax(syntax, {0, getSymbol}), substituted, result}, stacked);
}

// Returns whether the result is a vector, and whether any operation on a vector is nonlinear.
std::pair<bool, bool> StepWriter::analyzeVectorUse(const SyntaxTree &syntax)
{
    using enum SyntaxNode::Kind;
    std::vector<bool> isVector;
    bool hasElementwiseOp = false;
    for (const SyntaxNode &node : syntax.nodes) {
        const auto vectorCount =
            std::ranges::count_if(node.operands, [&](int operand) { return isVector[operand]; });
        const bool isLinear = node.kind == Add || node.kind == Subtract || node.kind == Negate ||
                              (node.kind == Multiply && vectorCount == 1) ||
                              (node.kind == Divide && !isVector[node.operands[1]]);
        hasElementwiseOp = hasElementwiseOp || (vectorCount > 0 && !isLinear);
        isVector.push_back(node.kind == Name ? m_bindings[node.name].isPerCoordinate : vectorCount > 0);
    }
    return {isVector.back(), hasElementwiseOp};
}

void StepWriter::writeRule(const UpdateRule &rule)
{
    bindInputs(rule);
    const bool isSimpleRule =
        rule.statements.size() == 1 && !rule.gradientPoint && m_gradientTransforms.isEmpty();
    const MathBox gradientPoint = makeUpright("at");
    if (rule.gradientPoint)
        writeStatement(gradientPoint, rule.gradientPointSyntax,
                       makeTuple(m_trace.gradientPoint, m_pointDigits), false);
    if (isSimpleRule && m_coordinateCount == m_run.dimension)
        m_bindings["g"].symbol = makeGradientSymbol(m_bindings["x"].symbol);
    else
        writeGradient(rule.gradientPoint ? gradientPoint : m_bindings["x"].symbol,
                      rule.gradientPoint.has_value());

    bool anyElementwiseOp = false;
    for (size_t i = 0; i < rule.statements.size(); ++i) {
        const auto &[name, node, syntax] = rule.statements[i];
        const auto [isPerCoordinate, hasElementwiseOp] = analyzeVectorUse(syntax);
        anyElementwiseOp = anyElementwiseOp || hasElementwiseOp;
        const bool isLastAssignment = !std::ranges::contains(std::span(rule.statements).subspan(i + 1), name,
                                                             &UpdateRule::Statement::name);
        NameBinding assigned{name == "x" ? makePointSymbol() : makeNameBox(name)};
        if (isLastAssignment && (name == "x" || rule.states.contains(name)))
            assigned.symbol = addStepIndex(assigned.symbol, m_stepIndex + 1);
        assigned.isPerCoordinate = name == "x" || isPerCoordinate;
        assigned.value = assigned.isPerCoordinate
                             ? makeColumnTuple(m_trace.ruleResults, i, name == "x" ? m_pointDigits : m_digits)
                             : makeNumberBox(m_trace.ruleResults[0][i], m_digits);
        if (name == "x")
            assigned.value = maskResult(assigned.value);
        writeStatement(assigned.symbol, syntax, assigned.value, isSimpleRule);
        m_bindings[name] = assigned;
    }
    if (m_coordinateCount > 1 && anyElementwiseOp)
        writeNote(
            Tr::tr("Products, powers and roots are elementwise: they act on each coordinate separately."));
}

} // namespace downhill
