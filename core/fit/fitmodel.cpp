#include "core/fit/fitmodel.h"

#include "core/formula/degree.h"
#include "core/objective/formulaobjective.h"

namespace downhill {
namespace {

bool isLinearModel(const Formula &model)
{
    return computeDegrees(model.graph, int(model.variables.size()))[model.root] <= Degree::Affine;
}

} // namespace

FitModel makeFitModel(const Formula &formula, std::optional<Standardization> standardization)
{
    FitModel model{.layout = {int(formula.variables.size())},
                   .formula = formula,
                   .isStandardized = standardization.has_value(),
                   .standardization = standardization.value_or(Standardization()),
                   .standardizedFormula = {.variables = formula.variables}};
    Graph &graph = model.standardizedFormula.graph;
    ModelInputs inputs = model.layout.addModelInputs(graph);
    NodeId &x = inputs.data.front();
    const NodeId centered = graph.addNode(Op::Subtract, x, graph.addConstant(model.standardization.mean));
    x = graph.addNode(Op::Multiply, graph.addConstant(1 / model.standardization.deviation), centered);
    model.standardizedFormula.root = inputs.importModel(graph, formula);
    model.isLinear = isLinearModel(model.standardizedFormula);
    return model;
}

SampleLoss buildSampleLoss(const FitModel &model, Loss loss)
{
    SampleLoss result{loss};
    Graph &graph = result.graph;
    const NodeId prediction =
        model.layout.addModelInputs(graph).importModel(graph, model.standardizedFormula);
    const NodeId y = graph.addInput(model.layout.targetIndex());
    if (loss == Loss::Logistic) {
        // −ln σ(prediction) if y is 1 and −ln σ(−prediction) if y is 0, as a softplus to avoid overflow.
        const NodeId sign = graph.addNode(Op::Subtract, graph.addConstant(1), graph.addNode(Op::Add, y, y));
        result.value = graph.addNode(Op::Softplus, graph.addNode(Op::Multiply, sign, prediction));
    } else {
        result.residual = graph.addNode(Op::Subtract, prediction, y);
        result.value = loss == Loss::Absolute
                           ? graph.addNode(Op::Abs, *result.residual)
                           : graph.addNode(Op::Power, *result.residual, graph.addConstant(2));
    }
    return result;
}

ObjectivePtr createModelCurve(const Objective &fit, PointView parameters)
{
    Formula curve{.variables = {"x"}};
    ModelInputs inputs;
    for (const double parameter : parameters)
        inputs.parameters.push_back(curve.graph.addConstant(parameter));
    inputs.data = {curve.graph.addInput(0)};
    curve.root = inputs.importModel(curve.graph, fit.model()->standardizedFormula);
    if (fit.sampleLoss()->kind == Loss::Logistic)
        curve.root = curve.graph.addNode(Op::Sigmoid, curve.root);
    return createFormulaObjective(curve);
}

CompiledModel::CompiledModel(Graph graph, NodeId root, const InputLayout &layout)
{
    const ModelInputs inputs = layout.addModelInputs(graph);
    m_tape = Tape(graph, {&root, 1}, inputs.data, inputs.parameters);
}

std::vector<double> CompiledModel::evaluate(PointView parameters, PointView xs) const
{
    TapeInterpreter interpreter(m_tape);
    for (int i = 0; i < parameters.size(); ++i)
        interpreter.setUniform(i, parameters[i]);
    std::vector<double> ys(xs.size());
    interpreter.run(viewBatch(xs, 1), viewBatch(ys, 1));
    return ys;
}

std::vector<double> evaluateCurve(const Objective &curve, PointView xs)
{
    std::vector<double> ys(xs.size());
    curve.createEvaluator()->evaluateValues(viewBatch(xs, 1), ys.data());
    return ys;
}

std::optional<LinearModel> extractLinearModel(const Formula &model)
{
    if (!isLinearModel(model))
        return {};
    const int parameterCount = int(model.variables.size());
    Graph graph = model.graph;
    std::vector<NodeId> roots = buildGradient(graph, model.root, parameterCount);
    roots.push_back(model.root);

    LinearModel linear;
    const ModelInputs inputs{std::vector(parameterCount, linear.graph.addConstant(0)),
                             {linear.graph.addInput(0)}};
    linear.terms = inputs.importNodes(linear.graph, graph, roots);
    return linear;
}

} // namespace downhill
