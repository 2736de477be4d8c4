// A table imported from a file or the clipboard. Every data row becomes a point or an error; ambiguous input
// is rejected.
#pragma once

#include "core/dataimport/tablelayout.h"
#include "core/fit/fitoptions.h"

namespace downhill {

struct ColumnPair
{
    int x = 0;
    int y = 1;
};

class DataTable
{
public:
    static Expected<DataTable> parse(const QByteArray &bytes);

    int rowCount() const { return m_layout.endRow - m_layout.firstRow; }
    int columnCount() const { return int(m_layout.names.size()); }
    int rowNumber(int row) const { return m_cells.rowNumber(m_layout.firstRow + row); } // as in a spreadsheet
    QString text(int row, int column) const { return m_cells.text(m_layout.firstRow + row, column); }
    QString columnTitle(int column) const; // its name, or "column 2"
    const std::vector<int> &numericColumns() const { return m_layout.numericColumns; }

    QString describeSkippedRows() const; // empty if there are none

    // `selector` is "X,Y", each a case-insensitive name or a 1-based number. If it is empty, selects the
    // columns named x and y, or else the two numeric ones. An error has InputId::Columns.
    Expected<ColumnPair> findColumns(const QString &selector = {}) const;

    // Infers a missing `separator` from the cells. If that fails, the error has InputId::DecimalSeparator.
    Expected<DataSet> extractDataSet(ColumnPair columns,
                                     std::optional<DecimalSeparator> separator = {}) const;

private:
    explicit DataTable(CsvCells cells) : m_cells(std::move(cells)), m_layout(detectTableLayout(m_cells)) {}
    Expected<> validateRowWidths() const;
    Expected<int> findColumn(const QString &selector) const;
    QString formatColumnList(const std::vector<int> &columns) const;
    std::optional<DecimalSeparator> detectDecimalSeparator(ColumnPair columns, int column) const;
    Expected<std::vector<double>> parseColumn(ColumnPair columns, int column,
                                              std::optional<DecimalSeparator> separator) const;

    CsvCells m_cells;
    TableLayout m_layout;
};

} // namespace downhill
