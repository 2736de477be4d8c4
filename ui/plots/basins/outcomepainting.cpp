#include "ui/plots/basins/outcomepainting.h"

#include "ui/plots/basins/attractorpalette.h"
#include "ui/plots/primitives.h"

#include <cmath>

namespace downhill {
namespace {

constexpr int shadeCount = 48;

// Base colors, for an intermediate step count. The first four are distinguishable with color blindness.
constexpr std::array<QRgb, basinHueCount> basinHues{0x8fc1f0, 0xf7d070, 0xf2a0b4, 0x8ad8c0,
                                                    0xbfa8ee, 0xf7ae7c, 0xbcdc82, 0x7fd3e6,
                                                    0xe6a6e0, 0xd4bb98, 0x9faaf2, 0x92cc94};

// Draws one tile in the unit square.
void drawPattern(QPainter &painter, OutcomeKind kind)
{
    const auto drawDiagonals = [&](double leftY, double rightY) {
        for (const double offset : {-1, 0, 1})
            painter.drawLine(QLineF(offset - 0.5, leftY, offset + 1.5, rightY));
    };
    switch (kind) {
    case OutcomeKind::Diverged:
        drawDiagonals(1.5, -0.5);
        return drawDiagonals(-0.5, 1.5);
    case OutcomeKind::Undefined:
        return drawDiagonals(1.5, -0.5);
    case OutcomeKind::Unbounded:
        return painter.drawPolyline(QPolygonF{{0.2, 0.35}, {0.5, 0.7}, {0.8, 0.35}});
    case OutcomeKind::Oscillating:
        return painter.drawPolyline(QPolygonF{{-0.5, 0.3}, {0, 0.7}, {0.5, 0.3}, {1, 0.7}, {1.5, 0.3}});
    case OutcomeKind::Unfinished:
        return painter.drawEllipse(QPointF(0.5, 0.5), 0.05, 0.05);
    case OutcomeKind::Hovering:
        return painter.drawEllipse(QPointF(0.5, 0.5), 0.22, 0.22);
    case OutcomeKind::Plateau:
        return painter.drawLine(QLineF(0.2, 0.5, 0.8, 0.5));
    case OutcomeKind::Stalled:
        return painter.drawLine(QLineF(0.5, -1, 0.5, 2));
    case OutcomeKind::Kink:
        return drawDiagonals(-0.5, 1.5);
    default: // a stationary point that is not an attractor
        return paintCross(painter, {0.5, 0.5}, 0.25, painter.pen(), false);
    }
}

// The background's contrast increases with the severity of the outcome.
QImage renderPatternTile(OutcomeKind kind, double pixelRatio, const Theme &theme)
{
    const double contrast = kind == OutcomeKind::Diverged      ? 0.2
                            : kind == OutcomeKind::Oscillating ? 0.1
                            : kind == OutcomeKind::Undefined   ? 0
                            : kind == OutcomeKind::Unfinished  ? 0.035
                                                               : 0.07;
    const int tileSize = std::max(4, qRound(theme.scaled(10) * pixelRatio));
    QImage tile(tileSize, tileSize, QImage::Format_RGB32);
    tile.fill(blendColors(theme.card, theme.text, contrast));
    QPainter painter(&tile);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(tileSize, tileSize);
    const double lineContrast = contrast + (theme.kind == Theme::Kind::HighContrast ? 0.4 : 0.2);
    painter.setPen(QPen(blendColors(theme.card, theme.text, lineContrast), 0.1));
    drawPattern(painter, kind);
    return tile;
}

QImage repeatTile(const QImage &tile, QSize size)
{
    QImage image(size, QImage::Format_RGB32);
    QPainter(&image).fillRect(image.rect(), QBrush(tile));
    return image;
}

// Returns a shade index, on a logarithmic scale, for each step count in `stepRange`.
std::vector<std::uint8_t> computeShadeTable(Interval stepRange)
{
    std::vector<std::uint8_t> shades(size_t(stepRange.length()) + 1);
    const double logRange = std::log((stepRange.high + 1) / (stepRange.low + 1));
    // Where adjacent counts would be indistinguishable, darken the odd ones slightly.
    const int oddOffset = stepRange.length() > 24 && stepRange.length() < 150 ? 3 : 0;
    for (int i = 0; i < shades.size(); ++i) {
        const double fraction = logRange > 0 ? std::log1p(i / (stepRange.low + 1)) / logRange : 0.5;
        const bool isOdd = (int(stepRange.low) + i) % 2 == 1;
        shades[i] = std::uint8_t(std::lround(fraction * (shadeCount - 4)) + (isOdd ? oddOffset : 0));
    }
    return shades;
}

} // namespace

QColor computeBasinColor(int hue, double shade, const Theme &theme)
{
    const QColor baseColor(basinHues[hue]);
    const auto adjustBaseColor = [&](float saturationFactor, float value) {
        return QColor::fromHsvF(baseColor.hsvHueF(), baseColor.hsvSaturationF() * saturationFactor, value);
    };
    if (theme.isDark())
        return adjustBaseColor(float(std::lerp(1.15, 1.55, shade)), float(std::lerp(0.66, 0.34, shade)));
    const QColor darkColor = adjustBaseColor(1.12F, baseColor.valueF() * 0.92F);
    return shade < 0.65 ? blendColors(theme.card, baseColor, std::lerp(0.32, 1, shade / 0.65))
                        : blendColors(baseColor, darkColor, (shade - 0.65) / 0.35);
}

Interval computeShadedStepRange(std::span<const BasinCell> cells)
{
    std::vector<int> stepCounts;
    for (size_t i = 0; i < cells.size(); i += (cells.size() / 5000) | 1) {
        if (cells[i].attractorIndex >= 0)
            stepCounts.push_back(int(cells[i].stepCount));
    }
    if (stepCounts.empty())
        return {};
    const auto selectByRank = [&](size_t rank) {
        std::ranges::nth_element(stepCounts, stepCounts.begin() + ptrdiff_t(rank));
        return double(stepCounts[rank]);
    };
    const size_t count = stepCounts.size();
    return {selectByRank(count / 200), selectByRank(count - 1 - count / 100)};
}

QImage renderOutcomeImage(std::span<const BasinCell> cells, int columnCount, std::span<const int> hues,
                          QSize size, double pixelRatio, const Theme &theme)
{
    std::array<std::array<QRgb, shadeCount>, basinHueCount> colors{};
    for (int hue = 0; hue < basinHueCount; ++hue) {
        for (int shade = 0; shade < shadeCount; ++shade)
            colors[hue][shade] = computeBasinColor(hue, shade / (shadeCount - 1.0), theme).rgb();
    }
    const Interval stepRange = computeShadedStepRange(cells);
    const std::vector<std::uint8_t> shades = computeShadeTable(stepRange);
    const auto getColor = [&, minStepCount = int(stepRange.low)](const BasinCell &cell) {
        const int shade = shades[std::clamp(int(cell.stepCount) - minStepCount, 0, int(shades.size()) - 1)];
        return colors[hues[cell.attractorIndex]][shade];
    };
    std::array<QImage, outcomeKindCount> patternStrips; // as wide as the image; rendered on first use
    const auto getPatternLine = [&](OutcomeKind kind, int y) {
        QImage &strip = patternStrips[size_t(kind)];
        if (strip.isNull()) {
            const QImage tile = renderPatternTile(kind, pixelRatio, theme);
            strip = repeatTile(tile, {size.width(), tile.height()});
        }
        return reinterpret_cast<const QRgb *>(strip.constScanLine(y % strip.height()));
    };
    std::vector<int> firstPixel(columnCount + 1);
    for (int column = 0; column <= columnCount; ++column)
        firstPixel[column] = int(std::ceil(double(column) * size.width() / columnCount - 0.5));

    // Each row of cells is rendered once, then copied to its scan lines and overlaid with the patterns.
    struct PatternSpan
    {
        OutcomeKind kind;
        int first, end;
    };
    std::vector<PatternSpan> patternSpans;
    std::vector<QRgb> rowPixels(size.width());
    const int rowCount = int(cells.size()) / columnCount;
    QImage image(size, QImage::Format_RGB32);
    for (int y = 0, cachedRow = -1; y < size.height(); ++y) {
        const int row = int((size.height() - y - 0.5) / size.height() * rowCount);
        if (std::exchange(cachedRow, row) != row) {
            patternSpans.clear();
            for (int column = 0; column < columnCount; ++column) {
                const BasinCell &cell = cells[size_t(row) * columnCount + column];
                const int first = firstPixel[column];
                const int end = firstPixel[column + 1];
                if (cell.attractorIndex >= 0)
                    std::fill(rowPixels.data() + first, rowPixels.data() + end, getColor(cell));
                else if (!patternSpans.empty() && patternSpans.back().end == first &&
                         patternSpans.back().kind == cell.kind())
                    patternSpans.back().end = end;
                else
                    patternSpans.push_back({cell.kind(), first, end});
            }
        }
        auto *pixels = reinterpret_cast<QRgb *>(image.scanLine(y));
        std::ranges::copy(rowPixels, pixels);
        for (const auto &[kind, first, end] : patternSpans)
            std::copy_n(getPatternLine(kind, y) + first, end - first, pixels + first);
    }
    return image;
}

void paintOutcomeSwatch(QPainter &painter, const QRectF &rect, OutcomeKind kind, const Theme &theme)
{
    const double pixelRatio = getImagePixelRatio(painter);
    const QImage tile = renderPatternTile(kind, pixelRatio * 0.7, theme);
    painter.drawImage(rect, repeatTile(tile, (rect.size() * pixelRatio).toSize()));
    painter.setPen(QPen(theme.hatch, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(rect.adjusted(0.5, 0.5, -0.5, -0.5));
}

} // namespace downhill
