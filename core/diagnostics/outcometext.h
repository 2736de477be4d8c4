// Translated text for the outcome of a run. It is formatted from the run's recorded evidence and never
// evaluates the objective, so it is cheap enough to call while painting.
#pragma once

#include "core/optimizer/run.h"

namespace downhill {

QString outcomeName(OutcomeKind kind);     // for legends and menus: "Minimum"
QString formatHeadline(const Run &run);    // "Minimum in 93 steps"
QString formatExplanation(const Run &run); // the cause, with measured values

} // namespace downhill
