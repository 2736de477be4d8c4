#include "core/optimizer/stepprogram.h"

#include "core/eval/hoisting.h"
#include "core/optimizer/method.h"
#include "core/optimizer/searchmethod.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

using Nodes = std::vector<NodeId>;

// Whether `node` is branch-free and, barring overflow, finite for all finite operands.
bool isTotalOp(const Graph &graph, const Node &node)
{
    using enum Op;
    const double right = arity(node.op) == 2 ? graph.constantValue(node.operands[1]).value_or(NAN) : NAN;
    if (node.op == Power)
        return (right > 0 && right == std::floor(right)) ||
               graph.constantValue(node.operands[0]).value_or(0) > 0;
    if (node.op == Divide)
        return std::isnormal(right);
    if (node.op == Constant)
        return std::isfinite(node.value);
    constexpr std::array totalOps{Input, Add,  Subtract, Multiply, Negate, Exp, Sin,     Cos,
                                  Atan,  Sinh, Cosh,     Tanh,     Erf,    Abs, Sigmoid, Softplus};
    return std::ranges::contains(totalOps, node.op);
}

bool isDefinedEverywhere(const SymbolicObjective &symbolic)
{
    const std::vector<bool> isReachable = symbolic.graph.findReachableNodes({&symbolic.value, 1});
    for (NodeId id = 0; id < symbolic.graph.size(); ++id) {
        if (isReachable[id] && !isTotalOp(symbolic.graph, symbolic.graph[id]))
            return false;
    }
    return true;
}

class StepCompiler
{
public:
    explicit StepCompiler(StepProgram &program) : m_program(program) {}

    void compile()
    {
        const Nodes transformedGradient = transformGradient(m_gradientEstimate);
        Nodes nextState;
        Nodes gradientPoint;
        Nodes fusedOutputs;
        const SymbolicObjective *symbolic = m_program.objective->symbolicForm();
        if (const std::optional<UpdateRule> &rule = m_program.rule) {
            nextState = buildNextState(m_value, transformedGradient);
            if (rule->gradientPoint)
                gradientPoint = applyRule({*rule->gradientPoint}, m_value, transformedGradient);
            if (symbolic && m_program.usesExactGradient())
                fusedOutputs = buildFusedStep(*symbolic);
        }
        const Nodes terms =
            findHoistableNodes(m_graph, concatenateNodes({nextState, gradientPoint, fusedOutputs}),
                               [this](int input) { return input == m_graph[m_n].inputIndex; });
        m_program.iterationTermCount = int(terms.size());
        m_program.iterationTermTape =
            Tape(m_graph, concatenateNodes({terms, {m_scheduleFactor}}), Nodes{m_n}, Nodes{});

        const Nodes uniformInputs = concatenateNodes({terms, m_noise});
        const Nodes stateInputs = concatenateNodes({m_state, {m_learningRate}});
        const Nodes updateInputs = concatenateNodes({stateInputs, {m_value}, m_gradientEstimate});
        m_program.gradientTransformTape = Tape(m_graph, transformedGradient, updateInputs, uniformInputs);
        if (!m_program.rule)
            return;
        m_program.updateTape = Tape(m_graph, nextState, updateInputs, uniformInputs);
        m_program.gradientPointTape = Tape(m_graph, gradientPoint, stateInputs, uniformInputs);
        m_program.initialStateTape =
            Tape(m_graph, applyRule(m_program.rule->initialStates, m_value, transformedGradient, true),
                 stateInputs, Nodes{});
        if (fusedOutputs.empty())
            return;
        const auto compileFusedOutputs = [&](size_t count) {
            return Tape(m_graph, std::span(fusedOutputs).first(count), stateInputs, uniformInputs);
        };
        m_program.fullStepTape = compileFusedOutputs(fusedOutputs.size());
        m_program.checkedStepTape = compileFusedOutputs(m_program.stateSize + 1);
        if (m_program.linearUpdate && m_gradientDetectsNonFinite && symbolic->singularities.kinks.empty() &&
            symbolic->singularities.discontinuities.empty() &&
            std::ranges::none_of(listActiveOptions(m_program.options), &OptionDescriptor::isNonlinear))
            m_program.uncheckedStepTape = compileFusedOutputs(m_program.stateSize);
    }

private:
    Nodes addInputs(int count)
    {
        Nodes nodes(count);
        std::ranges::generate(nodes, [this] { return m_graph.addInput(m_inputCount++); });
        return nodes;
    }

    Nodes transformGradient(const Nodes &gradient)
    {
        GradientGraph step{m_graph, gradient, m_noise};
        for (const OptionDescriptor *option : listActiveOptions(m_program.options)) {
            if (option->transformGradient)
                option->transformGradient(m_program.options, step);
        }
        return step.gradient;
    }

    Nodes buildNextState(NodeId value, const Nodes &gradient)
    {
        return applyRule(concatenateNodes({{m_program.rule->nextX}, m_program.rule->nextStates}), value,
                         gradient);
    }

