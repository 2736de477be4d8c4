#include "core/objective/formulaobjective.h"

#include "core/eval/hoisting.h"
#include "core/eval/simddispatch.h"
#include "core/eval/tape.h"
#include "core/objective/limitinggradient.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>

namespace downhill {
namespace {

// Returns all entries in row-major order. Symmetric entries share a node.
std::vector<NodeId> buildHessian(Graph &graph, std::span<const NodeId> gradient)
{
    const int size = int(gradient.size());
    std::vector<NodeId> entries(size_t(size) * size);
    for (int row = 0; row < size; ++row) {
        for (const auto [column, entry] : std::views::enumerate(buildGradient(graph, gradient[row], row + 1)))
            entries[row * size + column] = entries[column * size + row] = entry;
    }
    return entries;
}

class FormulaObjective : public Objective
{
public:
    FormulaObjective(const Formula &formula, PointView parameters) : m_variables(formula.variables)
    {
        Graph &graph = m_symbolic.graph;
        const int variableCount = int(m_variables.size());
        std::vector<NodeId> inputs(variableCount);
        for (int d = 0; d < variableCount; ++d)
            inputs[d] = graph.addInput(d);
        for (const double parameter : parameters)
            inputs.push_back(graph.addConstant(parameter));
        const NodeId value = m_symbolic.value =
            graph.importNodes(formula.graph, {&formula.root, 1}, inputs).front();
        m_branchGradient = m_symbolic.gradient = buildGradient(graph, value, variableCount);
        m_symbolic.singularities = findSingularities(graph, value);

        // One NaN component is enough to send a point on a singularity to resolveNonFiniteGradient().
        const std::vector<NodeId> singularities =
            concatenateNodes({m_symbolic.singularities.kinks, m_symbolic.singularities.discontinuities});
        for (const NodeId singularity : singularities)
            m_symbolic.gradient[0] =
                graph.addNode(Op::Select, singularity, m_symbolic.gradient[0], graph.addConstant(NAN));

        valueTape = Tape(graph, {&value, 1}, variableCount);
        gradientTape = Tape(graph, concatenateNodes({{value}, m_symbolic.gradient}), variableCount);
        const auto branchOutputs = concatenateNodes({{value}, m_branchGradient, singularities});
        branchTape = singularities.empty() ? gradientTape : Tape(graph, branchOutputs, variableCount);
        branchOutputCount = int(branchOutputs.size());
    }

    const QStringList &variables() const override { return m_variables; }
    std::unique_ptr<Evaluator> createEvaluator() const override;
    const SymbolicObjective *symbolicForm() const override { return &m_symbolic; }
    double estimatedOpCount() const override { return 2.0 * gradientTape.instructionCount(); }

    // A tape of the full Hessian is about dimension() times as long as the gradient's. With many variables,
    // the tape computes a Hessian-vector product instead, with the vector in its last inputs.
    static constexpr int maxFullHessianDimension = 8;
    bool usesHessianVectorProducts() const { return dimension() > maxFullHessianDimension; }

    // Compiled on first use.
    const Tape &hessianTape() const
    {
        std::call_once(m_hessianOnce, [this] {
            Graph graph = m_symbolic.graph;
            m_hessianTape =
                usesHessianVectorProducts()
                    ? Tape(graph, buildHessianVectorProduct(graph, m_branchGradient), 2 * dimension())
                    : Tape(graph, buildHessian(graph, m_branchGradient), dimension());
        });
        return m_hessianTape;
    }

    Tape valueTape, gradientTape;
    Tape branchTape; // f, the gradient of the active branch, and the singularity expressions
    int branchOutputCount = 0;

private:
    QStringList m_variables;
    SymbolicObjective m_symbolic;
    std::vector<NodeId> m_branchGradient;
    mutable std::once_flag m_hessianOnce;
    mutable Tape m_hessianTape;
};

// Evaluates subexpressions that depend only on x once per column, and those independent of x once per row.
class GridSampler
{
public:
    GridSampler(const SymbolicObjective &symbolic, int dimension, int xIndex)
        : m_xIndex(xIndex), m_columnNodes(findInvariantNodes(symbolic, true)),
          m_rowNodes(findInvariantNodes(symbolic, false)),
          m_columnInterpreter(Tape(symbolic.graph, m_columnNodes, dimension)),
          m_rowInterpreter(Tape(symbolic.graph, m_rowNodes, dimension)),
          m_cellInterpreter(Tape(symbolic.graph, {&symbolic.value, 1}, m_columnNodes, m_rowNodes))
    {
    }

    int xIndex() const { return m_xIndex; }

    void sampleGrid(const Slice &slice, PointView xs, PointView ys, double *values)
    {
        const int columnCount = int(xs.size());
        const size_t stride = roundUpToSimdWidth(xs.size());
        AlignedBuffer storage(m_columnNodes.size() * stride);
        const MutableBatchView terms =
            viewBatch(storage.data(), int(m_columnNodes.size()), columnCount, int(stride));
        std::vector<double *> columnTerms(m_columnNodes.size());
        for (int i = 0; i < terms.extent(0); ++i)
            columnTerms[i] = getRow(terms, i).data();
        const std::vector<const double *> columnInputs(slice.base.size(), xs.data());
        m_columnInterpreter.run(columnInputs.data(), columnTerms.data(), columnCount);

        Point point = slice.base;
        std::vector<double> rowTerms(m_rowNodes.size());
        for (size_t row = 0; row < (slice.isPlane() ? ys.size() : 1); ++row) {
            if (slice.isPlane())
                point[slice.yIndex] = ys[row];
            m_rowInterpreter.runScalar(point.data(), rowTerms.data());
            for (size_t i = 0; i < rowTerms.size(); ++i)
                m_cellInterpreter.setUniform(int(i), rowTerms[i]);
            double *rowValues = values + row * columnCount;
            m_cellInterpreter.run(columnTerms.data(), &rowValues, columnCount);
        }
    }

private:
    std::vector<NodeId> findInvariantNodes(const SymbolicObjective &symbolic, bool isPerColumn) const
    {
        return findHoistableNodes(symbolic.graph, {&symbolic.value, 1},
                                  [&](int input) { return (input == m_xIndex) == isPerColumn; });
    }

