#include "ui/plots/surface/surfaceframebuffer.h"

#include "ui/plots/surface/trianglerasterizer.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// Lambertian shading. The light is fixed in screen space, above and to the left of the viewer.
float computeLightLevel(const HeightField &heightField, const Projection &projection, int column, int row)
{
    // A central difference, or a one-sided one next to an invalid cell or the boundary.
    const int cellCount = heightField.cellsPerSide;
    const auto computeSlope = [&](int columnStep, int rowStep) {
        const float centerHeight = heightField.heights[heightField.nodeIndex(column, row)];
        float sum = 0;
        int neighborCount = 0;
        for (const int sign : {-1, 1}) {
            const int c = column + sign * columnStep;
            const int r = row + sign * rowStep;
            if (std::min(c, r) >= 0 && std::max(c, r) <= cellCount &&
                heightField.validCells[heightField.nodeIndex(std::min({c, column, cellCount - 1}),
                                                             std::min({r, row, cellCount - 1}))]) {
                sum += float(sign) * (heightField.heights[heightField.nodeIndex(c, r)] - centerHeight);
                ++neighborCount;
            }
        }
        return neighborCount > 0 ? sum * float(cellCount) / float(neighborCount) : 0;
    };
    const float cosine = QVector3D::dotProduct(
        projection.computeNormal(computeSlope(1, 0), computeSlope(0, 1)), {-0.4F, -0.58F, -0.71F});
    return std::clamp(0.25F + 0.84F * cosine, 0.0F, 1.0F) * (lightLevelCount - 1);
}

// The projected height field, subsampled by `stride`.
struct Mesh
{
    const HeightField &heightField;
    int stride;
    int sideVertexCount = heightField.cellsPerSide / stride + 1;
    std::vector<RasterVertex> vertices;

    bool isCellDefined(int column, int row) const
    {
        for (int i = 0; i < stride * stride; ++i) {
            if (!heightField.validCells[heightField.nodeIndex(column * stride + i % stride,
                                                              row * stride + i / stride)])
                return false;
        }
        return true;
    }

    void rasterize(const TriangleRasterizer &rasterizer) const
    {
        for (int row = 0; row + 1 < sideVertexCount; ++row) {
            for (int column = 0; column + 1 < sideVertexCount; ++column) {
                const RasterVertex *lowerRow = &vertices[size_t(row) * sideVertexCount + column];
                const RasterVertex *upperRow = lowerRow + sideVertexCount;
                const auto [top, bottom] =
                    std::minmax({lowerRow[0].y, lowerRow[1].y, upperRow[0].y, upperRow[1].y});
                if (bottom < float(rasterizer.top) || top > float(rasterizer.bottom) ||
                    !isCellDefined(column, row))
                    continue;
                // Split along the diagonal with the smaller height difference, which follows a valley.
                const bool usesMainDiagonal = std::abs(lowerRow[0].height - upperRow[1].height) <
                                              std::abs(lowerRow[1].height - upperRow[0].height);
                rasterizer.fillTriangle(lowerRow[0], lowerRow[1], upperRow[usesMainDiagonal]);
                rasterizer.fillTriangle(upperRow[1], upperRow[0], lowerRow[!usesMainDiagonal]);
            }
        }
    }
};

QRect computeBoxRect(const Projection &projection, const QRectF &bounds)
{
    QPolygonF corners;
    for (int corner = 0; corner < 8; ++corner)
        corners << projection.mapToPixel({float(corner & 1), float(corner >> 1 & 1), float(corner >> 2)});
    return (corners.boundingRect().adjusted(-2, -2, 2, 2) & bounds).toRect();
}

} // namespace

