// Orthographic projection of a surface's bounding box, so that equal heights have equal lengths on screen.
#pragma once

#include "core/scene/scene.h"

#include <QRectF>
#include <QVector3D>

namespace downhill {

// Wraps the azimuth, and limits the elevation and zoom to the supported ranges.
Camera normalizeCamera(const Camera &camera);

// Box coordinates are normalized to [0, 1] along the width (x), depth (y) and height (f).
class Projection
{
public:
    // At zoom 1 the box fits in `area` at any azimuth. `aspect` is the floor's width divided by its depth.
    Projection(const Camera &camera, const QRectF &area, double aspect);

    // Returns the pixel in x and y, and in z the depth behind the center of the box, also in pixels.
    QVector3D project(QVector3D boxPoint) const
    {
        return m_origin + m_xAxis * boxPoint.x() + m_yAxis * boxPoint.y() + m_zAxis * boxPoint.z();
    }
    QPointF mapToPixel(QVector3D boxPoint) const { return project(boxPoint).toPointF(); }
    QVector3D unproject(QVector3D projected) const;

    // The screen-space unit normal of a surface with these partial derivatives in box coordinates.
    QVector3D computeNormal(float slopeU, float slopeV) const;

    double floorSize() const { return m_floorSize; } // the longer side, in pixels

    bool operator==(const Projection &) const = default;

private:
    QVector3D m_origin;
    QVector3D m_xAxis;
    QVector3D m_yAxis;
    QVector3D m_zAxis;
    double m_floorSize;
};

} // namespace downhill
