// Value labels on contour lines. The levels are unevenly spaced, so labels give the scale and the direction
// of descent.
#pragma once

#include "core/sampling/contour.h"
#include "ui/plots/plottransform.h"
#include "ui/theme/theme.h"

namespace downhill {

struct LevelLabel
{
    QRectF labelRect;
    QString text;
    QColor background;

    void paint(QPainter &painter, const Theme &theme) const;
};

// Places labels near a ray from the center, only where each is unambiguously on one line.
std::vector<LevelLabel> placeLevelLabels(const PlotTransform &transform, const Contours &contours,
                                         const Theme &theme);

} // namespace downhill