SurfaceFramebuffer::SurfaceFramebuffer(const HeightField &heightField, const Projection &projection,
                                       const QRectF &bounds, double pixelRatio, RenderQuality quality,
                                       const Theme &theme, const TaskContext &task)
    : m_rect(computeBoxRect(projection, bounds)),
      m_depthTolerance(float(projection.floorSize() * std::max(0.02, 2.0 / heightField.cellsPerSide)))
{
    const bool isFinal = quality == RenderQuality::Final;
    constexpr double maxSampleCount = 16e6; // 128 MB of colors and depths
    const bool isSupersampled =
        isFinal && 4 * pixelRatio * pixelRatio * m_rect.width() * m_rect.height() < maxSampleCount;
    m_samplesPerPixel = isSupersampled ? 2 * pixelRatio : pixelRatio;
    m_bufferSize = (QSizeF(m_rect.size()) * m_samplesPerPixel).toSize().expandedTo({1, 1});
    m_image = QImage(m_bufferSize, QImage::Format_ARGB32_Premultiplied);
    m_image.fill(0);
    m_depths.assign(size_t(m_bufferSize.width()) * m_bufferSize.height(), INFINITY);

    const std::vector<float> &levels = heightField.levels;
    std::vector<float> bandEdges{-INFINITY, INFINITY};
    bandEdges.insert(bandEdges.begin() + 1, levels.begin(), levels.end());
    Mesh mesh{heightField, isFinal || heightField.cellsPerSide < 100 ? 1 : 2};
    mesh.vertices.resize(size_t(mesh.sideVertexCount) * mesh.sideVertexCount);
    for (int i = 0; i < mesh.vertices.size(); ++i) {
        const int column = i % mesh.sideVertexCount * mesh.stride;
        const int row = i / mesh.sideVertexCount * mesh.stride;
        const float height = heightField.heights[heightField.nodeIndex(column, row)];
        const auto cellCount = float(heightField.cellsPerSide);
        const QVector3D projected =
            projection.project({float(column) / cellCount, float(row) / cellCount, height});
        mesh.vertices[i] = {float((projected.x() - float(m_rect.left())) * m_samplesPerPixel),
                            float((projected.y() - float(m_rect.top())) * m_samplesPerPixel),
                            projected.z(),
                            height,
                            computeLightLevel(heightField, projection, column, row),
                            int(std::ranges::upper_bound(levels, height) - levels.begin())};
    }

    const ShadingTable shading(int(levels.size()), theme);
    auto *pixels = reinterpret_cast<QRgb *>(m_image.bits());
    const int stripCount = isFinal ? 16 : 6;
    parallelFor(stripCount, task, [&](const NextChunk &next) {
        while (const auto strip = next())
            mesh.rasterize({pixels, m_depths.data(), m_bufferSize.width(),
                            m_bufferSize.height() * *strip / stripCount,
                            m_bufferSize.height() * (*strip + 1) / stripCount, shading, bandEdges,
                            float(0.5 + 0.4 * theme.thinWidth() * m_samplesPerPixel)});
    });
    if (!isFinal || task.isCanceled())
        return;
    drawSilhouettes(shading.contourColor, std::max(1, qRound(0.9 * theme.thinWidth() * m_samplesPerPixel)));
    m_image = m_image.scaled((QSizeF(m_rect.size()) * pixelRatio).toSize(), Qt::IgnoreAspectRatio,
                             Qt::SmoothTransformation);
}

float SurfaceFramebuffer::readDepth(int x, int y) const
{
    const bool isInside = x >= 0 && y >= 0 && x < m_bufferSize.width() && y < m_bufferSize.height();
    return isInside ? m_depths[size_t(y) * m_bufferSize.width() + x] : INFINITY;
}

// Draws along depth discontinuities: the surface's boundary and its occluding ridges.
void SurfaceFramebuffer::drawSilhouettes(QRgb color, int width)
{
    const ptrdiff_t rowOffset = ptrdiff_t(width) * m_bufferSize.width();
    for (int y = width; y < m_bufferSize.height() - width; ++y) {
        auto *pixels = reinterpret_cast<QRgb *>(m_image.scanLine(y));
        const float *depths = &m_depths[size_t(y) * m_bufferSize.width()];
        for (int x = width; x < m_bufferSize.width() - width; ++x) {
            if (std::max({depths[x - width], depths[x + width], depths[x - rowOffset],
                          depths[x + rowOffset]}) > depths[x] + 1.5F * m_depthTolerance)
                pixels[x] = ShadingTable::blend(pixels[x], color, 150);
        }
    }
}

bool SurfaceFramebuffer::isVisible(QVector3D projected) const
{
    // At grazing angles the depth varies greatly within a sample, so compare with the farthest neighbor.
    const int x = int(std::floor((projected.x() - float(m_rect.left())) * m_samplesPerPixel));
    const int y = int(std::floor((projected.y() - float(m_rect.top())) * m_samplesPerPixel));
    return projected.z() <=
           m_depthTolerance + std::max({readDepth(x, y), readDepth(x - 1, y), readDepth(x + 1, y),
                                        readDepth(x, y - 1), readDepth(x, y + 1)});
}

std::optional<QVector3D> SurfaceFramebuffer::pickSurfacePoint(QPointF pixel) const
{
    const QPointF sample = (pixel - m_rect.topLeft()) * m_samplesPerPixel;
    const float depth = readDepth(int(std::floor(sample.x())), int(std::floor(sample.y())));
    return std::isfinite(depth) ? std::optional(QVector3D(float(pixel.x()), float(pixel.y()), depth))
                                : std::nullopt;
}

} // namespace downhill
