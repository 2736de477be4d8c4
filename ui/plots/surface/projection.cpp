#include "ui/plots/surface/projection.h"

#include <QtMath>

#include <algorithm>

namespace downhill {

Camera normalizeCamera(const Camera &camera)
{
    return {std::remainder(camera.azimuth, 360), std::clamp(camera.elevation, 5.0, 90.0),
            std::clamp(camera.zoom, 0.5, 8.0)};
}

Projection::Projection(const Camera &camera, const QRectF &area, double aspect)
{
    // Low enough that the default camera sees the minimum of a convex surface.
    constexpr double height = 0.42;
    const double width = std::min(1.0, aspect);
    const double depth = std::min(1.0, 1 / aspect);
    const auto [azimuthDegrees, elevationDegrees, zoom] = normalizeCamera(camera);
    const double azimuth = qDegreesToRadians(azimuthDegrees);
    const double elevation = qDegreesToRadians(elevationDegrees);
    const double diagonal = std::hypot(width, depth);
    const double projectedHeight = diagonal * std::sin(elevation) + height * std::cos(elevation);
    m_floorSize = zoom * std::max(8.0, std::min(area.width() / diagonal, area.height() / projectedHeight));

    const auto rotateToScreen = [&](double right, double forward, double up) {
        return QVector3D(float(right), float(-forward * std::sin(elevation) - up * std::cos(elevation)),
                         float(forward * std::cos(elevation) - up * std::sin(elevation))) *
               float(m_floorSize);
    };
    m_xAxis = rotateToScreen(width * std::cos(azimuth), -width * std::sin(azimuth), 0);
    m_yAxis = rotateToScreen(depth * std::sin(azimuth), depth * std::cos(azimuth), 0);
    m_zAxis = rotateToScreen(0, 0, height);
    m_origin = QVector3D(area.center()) - (m_xAxis + m_yAxis + m_zAxis) / 2;
}

QVector3D Projection::unproject(QVector3D projected) const
{
    // The axes are orthogonal, so each coordinate is an independent projection.
    const auto computeCoordinate = [&](QVector3D axis) {
        return QVector3D::dotProduct(projected - m_origin, axis) / axis.lengthSquared();
    };
    return {computeCoordinate(m_xAxis), computeCoordinate(m_yAxis), computeCoordinate(m_zAxis)};
}

QVector3D Projection::computeNormal(float slopeU, float slopeV) const
{
    const QVector3D product = QVector3D::crossProduct(m_xAxis + m_zAxis * slopeU, m_yAxis + m_zAxis * slopeV);
    return product / std::sqrt(product.lengthSquared());
}

} // namespace downhill
