#include "ui/plots/contourpainting.h"

#include "ui/plots/primitives.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace downhill {
namespace {

using BandColors = std::array<QRgb, Contours::undefinedBand + 1>;

BandColors computeBandColors(const Contours &contours, const Theme &theme)
{
    BandColors colors{};
    const int levelCount = int(contours.levels.size());
    for (int band = 0; band <= levelCount; ++band)
        colors[band] = theme.sampleColormap(levelCount > 0 ? double(band) / levelCount : 0.6).rgb();
    colors[Contours::undefinedBand] = theme.card.rgb();
    return colors;
}

// One row of pixels within one grid cell. The cell coordinates u and v are in [0, 1].
struct CellScanline
{
    size_t node; // at the lower left corner
    double v;
    double u; // of the first pixel
    double uPerPixel;
    std::span<QRgb> pixels;
};

// Interpolates f bilinearly, consistent with the contour lines. That is linear along a scanline, so each band
// is one span of pixels. Discontinuous cells use nearest-neighbor interpolation.
void fillCellScanline(const Contours &contours, const CellScanline &scanline, const BandColors &colors)
{
    const std::vector<double> &f = contours.grid.values;
    const std::vector<double> &levels = contours.levels;
    const size_t upperNode = scanline.node + contours.grid.columnCount;
    const size_t nearestNode = scanline.v < 0.5 ? scanline.node : upperNode;
    const double leftValue = f[scanline.node] + scanline.v * (f[upperNode] - f[scanline.node]);
    const double deltaValue =
        f[scanline.node + 1] + scanline.v * (f[upperNode + 1] - f[scanline.node + 1]) - leftValue;
    const int pixelCount = int(scanline.pixels.size());
    if (!std::isfinite(deltaValue) || contours.discontinuities[scanline.node]) {
        for (int x = 0; x < pixelCount; ++x)
            scanline.pixels[x] =
                colors[contours.bands[nearestNode + (scanline.u + x * scanline.uPerPixel >= 0.5)]];
        return;
    }
    size_t band = contours.bands[nearestNode];
    for (int x = 0; x < pixelCount;) {
        const double value = leftValue + (scanline.u + x * scanline.uPerPixel) * deltaValue;
        while (band > 0 && value < levels[band - 1])
            --band;
        while (band < levels.size() && value >= levels[band])
            ++band;
        int spanLength = pixelCount - x;
        if (deltaValue > 0 ? band < levels.size() : deltaValue < 0 && band > 0) {
            const double pixelsToLevel =
                (levels[deltaValue > 0 ? band : band - 1] - value) / deltaValue / scanline.uPerPixel;
            spanLength = pixelsToLevel < spanLength ? std::max(1, int(std::ceil(pixelsToLevel))) : spanLength;
        }
        std::fill_n(scanline.pixels.begin() + x, spanLength, colors[band]);
        x += spanLength;
    }
}

QImage renderBandImage(const Contours &contours, QSize size, const Theme &theme)
{
    const ValueGrid &grid = contours.grid;
    const BandColors colors = computeBandColors(contours, theme);
    const double cellsPerPixel = (grid.columnCount - 1.0) / size.width();
    std::vector<int> firstPixel(grid.columnCount); // of each column of cells
    for (int column = 0; column < grid.columnCount; ++column)
        firstPixel[column] = int(std::ceil(column / cellsPerPixel - 0.5));

    QImage image(size, QImage::Format_RGB32);
    for (int y = 0; y < size.height(); ++y) {
        const double gridY = (size.height() - y - 0.5) / size.height() * (grid.rowCount - 1);
        const double v = gridY - std::floor(gridY);
        const size_t firstNode = size_t(gridY) * grid.columnCount;
        const std::uint8_t *lowerBands = &contours.bands[firstNode];
        const std::uint8_t *upperBands = lowerBands + grid.columnCount;
        auto *pixels = reinterpret_cast<QRgb *>(image.scanLine(y));
        for (int column = 0; column + 1 < grid.columnCount;) {
            const std::uint8_t band = lowerBands[column];
            int end = column;
            while (end < grid.columnCount && lowerBands[end] == band && upperBands[end] == band)
                ++end;
            if (end - column >= 2) {
                std::fill(pixels + firstPixel[column], pixels + firstPixel[end - 1], colors[band]);
                column = end - 1;
                continue;
            }
            const int x = firstPixel[column];
            fillCellScanline(contours,
                             {firstNode + column, v, (x + 0.5) * cellsPerPixel - column, cellsPerPixel,
                              std::span(pixels + x, pixels + firstPixel[column + 1])},
                             colors);
            ++column;
        }
    }
    return image;
}

void paintContourLines(QPainter &painter, const PlotTransform &transform, const Contours &contours,
                       const Theme &theme)
{
    std::vector<QPolygonF> lines;
    for (const ContourLine &line : contours.lines)
        lines.append_range(transform.clip(line.points));
    const double width = theme.thinWidth() * 0.8;
    if (isRaster(painter) && width * getImagePixelRatio(painter) <= 1) {
        painter.setPen(QPen(theme.contour, 0)); // a cosmetic pen is Qt's fastest
        for (const QPolygonF &line : lines)
            painter.drawPolyline(line);
    } else {
        strokeLines(painter, lines, theme.contour, width);
    }

    const QRectF &area = transform.area;
    const int columnCount = contours.grid.columnCount;
    const int rowCount = contours.grid.rowCount;
    // Discontinuities and poles are drawn as a heavier line, at which the contours end.
    if (std::ranges::contains(contours.discontinuities, true)) {
        const QPointF halfCell(area.width() / (columnCount - 1) / 2, -area.height() / (rowCount - 1) / 2);
        const auto isDiscontinuous = [&](size_t node) { return contours.discontinuities[node]; };
        for (const QRectF &rect : mergeNodeRects(area, columnCount, rowCount, isDiscontinuous))
            painter.fillRect(rect.translated(halfCell) & area, blendColors(theme.contour, theme.muted, 0.4));
    }

    const auto isUndefined = [&](size_t node) { return contours.bands[node] == Contours::undefinedBand; };
    if (std::ranges::contains(contours.bands, Contours::undefinedBand))
        paintHatching(painter, mergeNodeRects(area, columnCount, rowCount, isUndefined), theme);
}

} // namespace

