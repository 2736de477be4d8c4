// A run's trajectory, outcome and evaluation counts.
#pragma once

#include "core/termination/evidence.h"
#include "core/termination/trajectory.h"

#include <memory>

namespace downhill {

// Only a complete run has an outcome. The others hold a prefix of their trajectory.
enum class RunStatus : std::uint8_t { Complete, Computing, Canceled, Hidden };

struct Run : Trajectory
{
    RunStatus status = RunStatus::Computing;
    RunOutcome outcome;
    OutcomeEvidence evidence;

    // Evaluations of f and its gradient: cumulative per step for a search method, and constant per step for
    // an update rule.
    struct EvaluationCounts
    {
        std::int64_t valueCount = 0;
        std::int64_t gradientCount = 0;
    };
    std::vector<EvaluationCounts> cumulativeEvaluations;
    EvaluationCounts evaluationsPerStep;

    EvaluationCounts evaluations(int n) const
    {
        if (!cumulativeEvaluations.empty())
            return cumulativeEvaluations[n];
        return {evaluationsPerStep.valueCount * n, evaluationsPerStep.gradientCount * n};
    }
};

using RunPtr = std::shared_ptr<const Run>;

} // namespace downhill
