// A scenario performs scripted actions in one full-HD window and checks the longest GUI thread stall.
#pragma once

#include "core/scene/scene.h"
#include "tests/bench/bench.h"

#include <QFlags>

namespace downhill::bench {

// Navigation covers panning, zooming, playback and moving the start.
enum ActionGroup {
    Navigation = 1,
    Editing = 2,
    Details = 4,
    Views = 8,
    Shell = 16,
    Files = 32,
    Exports = 64,
    Fitting = 128
};
Q_DECLARE_FLAGS(ActionGroups, ActionGroup)
Q_DECLARE_OPERATORS_FOR_FLAGS(ActionGroups)

void runScenario(Report &report, const Scene &scene, ActionGroups groups);

} // namespace downhill::bench
