// Gallery thumbnails: a scene's objective and trajectories, without axes or text.
#pragma once

#include "core/scene/scene.h"
#include "ui/theme/theme.h"

#include <QImage>

namespace downhill {

// Thread-safe. Returns a blank image if `scene` is invalid.
QImage renderThumbnail(const Scene &scene, QSize size, double pixelRatio, const Theme &theme);

} // namespace downhill