QSize computeGridSize(QSizeF size, double budget)
{
    constexpr double maxNodeCount = 300'000;
    const double cellSize =
        std::max(2.0, std::sqrt(size.width() * size.height() / std::min(budget, maxNodeCount)));
    return (size / cellSize).toSize().expandedTo({3, 3}) + QSize(1, 1);
}

void paintContours(QPainter &painter, const PlotTransform &transform, const Contours &contours,
                   const Theme &theme)
{
    const QSize imageSize = (transform.area.size() * getImagePixelRatio(painter)).toSize();
    painter.drawImage(transform.area, renderBandImage(contours, imageSize, theme));
    paintContourLines(painter, transform, contours, theme);
}

QImage renderContourImage(const PlotTransform &transform, double pixelRatio, const Contours &contours,
                          const Theme &theme)
{
    QImage image = renderBandImage(contours, (transform.area.size() * pixelRatio).toSize(), theme);
    QPainter painter(&image);
    mapAreaToImage(painter, transform.area);
    paintContourLines(painter, transform, contours, theme);
    return image;
}

std::vector<QRectF> mergeNodeRects(const QRectF &area, int columnCount, int rowCount,
                                   const std::function<bool(size_t)> &predicate)
{
    const auto computeCellEdge = [](int node, int nodeCount) {
        return nodeCount > 1 ? std::clamp((node - 0.5) / (nodeCount - 1), 0.0, 1.0) : node;
    };
    std::vector<QRectF> rectangles;
    // The rectangle index of each column span of the previous row, which this row may extend.
    std::map<std::pair<int, int>, size_t> previousSpans;
    for (int row = 0; row < rowCount; ++row) {
        std::map<std::pair<int, int>, size_t> spans;
        const double top = area.bottom() - computeCellEdge(row + 1, rowCount) * area.height();
        for (int first = 0, end = 0; first < columnCount; first = ++end) {
            while (end < columnCount && predicate(size_t(row) * columnCount + end))
                ++end;
            if (end == first)
                continue;
            if (const auto match = previousSpans.find({first, end}); match != previousSpans.end()) {
                rectangles[match->second].setTop(top);
                spans.insert(*match);
            } else {
                spans[{first, end}] = rectangles.size();
                const double left = area.left() + computeCellEdge(first, columnCount) * area.width();
                const double right = area.left() + computeCellEdge(end, columnCount) * area.width();
                const double bottom = area.bottom() - computeCellEdge(row, rowCount) * area.height();
                rectangles.emplace_back(QPointF(left, top), QPointF(right, bottom));
            }
        }
        previousSpans = std::move(spans);
    }
    return rectangles;
}

} // namespace downhill
