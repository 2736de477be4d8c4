// One-line descriptions of a scene, for exports.
#pragma once

#include "core/scene/compiledscene.h"

namespace downhill {

// Collapses `text` to one line, without characters that XML forbids or bidirectional controls.
QString sanitizeLine(const QString &text);

// Describes a fit's target and loss, or the values of the formula's parameters. May be empty.
QString formatObjectiveCaption(const CompiledScene &compiledScene);

// For example "Adam, α = 0.1, clip 1": the method, learning rate, active options and custom rule.
QString formatRunCaption(const RunOptions &options);

} // namespace downhill
