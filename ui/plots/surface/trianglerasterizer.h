// Scan-line triangle rasterizer with a depth buffer, Gouraud shading and antialiased contour lines.
#pragma once

#include "ui/theme/theme.h"

#include <span>
#include <vector>

namespace downhill {

constexpr int lightLevelCount = 128;

// `x` and `y` are in framebuffer samples.
struct RasterVertex
{
    float x, y;
    float depth, height, light;
    int band;
};

// Color lookup table, indexed by face (front, then back), contour band and light level.
class ShadingTable
{
public:
    ShadingTable(int levelCount, const Theme &theme);

    // `weight` is that of `to`, in [0, 256].
    static QRgb blend(QRgb from, QRgb to, unsigned weight)
    {
        const auto blendChannels = [&](unsigned mask) {
            return ((from & mask) * (256 - weight) + (to & mask) * weight) >> 8 & mask;
        };
        return 0xff000000 | blendChannels(0xff00ff) | blendChannels(0xff00);
    }

    const QRgb *faceColors(bool isBackFace) const
    {
        return &m_colors[size_t(isBackFace) * m_bandCount * lightLevelCount];
    }

    QRgb contourColor;
    float contourOpacity; // a weight for blend()

private:
    int m_bandCount;
    std::vector<QRgb> m_colors;
};

// Writes only rows [top, bottom), so that threads can fill disjoint strips.
struct TriangleRasterizer
{
    QRgb *pixels;
    float *depths;
    int width, top, bottom;
    const ShadingTable &shading;
    std::span<const float> bandEdges; // band b lies between elements b and b + 1
    float contourHalfWidth;           // in samples, including the antialiased edge

    void fillTriangle(const RasterVertex &a, const RasterVertex &b, const RasterVertex &c) const;
};

} // namespace downhill
