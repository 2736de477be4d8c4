// Builds a fit's model and per-sample loss, evaluates the model, and detects whether it is linear.
#pragma once

#include "core/eval/tape.h"
#include "core/objective/objective.h"

namespace downhill {

// `formula` comes from parseModel().
FitModel makeFitModel(const Formula &formula, std::optional<Standardization> standardization = {});

SampleLoss buildSampleLoss(const FitModel &model, Loss loss);

// Returns the prediction of the model of `fit` as a function of x in the data's units. For the logistic loss
// it is the probability that y is 1.
ObjectivePtr createModelCurve(const Objective &fit, PointView parameters);

// Evaluates `root` at many values of its data input. Thread-safe.
class CompiledModel
{
public:
    CompiledModel(Graph graph, NodeId root, const InputLayout &layout = {});
    explicit CompiledModel(const FitModel &model)
        : CompiledModel(model.formula.graph, model.formula.root, model.layout)
    {
    }

    std::vector<double> evaluate(PointView parameters, PointView xs) const;

private:
    Tape m_tape;
};

// Evaluates a function of one variable at each of `xs`.
std::vector<double> evaluateCurve(const Objective &curve, PointView xs);

// model = offset(x) + Σ parameterⱼ · featureⱼ(x), in a graph whose only input is x.
struct LinearModel
{
    Graph graph;
    std::vector<NodeId> terms; // the features, then the offset
};

// Returns nullopt unless computeDegrees() proves that `model` is affine in its parameters.
std::optional<LinearModel> extractLinearModel(const Formula &model);

} // namespace downhill
