#include "ui/plots/decimation.h"

#include "ui/plots/primitives.h"

#include <ranges>

namespace downhill {

std::vector<int> decimateMinMax(const Run &run, int columnIndex)
{
    constexpr int bucketCount = 600;
    const auto getValue = [values = run.records.data() + columnIndex,
                           stride = ptrdiff_t(run.recordWidth)](int n) { return values[n * stride]; };
    std::vector<int> steps{0};
    // Early buckets are smaller, because a shorter run on the same chart may end within them.
    for (int first = 1, bucketSize = 1; first < run.lastStep(); first += bucketSize) {
        bucketSize = 1 + std::min(first / 50, run.lastStep() / bucketCount);
        int minStep = first;
        int maxStep = first;
        double minValue = getValue(first);
        double maxValue = minValue;
        for (int n = first + 1, end = std::min(first + bucketSize, run.lastStep()); n < end; ++n) {
            if (const double value = getValue(n); value < minValue) {
                minValue = value;
                minStep = n;
            } else if (value > maxValue) {
                maxValue = value;
                maxStep = n;
            }
        }
        steps.push_back(std::min(minStep, maxStep));
        if (minStep != maxStep)
            steps.push_back(std::max(minStep, maxStep));
    }
    if (run.lastStep() > 0)
        steps.push_back(run.lastStep());
    return steps;
}

void strokeDecimatedLines(QPainter &painter, std::span<const QPolygonF> lines, const QColor &color,
                          double width)
{
    // A noisy run overdraws itself into a solid area, where antialiasing is slow and invisible.
    double totalLength = 0;
    double xExtent = 0;
    int segmentCount = 0;
    for (const QPolygonF &line : lines) {
        for (const auto &[from, to] : std::views::pairwise(line)) {
            totalLength += (to - from).manhattanLength();
            xExtent += std::abs(to.x() - from.x());
            ++segmentCount;
        }
    }
    // A solid area has many segments, under half a line width apart on average, and mostly vertical.
    const bool isSolid =
        segmentCount > 500 && xExtent < width * segmentCount / 2 && totalLength > 10 * xExtent;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, !isSolid || !isRaster(painter));
    strokeLines(painter, lines, color, width);
    painter.restore();
}

} // namespace downhill
