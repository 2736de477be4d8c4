// Optimizer::traceStep: recomputes one step of a finished run and records its intermediate values.
#include "core/eval/hoisting.h"
#include "core/optimizer/optimizer.h"
#include "core/optimizer/stepper.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

void traceUpdateRule(const StepProgram &program, const Run &run, int n, StepTrace &trace)
{
    const UpdateRule &rule = *program.rule;
    for (int d = 0; d < program.dimension; ++d) {
        std::vector<double> inputs(UpdateRule::FirstState);
        inputs[UpdateRule::X] = run.point(n)[d];
        inputs[UpdateRule::G] = trace.effectiveGradient[d];
        inputs[UpdateRule::GNorm] = norm(trace.effectiveGradient);
        inputs[UpdateRule::F] = program.sign * run.value(n);
        inputs[UpdateRule::Alpha] = trace.learningRate;
        inputs[UpdateRule::N] = n;
        for (int state = 1; state <= rule.states.size(); ++state)
            inputs.push_back(run.record(n)[state * program.dimension + d]);
        inputs.append_range(program.ruleHyperparameters);

        const std::vector<double> values = evaluateAllNodes(rule.graph, inputs);
        std::vector<double> &results = trace.ruleResults.emplace_back();
        for (const UpdateRule::Statement &statement : rule.statements)
            results.push_back(values[statement.result]);
        trace.ruleInputs.push_back(inputs);

        inputs[UpdateRule::G] = 0;
        const double momentumTerm = evaluateAllNodes(rule.graph, inputs)[rule.nextX] - inputs[UpdateRule::X];
        trace.momentumTerm[d] = std::isfinite(momentumTerm) ? momentumTerm : 0;

        // An adaptive rule defines its per-coordinate rate in a statement named "rate".
        const auto rate = std::ranges::find(rule.statements, QString("rate"), &UpdateRule::Statement::name);
        if (rate != rule.statements.end())
            trace.effectiveRates.push_back(values[rate->result]);
    }
}

} // namespace

StepTrace Optimizer::traceStep(const Run &run, int n) const
{
    LaneBlock block(m_program, 1);
    block.laneCount = 1;
    block.learningRate()[0] = run.learningRate;
    for (int row = 0; row < m_program.stateSize; ++row)
        block.currentState(row)[0] = run.record(n)[row];

    StepTrace trace{.momentumTerm = Point(m_program.dimension)};
    Stepper(m_program).traceStep(block, n, trace);
    if (m_program.rule)
        traceUpdateRule(m_program, run, n, trace);
    else
        trace.direction.resize(m_program.dimension);
    trace.gradientTerm = addScaled(trace.step, -1, trace.momentumTerm);
    return trace;
}

} // namespace downhill
