#include "core/sampling/contourlines.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace downhill {
namespace {

// Marching squares, tracing each line with higher values on its left. Corners and sides are numbered
// counterclockwise; side s runs from corner s to corner s + 1.
class ContourTracer
{
public:
    explicit ContourTracer(const Contours &contours)
        : m_contours(contours), m_grid(contours.grid), m_visitedSides(contours.bands.size(), 0)
    {
    }

    std::vector<ContourLine> traceAllLines()
    {
        std::vector<std::vector<Cell>> cellsByLevel(m_contours.levels.size());
        for (int row = 0; row + 1 < m_grid.rowCount; ++row) {
            const std::uint8_t *below = &m_contours.bands[size_t(row) * m_grid.columnCount];
            const std::uint8_t *above = below + m_grid.columnCount;
            for (int column = 0; column + 1 < m_grid.columnCount; ++column) {
                const auto [low, high] =
                    std::minmax({below[column], below[column + 1], above[column], above[column + 1]});
                if (low == high || !isValidCell({column, row}))
                    continue;
                for (int level = low; level < high; ++level)
                    cellsByLevel[level].push_back({column, row});
            }
        }
        for (m_levelIndex = 0; m_levelIndex < cellsByLevel.size(); ++m_levelIndex) {
            // Trace open lines first, from their starting cells; the remainder are closed loops.
            for (const bool traceLoops : {false, true}) {
                for (const Cell cell : cellsByLevel[m_levelIndex]) {
                    for (int side = 0; side < 4; ++side) {
                        if (isEntry(cell, side) && (traceLoops || !isValidCell(findAdjacentCell(cell, side))))
                            traceLine(cell, side);
                    }
                }
            }
            for (const Cell cell : cellsByLevel[m_levelIndex])
                m_visitedSides[cornerIndex(cell, 0)] = 0;
        }
        return std::move(m_lines);
    }

private:
    struct Cell
    {
        int column, row;
    };
    static constexpr std::array<int, 4> cornerColumn{0, 1, 1, 0}, cornerRow{0, 0, 1, 1};

    size_t cornerIndex(Cell cell, int corner) const
    {
        return size_t(cell.row + cornerRow[corner % 4]) * m_grid.columnCount + cell.column +
               cornerColumn[corner % 4];
    }
    bool isAboveLevel(Cell cell, int corner) const
    {
        return m_contours.bands[cornerIndex(cell, corner)] > m_levelIndex;
    }
    bool isEntry(Cell cell, int side) const
    {
        return isAboveLevel(cell, side) && !isAboveLevel(cell, side + 1) &&
               !(m_visitedSides[cornerIndex(cell, 0)] & (1 << side));
    }
    static Cell findAdjacentCell(Cell cell, int side)
    {
        return {cell.column + (side == 1) - (side == 3), cell.row + (side == 2) - (side == 0)};
    }

    double sumCornerValues(Cell cell) const
    {
        double sum = 0;
        for (int corner = 0; corner < 4; ++corner)
            sum += m_grid.values[cornerIndex(cell, corner)];
        return sum;
    }

    bool isValidCell(Cell cell) const
    {
        return cell.column >= 0 && cell.row >= 0 && cell.column + 1 < m_grid.columnCount &&
               cell.row + 1 < m_grid.rowCount && !m_contours.discontinuities[cornerIndex(cell, 0)] &&
               std::isfinite(sumCornerValues(cell));
    }

    PlotPoint interpolateCrossing(Cell cell, int side) const
    {
        const int end = (side + 1) % 4;
        const double from = m_grid.values[cornerIndex(cell, side)];
        const double to = m_grid.values[cornerIndex(cell, end)];
        const double fraction = (m_contours.levels[m_levelIndex] - from) / (to - from);
        return m_grid.mapToPoint(cell.column + cornerColumn[side] +
                                     fraction * (cornerColumn[end] - cornerColumn[side]),
                                 cell.row + cornerRow[side] + fraction * (cornerRow[end] - cornerRow[side]));
    }

    // A saddle cell has two exits; the mean of its corners resolves the ambiguity.
    int findExitSide(Cell cell, int entry) const
    {
        const int turn = sumCornerValues(cell) / 4 >= m_contours.levels[m_levelIndex] ? 1 : 3;
        int side = entry;
        do
            side = (side + turn) % 4;
        while (isAboveLevel(cell, side) || !isAboveLevel(cell, side + 1));
        return side;
    }

    void traceLine(Cell cell, int side)
    {
        ContourLine line{m_levelIndex, {interpolateCrossing(cell, side)}};
        while (isValidCell(cell) && isEntry(cell, side)) {
            m_visitedSides[cornerIndex(cell, 0)] |= 1 << side;
            const int exit = findExitSide(cell, side);
            line.points.push_back(interpolateCrossing(cell, exit));
            cell = findAdjacentCell(cell, exit);
            side = (exit + 2) % 4;
        }
        m_lines.push_back(std::move(line));
    }

    const Contours &m_contours;
    const ValueGrid &m_grid;
    std::vector<std::uint8_t> m_visitedSides; // per cell: bit mask of entry sides at this level
    int m_levelIndex = 0;
    std::vector<ContourLine> m_lines;
};

} // namespace

std::vector<ContourLine> traceContourLines(const Contours &contours)
{
    return ContourTracer(contours).traceAllLines();
}

} // namespace downhill
