// Math symbols that are drawn as filled paths instead of font glyphs.
#pragma once

#include <QPainterPath>

namespace downhill {

constexpr double ruleThickness = 0.055; // in ems

QPainterPath createStrokeOutline(const QPainterPath &path, double thickness);

// The left bracket `kind` from `top` to `bottom`: one of ( { ⌊ ⌈, or else a bar. `fontSize` is in pixels.
QPainterPath createBracketPath(QChar kind, double top, double bottom, int fontSize);

} // namespace downhill
