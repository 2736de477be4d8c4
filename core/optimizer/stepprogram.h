// The tapes that compute one step of a method, with its hyperparameters and options, on one objective.
#pragma once

#include "core/eval/tape.h"
#include "core/objective/objective.h"
#include "core/optimizer/run.h"
#include "core/optimizer/runoptions.h"
#include "core/termination/linearstability.h"

namespace downhill {

struct SearchMethod;

struct StepProgram
{
    ObjectivePtr objective;
    RunOptions options;
    std::map<QString, double> hyperparameters; // including defaults
    std::vector<double> ruleHyperparameters;   // their values in the order of `rule`
    std::optional<UpdateRule> rule;            // exactly one of `rule` and `searchMethod` is set
    const SearchMethod *searchMethod = nullptr;
    std::optional<LinearUpdate> linearUpdate; // set if linear stability analysis applies

    int dimension = 0;
    int stateSize = 0; // the iterate, then each state variable for each coordinate
    double sign = 1;   // -1 for ascent: the run minimizes sign·f

    // n → the terms that depend only on n, then the schedule factor. These terms, followed by each
    // coordinate's noise, are the uniform inputs of the tapes below.
    Tape iterationTermTape;
    int iterationTermCount = 0;

    // Each tape uses a prefix of a LaneBlock's inputs and outputs.
    Tape initialStateTape;      // iterate and learning rate → state variables
    Tape gradientPointTape;     // → the point at which the gradient is evaluated
    Tape gradientTransformTape; // → the estimate after negation for ascent, noise and clipping
    Tape updateTape;            // → the next state

    // The update fused with the symbolic objective: → next state, squared gradient norm, f, gradient.
    // checkedStepTape stops after the norm.
    std::optional<Tape> fullStepTape;
    std::optional<Tape> checkedStepTape;
    // → next state. Requires a linear update whose only possible failure is overflow: a non-finite value then
    // stays non-finite, so one check after many steps is enough.
    std::optional<Tape> uncheckedStepTape;

    bool isAlwaysDefined = false; // if so, a non-finite value can only be an overflow

    OutcomeKind targetOutcome() const { return sign > 0 ? OutcomeKind::Minimum : OutcomeKind::Maximum; }
    bool usesMiniBatches() const { return options.usesMiniBatches(objective->sampleCount()); }
    bool isStochastic() const { return options.noiseDeviation > 0 || usesMiniBatches(); }
    bool hasLookaheadGradient() const { return rule && rule->gradientPoint; }
    bool usesExactGradient() const
    {
        return !hasLookaheadGradient() && !usesMiniBatches() && options.differenceStep == 0;
    }
    Run::EvaluationCounts evaluationsPerGradient() const;
};

Expected<StepProgram> compileStepProgram(const ObjectivePtr &objective, const RunOptions &options);

} // namespace downhill
