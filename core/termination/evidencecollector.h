// Measures a finished run and its neighborhood for the evidence that explains its outcome.
#pragma once

#include "core/termination/evidence.h"
#include "core/termination/linearstability.h"
#include "core/termination/trajectory.h"

namespace downhill {

struct EvidenceContext
{
    const Objective &objective;
    Evaluator &evaluator;
    const std::optional<LinearUpdate> &stability;
    const Trajectory &trajectory;
};

// Completes `outcome`, whose kind and reason must be set, and `evidence`, which must have its traits and, if
// the run converged, its stationary point.
void collectEvidence(const EvidenceContext &context, RunOutcome &outcome, OutcomeEvidence &evidence);

// The part of collectEvidence() for an objective with a model. Costs about as much as a few steps.
FitEvidence collectFitEvidence(const EvidenceContext &context, OutcomeKind kind);

} // namespace downhill