    // Instantiates the rule's `roots` for every coordinate, in root-major order.
    Nodes applyRule(const Nodes &roots, NodeId value, const Nodes &gradient, bool isInitialization = false)
    {
        const UpdateRule &rule = *m_program.rule;
        const int dimension = m_program.dimension;
        Nodes ruleInputs(UpdateRule::FirstState + rule.states.size());
        ruleInputs[UpdateRule::GNorm] = GradientGraph{m_graph, gradient}.buildNorm();
        ruleInputs[UpdateRule::F] = m_graph.addNode(Op::Multiply, m_graph.addConstant(m_program.sign), value);
        ruleInputs[UpdateRule::Alpha] = isInitialization
                                            ? m_learningRate
                                            : m_graph.addNode(Op::Multiply, m_learningRate, m_scheduleFactor);
        ruleInputs[UpdateRule::N] = isInitialization ? m_graph.addConstant(0) : m_n;
        for (const double hyperparameter : m_program.ruleHyperparameters)
            ruleInputs.push_back(m_graph.addConstant(hyperparameter));

        Nodes results(roots.size() * dimension);
        for (int d = 0; d < dimension; ++d) {
            ruleInputs[UpdateRule::X] = m_point[d];
            ruleInputs[UpdateRule::G] = gradient[d];
            for (int state = 0; state < rule.states.size(); ++state)
                ruleInputs[UpdateRule::FirstState + state] = m_state[(state + 1) * dimension + d];
            const Nodes applied = m_graph.importNodes(rule.graph, roots, ruleInputs);
            for (size_t root = 0; root < roots.size(); ++root)
                results[root * dimension + d] = applied[root];
        }
        return results;
    }

    Nodes buildFusedStep(const SymbolicObjective &symbolic)
    {
        const NodeId value = m_graph.importNodes(symbolic.graph, {&symbolic.value, 1}, m_point)[0];
        const Nodes gradient = m_graph.importNodes(symbolic.graph, symbolic.gradient, m_point);

        // The derivative of ln x is finite at −1, so the norm must also propagate a non-finite f or x, unless
        // the gradient is certain to. Omitting f saves a third of the work on a polynomial.
        NodeId checkedNorm = GradientGraph{m_graph, gradient}.buildSquaredNorm();
        const auto affectsGradient = [&](NodeId x) {
            return usesInput(m_graph, gradient, m_graph[x].inputIndex);
        };
        m_gradientDetectsNonFinite =
            m_program.isAlwaysDefined && std::ranges::all_of(m_point, affectsGradient);
        if (!m_gradientDetectsNonFinite) {
            checkedNorm = m_graph.addNode(Op::Add, checkedNorm, m_graph.addNode(Op::Subtract, value, value));
            for (const NodeId x : m_point) {
                if (!usesInput(m_graph, {&value, 1}, m_graph[x].inputIndex))
                    checkedNorm = m_graph.addNode(Op::Add, checkedNorm, m_graph.addNode(Op::Subtract, x, x));
            }
        }
        return concatenateNodes(
            {buildNextState(value, transformGradient(gradient)), {checkedNorm, value}, gradient});
    }

    StepProgram &m_program;
    Graph m_graph;
    int m_inputCount = 0;
    const Nodes m_state = addInputs(m_program.stateSize);
    const Nodes m_point = Nodes(m_state.begin(), m_state.begin() + m_program.dimension);
    const NodeId m_learningRate = addInputs(1)[0];
    const NodeId m_value = addInputs(1)[0];
    const Nodes m_gradientEstimate = addInputs(m_program.dimension);
    const NodeId m_n = addInputs(1)[0];
    const Nodes m_noise = addInputs(m_program.options.noiseDeviation > 0 ? m_program.dimension : 0);
    const NodeId m_scheduleFactor = buildRateFactor(m_program.options, m_graph, m_n);
    bool m_gradientDetectsNonFinite = false;
};

} // namespace

Run::EvaluationCounts StepProgram::evaluationsPerGradient() const
{
    if (options.differenceStep > 0)
        return {.valueCount = 2 * std::int64_t(dimension)};
    return {.gradientCount = 1};
}

Expected<StepProgram> compileStepProgram(const ObjectivePtr &objective, const RunOptions &options)
{
    const auto hyperparameters = validateHyperparameters(options);
    if (!hyperparameters)
        return std::unexpected(hyperparameters.error());
    if (auto result = validateOptions(options, objective->sampleCount()); !result)
        return std::unexpected(result.error());

    const int dimension = objective->dimension();
    StepProgram program{.objective = objective,
                        .options = options,
                        .hyperparameters = *hyperparameters,
                        .dimension = dimension,
                        .sign = options.maximize ? -1.0 : 1.0};
    program.isAlwaysDefined = objective->symbolicForm() && isDefinedEverywhere(*objective->symbolicForm());
    const Method &method = *findMethod(options.method);
    if (method.searchMethod && options.customRule.isEmpty()) {
        program.searchMethod = method.searchMethod;
        program.stateSize = dimension + searchCounterCount + program.searchMethod->memorySize(dimension);
    } else {
        program.rule =
            parseUpdateRule(options.customRule.isEmpty() ? method.rule : options.customRule).value();
        program.stateSize = dimension * (1 + int(program.rule->states.size()));
        for (const QString &name : program.rule->hyperparameters)
            program.ruleHyperparameters.push_back(hyperparameters->at(name));
        // Noise and clipping keep the stability limit. A schedule, mini-batches or a large h change it.
        constexpr double maxDifferenceStep = 1e-3; // its O(h²) error is below the displayed precision
        if (options.schedule.isEmpty() && !program.usesMiniBatches() &&
            options.differenceStep <= maxDifferenceStep && isLinearRule(*program.rule))
            program.linearUpdate.emplace(*program.rule, program.ruleHyperparameters);
    }
    StepCompiler(program).compile();
    return program;
}

} // namespace downhill
