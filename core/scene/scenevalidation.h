// Validates a scene's numeric fields. Formulas, methods and fits are validated when they are compiled.
#pragma once

#include "core/base/error.h"
#include "core/scene/scene.h"

#include <QStringList>

namespace downhill {

// Returns the first error, for an objective in `variables`.
Expected<> validateScene(const Scene &scene, const QStringList &variables);

// Checks that all trajectories fit in the memory limit. `valuesPerStep` is the total over all runs.
Expected<> validateTrajectorySize(const StoppingCriteria &criteria, std::int64_t valuesPerStep);

} // namespace downhill
