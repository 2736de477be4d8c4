// A shaded image of a height field with contour lines, and its depth buffer for occlusion tests. It is
// rendered in software and needs no GPU.
#pragma once

#include "core/sampling/heightfield.h"
#include "ui/plots/surface/projection.h"
#include "ui/theme/theme.h"

#include <QImage>

namespace downhill {

class SurfaceFramebuffer
{
public:
    // Preview halves the resolution of a large mesh and does not supersample, for interactive rotation.
    enum class RenderQuality { Preview, Final };

    // Clips to `bounds`. `pixelRatio` is image pixels per pixel of `projection`.
    SurfaceFramebuffer(const HeightField &heightField, const Projection &projection, const QRectF &bounds,
                       double pixelRatio, RenderQuality quality, const Theme &theme,
                       const TaskContext &task = {});

    const QImage &image() const { return m_image; }
    const QRect &rect() const { return m_rect; }

    // Depth test for a surface point as returned by Projection::project().
    bool isVisible(QVector3D projected) const;

    // Returns the nearest surface point at `pixel`, in projected coordinates.
    std::optional<QVector3D> pickSurfacePoint(QPointF pixel) const;

private:
    float readDepth(int x, int y) const;
    void drawSilhouettes(QRgb color, int width);

    QRect m_rect;
    double m_samplesPerPixel;
    float m_depthTolerance; // allows for the mesh's deviation from the exact surface
    QSize m_bufferSize;     // in samples
    std::vector<float> m_depths;
    QImage m_image;
};

} // namespace downhill
