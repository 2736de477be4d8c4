#include "ui/plots/surface/trianglerasterizer.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

int computeFirstSample(float edge, int low, int high)
{
    // Equivalent to ceil(edge - 0.5), which is a library call on processors without SSE4.
    const float clamped = std::clamp(edge - 0.5F, float(low), float(high));
    return int(clamped) + (float(int(clamped)) < clamped);
}

} // namespace

ShadingTable::ShadingTable(int levelCount, const Theme &theme) : m_bandCount(levelCount + 1)
{
    const bool isDark = theme.isDark();
    const bool isHighContrast = theme.kind == Theme::Kind::HighContrast;
    const QColor low = isHighContrast ? theme.colormapLow
                                      : blendColors(theme.colormapLow, theme.accent, isDark ? 0.42 : 0.3);
    const QColor high = isDark ? blendColors(theme.colormapHigh, theme.muted, 0.55) : theme.colormapHigh;
    const QColor shadow =
        isDark ? theme.window : blendColors(theme.curve, theme.accent, isHighContrast ? 0 : 0.3);
    for (const double backFaceShadow : {0.0, 0.2}) {
        for (int band = 0; band < m_bandCount; ++band) {
            const double fraction = levelCount > 0 ? double(band) / levelCount : 0.5;
            const QColor color = blendColors(blendColors(low, high, fraction), shadow, backFaceShadow);
            const QRgb lit = color.rgb();
            const QRgb unlit = blendColors(color, shadow, isDark ? 0.75 : 0.58).rgb();
            for (int light = 0; light < lightLevelCount; ++light)
                m_colors.push_back(blend(unlit, lit, light * 256 / (lightLevelCount - 1)));
        }
    }
    contourColor = (isDark ? theme.text : theme.curve).rgb();
    contourOpacity = isHighContrast ? 190 : isDark ? 80 : 110;
}

void TriangleRasterizer::fillTriangle(const RasterVertex &a, const RasterVertex &b,
                                      const RasterVertex &c) const
{
    const RasterVertex *first = &a, *middle = &b, *last = &c;
    if (first->y > middle->y)
        std::swap(first, middle);
    if (middle->y > last->y)
        std::swap(middle, last);
    if (first->y > middle->y)
        std::swap(first, middle);
    const int firstRow = computeFirstSample(first->y, top, bottom);
    const int endRow = computeFirstSample(last->y, top, bottom);
    const float doubleSignedArea = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    if (firstRow == endRow || std::abs(doubleSignedArea) < 1e-6F)
        return;

    // Each attribute is affine in screen coordinates.
    const auto computeScreenGradient = [&, scale = 1 / doubleSignedArea](float RasterVertex::*attribute) {
        const float deltaB = (b.*attribute - a.*attribute) * scale;
        const float deltaC = (c.*attribute - a.*attribute) * scale;
        return std::pair(deltaB * (c.y - a.y) - deltaC * (b.y - a.y),
                         deltaC * (b.x - a.x) - deltaB * (c.x - a.x));
    };
    const auto [depthPerX, depthPerY] = computeScreenGradient(&RasterVertex::depth);
    const auto [heightPerX, heightPerY] = computeScreenGradient(&RasterVertex::height);
    const auto [lightPerX, lightPerY] = computeScreenGradient(&RasterVertex::light);
    const float samplesPerHeight =
        1 / (std::sqrt(heightPerX * heightPerX + heightPerY * heightPerY) + 1e-12F);
    const QRgb *shades = shading.faceColors(doubleSignedArea > 0);
    // Triangles that share an edge compute it from the same ordered vertices, so the mesh is watertight.
    const auto computeInverseSlope = [](const RasterVertex *p, const RasterVertex *q) {
        return (q->x - p->x) / (q->y - p->y);
    };
    const float longSlope = computeInverseSlope(first, last), upperSlope = computeInverseSlope(first, middle),
                lowerSlope = computeInverseSlope(middle, last);

    int band = a.band;
    for (int y = firstRow; y < endRow; ++y) {
        const float sampleY = float(y) + 0.5F;
        const float longEdgeX = first->x + (sampleY - first->y) * longSlope;
        const float shortEdgeX = sampleY < middle->y ? first->x + (sampleY - first->y) * upperSlope
                                                     : middle->x + (sampleY - middle->y) * lowerSlope;
        const int left = computeFirstSample(std::min(longEdgeX, shortEdgeX), 0, width);
        const int right = computeFirstSample(std::max(longEdgeX, shortEdgeX), 0, width);
        const float dx = float(left) + 0.5F - a.x, dy = sampleY - a.y;
        float depth = a.depth + depthPerX * dx + depthPerY * dy;
        float height = a.height + heightPerX * dx + heightPerY * dy;
        float light = a.light + lightPerX * dx + lightPerY * dy;
        for (int i = y * width + left; i < y * width + right;
             ++i, depth += depthPerX, height += heightPerX, light += lightPerX) {
            // The depth test, and clipping to the box with a tolerance for rounding.
            if (!(depth < depths[i] && height > -1e-3F && height < 1.001F))
                continue;
            while (height < bandEdges[band])
                --band;
            while (height >= bandEdges[band + 1])
                ++band;
            const float contourDistance =
                std::min(height - bandEdges[band], bandEdges[band + 1] - height) * samplesPerHeight;
            const QRgb color =
                shades[band * lightLevelCount + std::clamp(int(light), 0, lightLevelCount - 1)];
            depths[i] = depth;
            pixels[i] =
                contourDistance < contourHalfWidth
                    ? ShadingTable::blend(color, shading.contourColor,
                                          unsigned(shading.contourOpacity *
                                                   std::min(1.0F, contourHalfWidth - contourDistance)))
                    : color;
        }
    }
}

} // namespace downhill
