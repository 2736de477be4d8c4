#include "core/dataimport/tablelayout.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>

namespace downhill {
namespace {

using ColumnIndices = std::vector<int>;

// Limits sampling to about 1,000 rows.
int computeSampleStride(int rowCount)
{
    return 1 + rowCount / 1000;
}

// Returns the first row with the most common set of numeric columns, which skips titles that contain numbers.
std::optional<int> findFirstTypicalRow(const CsvCells &cells)
{
    std::map<ColumnIndices, int> counts;
    ColumnIndices typical;
    const auto computeRank = [&](const ColumnIndices &columns) {
        return std::pair(std::min<size_t>(2, columns.size()), counts[columns]);
    };
    for (int row = 0; row < cells.rowCount(); row += computeSampleStride(cells.rowCount())) {
        const ColumnIndices columns = cells.findNumericColumns(row);
        ++counts[columns];
        if (computeRank(columns) >= computeRank(typical))
            typical = columns;
    }
    for (int row = 0; row < cells.rowCount() && !typical.empty(); ++row) {
        if (cells.findNumericColumns(row) == typical)
            return row;
    }
    return std::nullopt;
}

class LayoutDetector
{
public:
    LayoutDetector(const CsvCells &cells, int typicalRow)
        : m_cells(cells), m_typicalRow(typicalRow), m_typicalCellCount(cells.cellCount(typicalRow)),
          m_numericColumns(cells.findNumericColumns(typicalRow))
    {
    }

    TableLayout detectLayout()
    {
        int headerRow = m_typicalRow - 1;
        while (headerRow >= 0 && !isHeader(headerRow))
            --headerRow;
        if (headerRow >= 0)
            locateDataBelowHeader(headerRow);
        else
            locateDataWithoutHeader();
        if (m_layout.names.isEmpty())
            m_layout.names.resize(m_typicalCellCount);
        locateDataEnd();
        classifyColumns();
        return m_layout;
    }

private:
    bool isSpaceDelimited() const { return m_cells.delimiter() == ' '; }
    bool isAfterEmptyRow(int row) const { return m_cells.rowNumber(row) > m_cells.rowNumber(row - 1) + 1; }

    int countNumbersInNumericColumns(int row) const
    {
        return int(std::ranges::count_if(m_numericColumns, [&](int i) { return m_cells.isNumber(row, i); }));
    }

    // Matches bracketed units, and Markdown separator lines and code fences.
    bool isUnitsOrSeparator(int row) const
    {
        static const QRegularExpression pattern(R"(^(?:[-:=`]*|\(\D.*\)|\[\D.*\])$)");
        for (int column = 0; column < m_cells.cellCount(row); ++column) {
            if (!pattern.match(m_cells.text(row, column)).hasMatch())
                return false;
        }
        return true;
    }

    // A header has distinct non-numeric labels in the numeric columns.
    bool isHeader(int row) const
    {
        std::set<std::string_view> labels;
        for (const int column : m_numericColumns)
            labels.insert(m_cells.cell(row, column));
        return m_cells.cellCount(row) >= 2 && labels.size() >= std::min<size_t>(2, m_numericColumns.size()) &&
               countNumbersInNumericColumns(row) == 0;
    }

    QStringList readColumnNames(int row) const
    {
        QStringList names;
        for (int column = 0; column < m_cells.cellCount(row); ++column)
            names << m_cells.text(row, column);
        if (isSpaceDelimited() && names.size() == m_typicalCellCount + 1 && names.first() == "#")
            names.removeFirst(); // NumPy's header prefix
        // With a space delimiter, multi-word names cannot be assigned to columns, so discard the names.
        return isSpaceDelimited() && names.size() != m_typicalCellCount ? QStringList() : names;
    }

    void locateDataBelowHeader(int headerRow)
    {
        const auto hasHeaderAbove = [&] {
            return headerRow > 0 && !isAfterEmptyRow(headerRow) && isHeader(headerRow - 1);
        };
        if (isUnitsOrSeparator(headerRow) && hasHeaderAbove())
            --headerRow;
        m_layout.names = readColumnNames(headerRow);
        if (hasHeaderAbove() && m_cells.cellCount(headerRow - 1) == m_cells.cellCount(headerRow))
            m_layout.alternateNames = readColumnNames(headerRow - 1);
        m_layout.titleRowCount = m_layout.names.isEmpty() ? headerRow + 1 : headerRow;
        m_layout.hasUnits = isUnitsOrSeparator(headerRow + 1);
        m_layout.firstRow = headerRow + 1 + m_layout.hasUnits;
    }

    void locateDataWithoutHeader()
    {
        const auto isTitle = [&](int row) {
            const bool isSeparatedTitle =
                isAfterEmptyRow(row + 1) && m_cells.cellCount(row) != m_typicalCellCount &&
                !m_cells.isNumber(row, 0) && countNumbersInNumericColumns(row) < m_numericColumns.size();
            return isSeparatedTitle || (m_cells.cellCount(row) < 2 && countNumbersInNumericColumns(row) == 0);
        };
        int first = m_typicalRow;
        while (first > 0 && !isTitle(first - 1))
            --first;
        m_layout.titleRowCount = m_layout.firstRow = first;
    }

    // Excludes trailing text lines that follow an empty row or a separator line.
    void locateDataEnd()
    {
        int end = m_cells.rowCount();
        while (countNumbersInNumericColumns(end - 1) == 0 &&
               (isSpaceDelimited() || m_cells.cellCount(end - 1) == 1))
            --end;
        while (end < m_cells.rowCount() && !isAfterEmptyRow(end) && !isUnitsOrSeparator(end))
            ++end;
        m_layout.endRow = end;
    }

    // A column is numeric if at least half of its non-empty cells are, so that a typo in it is reported.
    void classifyColumns()
    {
        const int count = int(m_layout.names.size());
        const int stride = computeSampleStride(m_layout.endRow - m_layout.firstRow);
        std::vector<int> numericCounts(count);
        std::vector<int> nonEmptyCounts(count);
        for (int row = m_layout.firstRow; row < m_layout.endRow; row += stride) {
            for (int column = 0; column < std::min(count, m_cells.cellCount(row)); ++column) {
                numericCounts[column] += m_cells.isNumber(row, column);
                nonEmptyCounts[column] += !m_cells.cell(row, column).empty();
            }
        }
        for (int column = 0; column < count; ++column) {
            if (numericCounts[column] > 0 && 2 * numericCounts[column] >= nonEmptyCounts[column])
                m_layout.numericColumns.push_back(column);
        }
    }

    const CsvCells &m_cells;
    int m_typicalRow;
    int m_typicalCellCount;
    ColumnIndices m_numericColumns; // of the typical row
    TableLayout m_layout;
};

} // namespace

TableLayout detectTableLayout(const CsvCells &cells)
{
    const std::optional<int> typicalRow = findFirstTypicalRow(cells);
    return typicalRow ? LayoutDetector(cells, *typicalRow).detectLayout() : TableLayout();
}

} // namespace downhill
