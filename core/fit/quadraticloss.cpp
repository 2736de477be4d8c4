#include "core/fit/quadraticloss.h"

#include <Eigen/Core>

namespace downhill {
namespace {

using MatrixView = Eigen::Map<const Eigen::MatrixXd>;
using VectorView = Eigen::Map<const Eigen::VectorXd>;

// Replaces `factor` by the R factor of itself stacked on `rows`, overwriting `rows`. Each Householder
// reflection touches only one row of `factor`. Eigen's QR does not exploit that, and also copies and scales
// the columns, so it takes over twice as long.
void updateQr(Eigen::MatrixXd &factor, Eigen::Ref<Eigen::MatrixXd> rows)
{
    for (int j = 0; j < factor.cols(); ++j) {
        const double tailSquaredNorm = rows.col(j).squaredNorm();
        if (tailSquaredNorm < std::numeric_limits<double>::min())
            continue;
        const double pivot = factor(j, j);
        const double diagonal = -std::copysign(std::sqrt(pivot * pivot + tailSquaredNorm), pivot);
        const double head = pivot - diagonal; // of the Householder vector, whose tail is column j of `rows`
        factor(j, j) = diagonal;
        for (int k = j + 1; k < factor.cols(); ++k) {
            const double coefficient = -(factor(j, k) + rows.col(j).dot(rows.col(k)) / head) / diagonal;
            factor(j, k) -= coefficient * head;
            rows.col(k) -= coefficient * rows.col(j);
        }
    }
}

// Back-substitutes for the projection of `column` onto the earlier columns. A column with a zero pivot gets
// coefficient 0.
Eigen::VectorXd solveProjectionCoefficients(const Eigen::Ref<const Eigen::MatrixXd> &factor, int column)
{
    Eigen::VectorXd coefficients = factor.col(column).head(column);
    for (int j = column - 1; j >= 0; --j) {
        coefficients[j] = factor(j, j) == 0 ? 0 : coefficients[j] / factor(j, j);
        coefficients.head(j) -= coefficients[j] * factor.col(j).head(j);
    }
    return coefficients;
}

// Returns the pivot of `column` relative to the terms that cancel when its projection is subtracted.
double computeRelativePivot(const Eigen::Ref<const Eigen::MatrixXd> &factor, int column)
{
    const Eigen::VectorXd columnNorms = factor.leftCols(column + 1).colwise().stableNorm();
    const double scale = columnNorms[column] +
                         solveProjectionCoefficients(factor, column).cwiseAbs().dot(columnNorms.head(column));
    return scale > 0 ? std::abs(factor(column, column)) / scale : 0;
}

// A linearly dependent feature, as in ax + b(x + 1) + c, leaves a pivot of pure rounding error, which would
// make the loss vary along a line of minima. Independent but ill-conditioned features, such as powers of a
// timestamp, reach equally small pivots, but gradually: each is at least about the square of the previous
// one. The scan therefore stops at the first pivot between the two thresholds.
void dropRedundantPivots(Eigen::MatrixXd &factor)
{
    constexpr double roundingThreshold = 1e-14, independenceThreshold = 1e-6;
    for (int j = 0; j + 1 < factor.cols(); ++j) {
        const double relativePivot = computeRelativePivot(factor, j);
        if (relativePivot <= roundingThreshold) {
            factor(j, j) = 0;
            Eigen::MatrixXd remainder = factor.row(j);
            factor.row(j).setZero();
            updateQr(factor, remainder);
        } else if (relativePivot < independenceThreshold) {
            return;
        }
    }
}

// Returns the R factor of [A b] for the samples in [first, end). `tape` outputs LinearModel::terms.
Eigen::MatrixXd factorizeChunk(const Tape &tape, int columnCount, const FitSamples &samples, int first,
                               int end)
{
    constexpr int blockRowCount = 256; // fits in the CPU cache
    TapeInterpreter interpreter(tape);
    Eigen::MatrixXd factor = Eigen::MatrixXd::Zero(columnCount, columnCount);
    Eigen::MatrixXd block(blockRowCount, columnCount);
    for (; first < end; first += blockRowCount) {
        const int count = std::min(blockRowCount, end - first);
        interpreter.run(viewBatch(&samples.points->x[first], 1, count),
                        viewBatch(block.data(), columnCount, count, blockRowCount));
        auto filled = block.topRows(count);
        auto targets = filled.col(columnCount - 1); // holds the offset so far
        targets = VectorView(&samples.points->y[first], count) - targets;
        if (!samples.weights.empty())
            filled.array().colwise() *= VectorView(&samples.weights[first], count).array().sqrt();
        updateQr(factor, filled);
    }
    return factor;
}

} // namespace

std::optional<QuadraticLoss> QuadraticLoss::factorize(const LinearModel &model, const FitSamples &samples,
                                                      const TaskContext &task)
{
    const int columnCount = int(model.terms.size());
    const Tape tape(model.graph, model.terms, 1);

    // The chunks are independent of the thread count, so the result is bit-reproducible.
    constexpr int chunkRowCount = 1 << 15;
    std::vector<Eigen::MatrixXd> chunkFactors((samples.count() + chunkRowCount - 1) / chunkRowCount);
    parallelFor(int(chunkFactors.size()), task, [&](const NextChunk &nextChunk) {
        while (const auto i = nextChunk())
            chunkFactors[*i] = factorizeChunk(tape, columnCount, samples, *i * chunkRowCount,
                                              std::min(samples.count(), (*i + 1) * chunkRowCount));
    });
    if (task.isCanceled())
        return {};
    Eigen::MatrixXd &factor = chunkFactors.front();
    for (Eigen::MatrixXd &chunkFactor : std::span(chunkFactors).subspan(1))
        updateQr(factor, chunkFactor);
    factor /= std::sqrt(samples.weights.empty() ? samples.count() : 1);
    if (!factor.allFinite())
        return {};

    dropRedundantPivots(factor);

    QuadraticLoss loss;
    loss.m_parameterCount = columnCount - 1;
    loss.m_factor.assign(factor.data(), factor.data() + factor.size());
    return loss;
}

Formula QuadraticLoss::buildFormula(const QStringList &variables) const
{
    const MatrixView factor(m_factor.data(), m_parameterCount + 1, m_parameterCount + 1);
    Formula loss{.variables = variables};
    Graph &graph = loss.graph;
    loss.root = graph.addConstant(0);
    for (int i = 0; i <= m_parameterCount; ++i) {
        NodeId residual = graph.addConstant(-factor(i, m_parameterCount));
        for (int j = i; j < m_parameterCount; ++j)
            residual = graph.addNode(
                Op::Add, residual,
                graph.addNode(Op::Multiply, graph.addConstant(factor(i, j)), graph.addInput(j)));
        loss.root =
            graph.addNode(Op::Add, loss.root, graph.addNode(Op::Power, residual, graph.addConstant(2)));
    }
    return loss;
}

std::vector<double> QuadraticLoss::computeHessian() const
{
    const MatrixView factor(m_factor.data(), m_parameterCount + 1, m_parameterCount + 1);
    const Eigen::MatrixXd hessian =
        2 * factor.leftCols(m_parameterCount).transpose().lazyProduct(factor.leftCols(m_parameterCount));
    return {hessian.data(), hessian.data() + hessian.size()};
}

std::optional<double> QuadraticLoss::computeMinimumLoss() const
{
    const MatrixView factor(m_factor.data(), m_parameterCount + 1, m_parameterCount + 1);
    constexpr double minRelativePivot = 1e-12; // leaves three digits above the rounding error
    for (int j = 0; j < m_parameterCount; ++j) {
        if (factor(j, j) != 0 && computeRelativePivot(factor, j) < minRelativePivot)
            return {};
    }
    return std::pow(factor(m_parameterCount, m_parameterCount), 2);
}

Point QuadraticLoss::solve() const
{
    const MatrixView factor(m_factor.data(), m_parameterCount + 1, m_parameterCount + 1);
    const Eigen::VectorXd solution = solveProjectionCoefficients(factor, m_parameterCount);
    return {solution.begin(), solution.end()};
}

} // namespace downhill
