// Creates the objective of a fit: the loss of a model on data or against a target function, as a function of
// the model's parameters. It offers the capabilities model(), samples() and sampleLoss().
#pragma once

#include "core/fit/fitoptions.h"
#include "core/objective/objective.h"

namespace downhill {

// The QR reduction of many samples and features takes longer than a frame, so the GUI defers it.
enum class ReductionPolicy { Immediate, DeferIfSlow };

// `model` comes from parseModel().
Expected<ObjectivePtr> createFitObjective(const Formula &model, const FitOptions &options,
                                          ReductionPolicy policy = ReductionPolicy::Immediate);

// Approximates `fit` from at most `maxSampleCount` of its data samples, for fast estimates. If given, `model`
// replaces its standardized formula and `loss` its loss.
ObjectivePtr createSubsampledFit(const Objective &fit, int maxSampleCount, const Formula *model = nullptr,
                                 std::optional<Loss> loss = {});

} // namespace downhill
