// Projects trajectories and markers onto a rendered surface, with a depth test. Drops points where the
// surface is undefined.
#pragma once

#include "ui/plots/surface/surfaceframebuffer.h"
#include "ui/plots/trajectorygeometry.h"

namespace downhill {

struct SurfaceProjector
{
    const HeightField &heightField;
    Projection projection;
    const SurfaceFramebuffer &framebuffer;
    QRectF bounds;

    // The transform in which to build the geometry for paintTrajectory().
    PlotTransform topDownTransform() const;

    struct ProjectedPoint
    {
        QPointF pixel;
        bool isOccluded;
    };
    // `u` and `v` are in [0, 1] over the region. Returns std::nullopt off the surface or outside `bounds`.
    std::optional<ProjectedPoint> projectPoint(double u, double v) const;
    std::optional<ProjectedPoint> projectPoint(PlotPoint point) const;

    std::optional<PlotPoint> pickPoint(QPointF pixel) const; // rounded to the precision of one pixel

    // Projects `lines`, given in topDownTransform() pixels, onto the surface and returns the visible parts.
    std::vector<QPolygonF> projectLines(std::span<const QLineF> lines) const;

    // Returns the painted polylines.
    std::vector<QPolygonF> paintTrajectory(QPainter &painter, const TrajectoryGeometry &trajectory,
                                           double position, int styleIndex, const Theme &theme) const;

    // The marker is translucent if occluded. If the run has left the surface, an arrow marks the exit point.
    void paintMarker(QPainter &painter, const TrajectoryGeometry &trajectory, double position, int styleIndex,
                     const Theme &theme) const;
};

} // namespace downhill
