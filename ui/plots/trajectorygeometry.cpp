#include "ui/plots/trajectorygeometry.h"

#include "ui/plots/primitives.h"

#include <cmath>

namespace downhill {
namespace {

// Tracks which grid cells of a plot already contain a marker.
class OccupancyGrid
{
public:
    OccupancyGrid(const QRectF &area, double cellSize)
        : m_origin(area.topLeft()), m_cellsPerPixel(1 / cellSize),
          m_columnCount(int(area.width() / cellSize) + 2),
          m_occupied(size_t(m_columnCount) * (int(area.height() / cellSize) + 2))
    {
    }

    std::uint32_t computeIndex(QPointF pixel) const
    {
        const QPointF gridPos = (pixel - m_origin) * m_cellsPerPixel;
        return int(gridPos.y()) * m_columnCount + int(gridPos.x());
    }

    // Returns false if the cell was already occupied.
    bool tryOccupy(QPointF pixel)
    {
        auto occupied = m_occupied[computeIndex(pixel)];
        const bool wasFree = !occupied;
        occupied = true;
        return wasFree;
    }

private:
    QPointF m_origin;
    double m_cellsPerPixel;
    int m_columnCount;
    std::vector<bool> m_occupied;
};

// A direct-mapped cache of undirected segments, quantized to 1.5 pixels. An evicted segment is merely drawn
// twice.
class SegmentDeduplicator
{
public:
    explicit SegmentDeduplicator(const QRectF &area) : m_grid(area, 1.5), m_keys(capacity, ~0ULL) {}

