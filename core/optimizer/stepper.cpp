#include "core/optimizer/stepper.h"

#include "core/optimizer/centraldifference.h"
#include "core/optimizer/searchmethod.h"
#include "core/termination/termination.h"

#include <algorithm>
#include <cmath>

namespace downhill {

Stepper::Stepper(const StepProgram &program)
    : m_program(program), m_scratch(size_t(program.dimension + 1) * maxBatchSize),
      m_scratchRows(program.dimension + 1)
{
    if (program.searchMethod)
        m_searchDriver.emplace(program, *m_evaluator);
}

bool Stepper::runUncheckedSteps(LaneBlock &block, int n, int stepCount)
{
    m_savedState.assign(block.currentState(), block.currentState(m_program.stateSize));
    m_savedState.insert(m_savedState.end(), block.previousState(), block.previousState(m_program.stateSize));
    for (int step = n; step < n + stepCount; ++step) {
        runTape(*m_uncheckedStep, block, step, block.tapeOutputs());
        block.rotateStates();
    }
    bool isStateFinite = true;
    for (int row = 0; isStateFinite && row < m_program.stateSize; ++row)
        isStateFinite = m_allBetween(block.currentState(row), block.laneCount, -INFINITY, INFINITY);
    if (!isStateFinite) {
        const auto middle = m_savedState.begin() + std::ssize(m_savedState) / 2;
        std::copy(m_savedState.begin(), middle, block.currentState());
        std::copy(middle, m_savedState.end(), block.previousState());
    }
    return isStateFinite;
}

void Stepper::initializeState(LaneBlock &block)
{
    const int dimension = m_program.dimension;
    std::fill(block.currentState(dimension), block.currentState(m_program.stateSize), 0.0);
    m_initialState.run(block.tapeInputs(), block.tapeOutputs() + dimension, block.laneCount);
    if (m_program.rule)
        std::copy(block.nextState(dimension), block.nextState(m_program.stateSize),
                  block.currentState(dimension));
    std::copy(block.currentState(), block.currentState(m_program.stateSize), block.previousState());
}

double *const *Stepper::prepareScratchRows(const LaneBlock &block)
{
    const MutableBatchView scratch = viewBatch(m_scratch.data(), int(m_scratchRows.size()), block.stride());
    for (int row = 0; row < scratch.extent(0); ++row)
        m_scratchRows[row] = getRow(scratch, row).data();
    return m_scratchRows.data();
}

bool Stepper::exceedsSearchBudget(int maxSteps) const
{
    constexpr double trialMargin = 3; // times the typical number of trials, which varies from step to step
    const double maxRoundCount = trialMargin * maxSteps * m_program.searchMethod->evaluationsPerStep;
    return maxSteps != IterationBudget().maxSteps && double(m_searchDriver->roundCount()) > maxRoundCount;
}

bool Stepper::computeUnfusedStep(LaneBlock &block, int n, double threshold, StepTrace *trace)
{
    m_evaluator->evaluateGradients(block.viewPoints(block.currentState()), block.value(),
                                   block.viewPoints(block.gradient()));
    double *squaredNorms = block.squaredGradientNorm();
    std::fill_n(squaredNorms, block.laneCount, 0.0);
    // The products with 0 propagate a non-finite x or f to the norm.
    for (int d = 0; d < m_program.dimension; ++d) {
        const double *partials = block.gradient(d);
        const double *point = block.currentState(d);
        const double *values = block.value();
        for (int lane = 0; lane < block.laneCount; ++lane)
            squaredNorms[lane] += partials[lane] * partials[lane] + 0 * point[lane] + 0 * values[lane];
    }
    estimateGradient(block, n);
    if (m_searchDriver) {
        runTape(m_gradientTransform, block, n, prepareScratchRows(block));
        m_searchDriver->computeStep(block, m_scratchRows[0], scheduleFactor(n), trace);
    } else {
        runTape(m_update, block, n, block.tapeOutputs());
    }
    return areAllLanesActive(block, threshold);
}

// Writes to the scratch rows the points at which the method evaluates the gradient.
void Stepper::loadGradientPoints(const LaneBlock &block, int n)
{
    double *const *scratch = prepareScratchRows(block);
    if (m_program.hasLookaheadGradient())
        runTape(m_gradientPoint, block, n, scratch);
    else
        std::copy(block.currentState(), block.currentState(m_program.dimension), scratch[0]);
}

void Stepper::estimateGradient(LaneBlock &block, int n)
{
    if (m_program.usesExactGradient()) {
        std::copy(block.gradient(), block.gradient(m_program.dimension), block.gradientEstimate());
        return;
    }
    loadGradientPoints(block, n);
    const BatchView points = block.viewPoints(m_scratchRows[0]);
    const MutableBatchView estimates = block.viewPoints(block.gradientEstimate());
    const RunOptions &options = m_program.options;
    if (options.differenceStep > 0)
        estimateByDifferences(block);
    else if (m_program.usesMiniBatches())
        m_evaluator->evaluateMiniBatchGradients(points, {options.batchSize, options.seed, n}, estimates);
    else
        m_evaluator->evaluateGradients(points, m_scratchRows[m_program.dimension], estimates);
}

void Stepper::estimateByDifferences(LaneBlock &block)
{
    const double h = m_program.options.differenceStep;
    double *centers = m_scratchRows[m_program.dimension];
    for (int d = 0; d < m_program.dimension; ++d) {
        double *coordinates = m_scratchRows[d];
        std::copy_n(coordinates, block.laneCount, centers);
        const auto evaluate = [&](double side, double *values) {
            std::transform(centers, centers + block.laneCount, coordinates,
                           [&](double x) { return x + side * h; });
            m_evaluator->evaluateValues(block.viewPoints(m_scratchRows[0]), values);
        };
        computeCentralDifferences(
            block.laneCount, evaluate, [h](int) { return h; }, block.gradientEstimate(d));
        std::copy_n(centers, block.laneCount, coordinates);
    }
}

void Stepper::traceStep(LaneBlock &block, int n, StepTrace &trace)
{
    trace.learningRate = block.learningRate()[0] * scheduleFactor(n);
    computeUnfusedStep(block, n, 0, &trace);
    trace.step =
        addScaled(block.gatherPoint(block.nextState(), 0), -1, block.gatherPoint(block.currentState(), 0));
    loadGradientPoints(block, n);
    trace.gradientPoint = block.gatherPoint(m_scratchRows[0], 0);
    runTape(m_gradientTransform, block, n, m_scratchRows.data());
    trace.effectiveGradient = block.gatherPoint(m_scratchRows[0], 0);
}

} // namespace downhill
