// Optional capabilities of an objective. Objective returns a pointer to each of these, or null.
#pragma once

#include "core/base/geometry.h"
#include "core/formula/derivative.h"
#include "core/objective/inputlayout.h"

#include <memory>

namespace downhill {

// An objective's value and gradient as a graph whose only inputs are the variables. Its results are
// bit-identical to the Evaluator's.
struct SymbolicObjective
{
    Graph graph;
    NodeId value = -1;
    std::vector<NodeId> gradient; // NaN at a singularity; the Evaluator takes the limit there
    Singularities singularities;
};

struct DataSet
{
    QString xName = "x";
    QString yName = "y";
    std::vector<double> x;
    std::vector<double> y;
    bool operator==(const DataSet &) const = default;
};

// The samples over which a loss is summed: data, or the quadrature nodes of a target function.
struct FitSamples
{
    std::shared_ptr<const DataSet> points;
    std::vector<double> weights;   // quadrature weights; empty for data, whose loss is a mean
    std::optional<Formula> target; // a function of x; nullopt for data
    Interval xRange;               // of the data, or the interval of integration
    Interval yRange;

    int count() const { return int(points->x.size()); }
    const DataSet *data() const { return target ? nullptr : points.get(); }
};

// The z-score transform applied to x before it is passed to the model.
struct Standardization
{
    double mean = 0;
    double deviation = 1;

    double operator()(double x) const { return (x - mean) / deviation; }
    bool operator==(const Standardization &) const = default;
};

// The model whose parameters are the objective's variables.
struct FitModel
{
    InputLayout layout;
    Formula formula; // as entered
    bool isStandardized = false;
    Standardization standardization; // the identity unless isStandardized
    Formula standardizedFormula;     // `formula` composed with `standardization`
    bool isLinear = false;           // in its parameters
};

enum class Loss { Squared, Absolute, Logistic };

// One sample's residual and loss, in a graph with the model's InputLayout.
struct SampleLoss
{
    Loss kind = Loss::Squared;
    Graph graph;
    std::optional<NodeId> residual; // prediction − target; the logistic loss has none
    NodeId value = -1;
};

// The closed-form results of a linear least-squares problem, min ‖Aθ − b‖².
class LeastSquaresProblem
{
public:
    virtual ~LeastSquaresProblem() = default;

    // Returns 2AᵀA.
    virtual std::vector<double> computeHessian() const = 0;

    // Returns a minimizer, which is not unique if A is rank-deficient.
    virtual Point solve() const = 0;

    // Returns nullopt if the columns of A are so nearly collinear that fewer than three digits are reliable.
    virtual std::optional<double> computeMinimumLoss() const = 0;
};

} // namespace downhill