    bool tryInsert(const QLineF &line)
    {
        const std::uint64_t a = m_grid.computeIndex(line.p1());
        const std::uint64_t b = m_grid.computeIndex(line.p2());
        const std::uint64_t key = std::min(a, b) << 32 | std::max(a, b);
        return std::exchange(m_keys[key % capacity], key) != key;
    }

private:
    static constexpr size_t capacity = 4093;
    OccupancyGrid m_grid;
    std::vector<std::uint64_t> m_keys;
};

} // namespace

TrajectoryGeometry::TrajectoryGeometry(RunPtr run, Slice slice, const PlotTransform &transform, Detail detail)
    : m_run(std::move(run)), m_slice(std::move(slice)), m_transform(transform)
{
    // A preview keeps this many initial steps, and samples as many more.
    constexpr int previewStepCount = 10'000;
    const int lastStep = m_run->lastStep();
    const bool isLong = lastStep > 5000; // a long run has sparser dots and fewer wide segments
    if (detail == Detail::Preview && lastStep > 3 * previewStepCount)
        m_stride = (lastStep / previewStepCount) | 1; // odd, to sample both phases of a period-2 oscillation
    const double maxWideLength = isLong ? 30'000 : 120'000; // pixels that can be stroked in one frame
    constexpr size_t denseSegmentCount = 2500; // beyond this, only a step into a new cell adds a segment
    const QRectF &area = transform.area;
    OccupancyGrid dotGrid(area, isLong ? std::max(4.0, std::sqrt(area.width() * area.height() / 10'000)) : 2);
    OccupancyGrid exitGrid(area, 16);
    SegmentDeduplicator deduplicator(area);
    double totalLength = 0;
    const auto addSegment = [&](int n, const QLineF &line, bool isNewCell) {
        if (m_segments.items.size() < denseSegmentCount ? deduplicator.tryInsert(line) : isNewCell) {
            m_segments.add(n, line);
            totalLength += line.length() + 10;
            m_wideSegmentCount += totalLength < maxWideLength;
        }
    };

    PlotPoint from = projectStep(0);
    QPointF fromPixel = transform.mapToPixel(from);
    for (int n = 1; n <= lastStep; n += n < previewStepCount ? 1 : std::clamp(lastStep - n, 1, m_stride)) {
        const PlotPoint to = projectStep(n);
        const QPointF toPixel = transform.mapToPixel(to);
        if (transform.contains(to)) {
            const bool isFromVisible = transform.contains(from);
            if (isFromVisible && (toPixel - fromPixel).manhattanLength() < 1)
                continue;
            const bool isNewCell = dotGrid.tryOccupy(toPixel);
            if (isNewCell)
                m_dots.add(n, toPixel);
            addSegment(n,
                       isFromVisible ? QLineF(fromPixel, toPixel)
                                     : transform.clip(from, to).value_or(QLineF(toPixel, toPixel)),
                       isNewCell);
        } else if (const std::optional<QLineF> line = transform.clip(from, to)) {
            const bool isNewCell = exitGrid.tryOccupy(line->p2());
            if (isNewCell)
                m_exitMarkers.add(n, {line->p2(), transform.mapDirection({to.x - from.x, to.y - from.y})});
            addSegment(n, *line, isNewCell);
        }
        from = to;
        fromPixel = toPixel;
    }
}

inline PlotPoint TrajectoryGeometry::projectStep(int n) const
{
    const double value = m_run->value(n);
    if (!std::isnan(value))
        return projectToPlot(m_slice, m_run->point(n), value);
    return projectToPlot(m_slice, m_run->point(n),
                         n > 0 ? m_run->value(n - 1) : m_transform.region.y.interpolate(0.5));
}

PlotPoint TrajectoryGeometry::interpolatePoint(double position) const
{
    const int n = std::min(int(position), m_run->lastStep());
    const PlotPoint from = projectStep(n);
    if (n == m_run->lastStep() || position == n)
        return from;
    const PlotPoint to = projectStep(n + 1);
    const double fraction = position - n;
    return {from.x + fraction * (to.x - from.x), from.y + fraction * (to.y - from.y)};
}

void TrajectoryGeometry::paint(QPainter &painter, double position, int styleIndex, const Theme &theme) const
{
    const int n = std::min(int(position), m_run->lastStep());
    const QColor color = theme.runColor(styleIndex);
    const std::span<const QLineF> segments = m_segments.itemsUpTo(n);
    const size_t wideCount = std::min(m_wideSegmentCount, segments.size());
    if (wideCount < segments.size()) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing, false);
        strokeSegments(painter, segments.subspan(wideCount), color,
                       isRaster(painter) ? 0 : theme.thinWidth());
        painter.restore();
    }
    strokeSegments(painter, segments.first(wideCount), color, theme.pathWidth());
    const auto partialSegment = m_transform.clip(projectStep(n), interpolatePoint(position));
    if (partialSegment && partialSegment->length() > 0.5)
        strokeSegments(painter, {&*partialSegment, 1}, color, theme.pathWidth());
    paintDots(painter, m_dots.itemsUpTo(n), styleIndex, theme.dotRadius(), theme);
    for (const EdgeMarker &exit : m_exitMarkers.itemsUpTo(n))
        paintArrowHead(painter, exit.pixel + exit.direction * theme.scaled(2), exit.direction, color,
                       theme.scaled(11));
}

TrajectoryGeometry::EdgeMarker TrajectoryGeometry::computeOffscreenMarker(double position) const
{
    const PlotPoint point = interpolatePoint(position);
    const PlotPoint from =
        projectStep(std::max(0, std::min(int(std::ceil(position)), m_run->lastStep()) - 1));
    if (const auto line = m_transform.clip(from, point))
        return {line->p2(), m_transform.mapDirection({point.x - from.x, point.y - from.y})};
    const Bounds2D &region = m_transform.region;
    const QPointF side((point.x > region.x.high) - (point.x < region.x.low),
                       (point.y < region.y.low) - (point.y > region.y.high));
    return {m_transform.mapToPixelClamped(point), side / std::hypot(side.x(), side.y())};
}

QRectF TrajectoryGeometry::computeMarkerRect(double position, const Theme &theme) const
{
    const PlotPoint point = interpolatePoint(position);
    const QPointF center = m_transform.mapToPixel(point);
    const QPointF corner(theme.markerRadius(), theme.markerRadius());
    return m_transform.contains(point) ? QRectF(center - corner, center + corner) : QRectF();
}

void TrajectoryGeometry::paintMarker(QPainter &painter, double position, int styleIndex,
                                     const Theme &theme) const
{
    const PlotPoint point = interpolatePoint(position);
    const QColor color = theme.runColor(styleIndex);
    if (std::isnan(point.x) || std::isnan(point.y))
        return;
    if (!m_transform.contains(point)) {
        const auto [edge, outward] = computeOffscreenMarker(position);
        paintArrowHead(painter, edge + outward * theme.scaled(4), outward, theme.card, theme.scaled(21));
        paintArrowHead(painter, edge, outward, color, theme.scaled(15));
        theme.paintMarker(painter, styleIndex, edge - outward * theme.scaled(23), theme.scaled(4.5), true);
    } else if (position >= m_run->lastStep() && m_run->outcome.kind == OutcomeKind::Undefined) {
        paintUndefinedCross(painter, m_transform.mapToPixel(point), color, 1, theme);
    } else {
        theme.paintMarker(painter, styleIndex, m_transform.mapToPixel(point), theme.markerRadius(), true);
    }
}

} // namespace downhill