    int m_xIndex;
    std::vector<NodeId> m_columnNodes, m_rowNodes;
    TapeInterpreter m_columnInterpreter, m_rowInterpreter, m_cellInterpreter;
};

class FormulaEvaluator : public Evaluator
{
public:
    explicit FormulaEvaluator(const FormulaObjective &objective)
        : Evaluator(objective.dimension()), m_objective(objective), m_valueInterpreter(objective.valueTape),
          m_gradientInterpreter(objective.gradientTape), m_inputs(dimension()), m_outputs(dimension() + 1),
          m_branchOutputs(objective.branchOutputCount)
    {
    }

    void evaluateValues(const BatchView &points, double *values) override
    {
        m_valueInterpreter.run(points, viewBatch(values, 1, countLanes(points)));
    }

    void evaluateGradients(const BatchView &points, double *values,
                           const MutableBatchView &gradients) override
    {
        const int pointCount = countLanes(points);
        m_outputs[0] = values;
        for (int d = 0; d < dimension(); ++d) {
            m_inputs[d] = getRow(points, d).data();
            m_outputs[d + 1] = getRow(gradients, d).data();
        }
        m_gradientInterpreter.run(m_inputs.data(), m_outputs.data(), pointCount);
        for (int d = 0; d < dimension(); ++d) {
            const double *partials = m_outputs[d + 1];
            if (pointCount > 1 && m_areAllInRange(partials, pointCount, -INFINITY, INFINITY))
                continue;
            for (int lane = 0; lane < pointCount; ++lane) {
                if (!std::isfinite(partials[lane]) && std::isfinite(values[lane]))
                    assignLane(gradients, lane, resolveNonFiniteGradient(copyLane(points, lane)));
            }
        }
    }

    void evaluateHessians(const BatchView &points, const MutableBatchView &hessians) override
    {
        if (!m_hessianInterpreter)
            m_hessianInterpreter.emplace(m_objective.hessianTape());
        if (!m_objective.usesHessianVectorProducts())
            return m_hessianInterpreter->run(points, hessians);
        for (int lane = 0; lane < countLanes(points); ++lane)
            assignLane(hessians, lane, evaluateHessianByColumns(copyLane(points, lane)));
    }

    void evaluateGrid(const Slice &slice, PointView xs, PointView ys, double *values) override
    {
        if (!m_gridSampler || m_gridSampler->xIndex() != slice.xIndex)
            m_gridSampler.emplace(*m_objective.symbolicForm(), dimension(), slice.xIndex);
        m_gridSampler->sampleGrid(slice, xs, ys, values);
    }

private:
    // Every lane holds `point`, and lane d multiplies the Hessian by unit vector d.
    std::vector<double> evaluateHessianByColumns(PointView point)
    {
        std::vector<double> hessian(point.size() * point.size());
        std::vector<double> storage(2 * hessian.size());
        const MutableBatchView inputs = viewBatch(storage, 2 * dimension());
        for (int d = 0; d < dimension(); ++d) {
            std::ranges::fill(getRow(inputs, d), point[d]);
            inputs[dimension() + d, d] = 1;
        }
        m_hessianInterpreter->run(inputs, viewBatch(hessian, dimension()));
        return hessian;
    }

    double evaluateBranch(PointView point, std::span<double> gradient)
    {
        if (!m_branchInterpreter)
            m_branchInterpreter.emplace(m_objective.branchTape);
        m_branchInterpreter->runScalar(point.data(), m_branchOutputs.data());
        std::copy_n(m_branchOutputs.begin() + 1, dimension(), gradient.begin());
        return m_branchOutputs[0];
    }

    Point resolveNonFiniteGradient(PointView point)
    {
        Point gradient(dimension());
        evaluateBranch(point, gradient);
        // A singularity expression that is NaN belongs to an inactive branch.
        if (!std::ranges::contains(std::span(m_branchOutputs).subspan(1 + dimension()), 0.0))
            return gradient;
        return computeLimitingGradient(std::bind_front(&FormulaEvaluator::evaluateBranch, this), point);
    }

    const FormulaObjective &m_objective;
    TapeInterpreter m_valueInterpreter, m_gradientInterpreter;
    std::optional<TapeInterpreter> m_hessianInterpreter, m_branchInterpreter; // created on first use
    std::optional<GridSampler> m_gridSampler;
    std::vector<const double *> m_inputs;
    std::vector<double *> m_outputs;
    std::vector<double> m_branchOutputs;
    RangeCheckKernel m_areAllInRange = selectRangeCheckKernel();
};

std::unique_ptr<Evaluator> FormulaObjective::createEvaluator() const
{
    return std::make_unique<FormulaEvaluator>(*this);
}

} // namespace

ObjectivePtr createFormulaObjective(const Formula &formula, PointView parameters)
{
    return std::make_shared<FormulaObjective>(formula, parameters);
}

} // namespace downhill
