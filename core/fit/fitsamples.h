// Validates a fit's data or target function, and makes the samples over which its loss is summed.
#pragma once

#include "core/fit/fitoptions.h"

namespace downhill {

// Maps the data's x, or the target interval, to mean 0 and standard deviation 1.
Standardization computeStandardization(const FitOptions &options);

// Fails if the data is empty, too large, non-finite or invalid for the loss, or the target is not integrable.
Expected<FitSamples> makeSamples(const FitOptions &options, const FitModel &model);

// The quadrature rule is refined for `target` and for the features of a linear `model`. Each panel is then
// split into `subdivisionCount` parts.
Expected<FitSamples> makeQuadratureSamples(const Formula &target, const Interval &interval,
                                           const FitModel &model, int subdivisionCount = 1);

// Draws at most `maxSampleCount` of the data `samples`. Stratified sampling avoids aliasing of periodic data.
FitSamples drawSubsample(const FitSamples &samples, int maxSampleCount);

} // namespace downhill
