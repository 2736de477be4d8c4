#include "core/optimizer/optimizer.h"

#include "core/base/memory.h"
#include "core/eval/hoisting.h"
#include "core/optimizer/batchrunner.h"
#include "core/optimizer/searchmethod.h"
#include "core/termination/evidencecollector.h"
#include "core/termination/hessianspectrum.h"

#include <cmath>

namespace downhill {
namespace {

RunOptions clearRunTimeOptions(RunOptions options)
{
    options.learningRate = 0;
    options.start.reset();
    options.styleIndex = 0;
    return options;
}

void countEvaluations(const StepProgram &program, Run &run)
{
    if (program.rule) {
        const auto results = concatenateNodes({program.rule->nextStates, {program.rule->nextX}});
        run.evaluationsPerStep = program.evaluationsPerGradient();
        run.evaluationsPerStep.valueCount += usesInput(program.rule->graph, results, UpdateRule::F) ? 1 : 0;
        return;
    }
    for (int n = 0; n <= run.lastStep(); ++n) {
        const PointView counters = run.record(n).subspan(program.dimension);
        run.cumulativeEvaluations.push_back({std::int64_t(counters[0]), std::int64_t(counters[1])});
    }
}

void recordOutcome(const StepProgram &program, BatchRunner &runner, const Termination &termination, Run &run)
{
    Stepper &stepper = runner.stepper();
    const int lastStep = run.lastStep();
    run.status = RunStatus::Complete;
    run.outcome = {termination.kind, termination.reason};
    run.evidence = {.traits = runner.traits(),
                    .finalLearningRate = run.learningRate * stepper.scheduleFactor(lastStep),
                    .isRateNegative = lastStep > 0 && stepper.scheduleFactor(lastStep - 1) < 0,
                    .convergenceStep = termination.convergenceStep};
    if (termination.stationaryPointIndex >= 0)
        run.evidence.stationaryPoint = runner.stationaryPoints()[termination.stationaryPointIndex];
    collectEvidence({*program.objective, stepper.evaluator(), program.linearUpdate, run}, run.outcome,
                    run.evidence);
}

} // namespace

Expected<OptimizerPtr> Optimizer::create(const ObjectivePtr &objective, const RunOptions &options)
{
    return compileStepProgram(objective, clearRunTimeOptions(options)).transform([](StepProgram program) {
        const auto optimizer = std::make_shared<Optimizer>();
        optimizer->m_program = std::move(program);
        return OptimizerPtr(optimizer);
    });
}

RunPtr Optimizer::run(PointView start, double learningRate, const StoppingCriteria &criteria,
                      const TaskContext &task) const
{
    return executeRun(start, learningRate, criteria, {}, task).run;
}

Optimizer::PartialRun Optimizer::runWithBudget(double opBudget, PointView start, double learningRate,
                                               const StoppingCriteria &criteria) const
{
    // Classification takes a few hundred gradients and an eigendecomposition.
    constexpr double classificationStepCount = 300;
    const double classificationCost =
        classificationStepCount * estimateStepCost() + estimateEigendecompositionCost(m_program.dimension);
    constexpr double minStepBudget = 20;  // setting up a run costs about as much
    constexpr double maxStepBudget = 1e8; // keeps its multiples within an int
    const double stepBudget = std::min(opBudget / estimateStepCost(), maxStepBudget);
    if (stepBudget < minStepBudget) {
        Run run{{m_program.dimension, recordWidth(), learningRate, {start.begin(), start.end()}}};
        run.records.resize(run.recordWidth, NAN);
        return {std::make_shared<const Run>(std::move(run))};
    }
    // A run that fits the budget gets a larger one for its extension, so that a chaotic run still has an
    // outcome while the user drags a control.
    constexpr double extensionFactor = 4;
    const bool fitsBudget = criteria.maxSteps + classificationCost / estimateStepCost() <= stepBudget;
    return executeRun(
        start, learningRate, criteria,
        {int(fitsBudget ? extensionFactor * stepBudget : stepBudget / 2), classificationCost < opBudget}, {});
}

Optimizer::PartialRun Optimizer::executeRun(PointView start, double learningRate,
                                            const StoppingCriteria &criteria, const IterationBudget &budget,
                                            const TaskContext &task) const
{
    const size_t width = recordWidth();
    const auto run = std::make_shared<Run>(Run{{m_program.dimension, int(width), learningRate}});
    std::vector<double> &records = run->records;
    // This takes only address space; memory is committed as the pages are written.
    reserveHugePages(records, (std::min(criteria.maxSteps, budget.maxSteps) + 1) * width);

    BatchRunner runner(m_program, criteria, budget);
    const auto recordStep = [&](const LaneBlock &block, int n) {
        if (records.size() == n * width)
            records.resize(std::min(records.capacity(), records.size() + maxBatchSize * width));
        double *record = &records[n * width];
        for (int row = 0; row < m_program.stateSize; ++row)
            *record++ = *block.currentState(row);
        *record++ = *block.value();
        for (int d = 0; d < m_program.dimension; ++d)
            *record++ = *block.gradient(d);
    };
    const auto terminations = runner.runBatch(start, {&learningRate, 1}, task, recordStep);
    if (terminations.empty())
        return {};
    const Termination &termination = terminations.front();
    records.resize((termination.stepCount + 1) * width);
    if (records.size() < records.capacity() / 2)
        records.shrink_to_fit();

    // Outside the domain a derivative's formula can still be finite, as for ln x at −1.
    if (std::isnan(run->value(termination.stepCount)))
        std::fill(records.end() - m_program.dimension, records.end(), NAN);
    countEvaluations(m_program, *run);
    if (termination.reason == TerminationReason::BudgetExhausted)
        return {run};
    recordOutcome(m_program, runner, termination, *run);
    return {run, true};
}

bool Optimizer::matches(const ObjectivePtr &objective, const RunOptions &options) const
{
    return objective == m_program.objective && clearRunTimeOptions(options) == m_program.options;
}

double Optimizer::estimateStepCost() const
{
    const bool usesDifferences = options().differenceStep > 0;
    const double gradientCount = 1 + (usesDifferences ? m_program.dimension : !m_program.usesExactGradient());
    // A mini-batch is shuffled and summed per sample, even if the full loss has a closed form.
    constexpr double sampleOverhead = 10; // of drawing a sample and evaluating its loss
    constexpr double opsPerParameter = 2; // one multiply-add each for the model and its gradient
    const double sampleCost = sampleOverhead + opsPerParameter * m_program.dimension;
    const double batchCost = m_program.usesMiniBatches() ? options().batchSize * sampleCost : 0;
    const double evaluationCost = objective()->estimatedOpCount() + batchCost;
    constexpr double trialOverhead = 30; // of a search's bookkeeping
    if (const SearchMethod *search = m_program.searchMethod)
        return (gradientCount + search->evaluationsPerStep) * (evaluationCost + trialOverhead) +
               m_program.stateSize;
    return gradientCount * evaluationCost + m_program.updateTape.instructionCount();
}

} // namespace downhill
