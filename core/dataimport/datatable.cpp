#include "core/dataimport/datatable.h"

#include "core/base/limits.h"
#include "core/base/tr.h"

namespace downhill {

Expected<DataTable> DataTable::parse(const QByteArray &bytes)
{
    auto cells = CsvCells::fromBytes(bytes);
    if (!cells)
        return std::unexpected(cells.error());
    DataTable table(*std::move(cells));
    if (table.rowCount() == 0)
        return makeError(Tr::tr("There are no rows of numbers."));
    if (table.columnCount() < 2)
        return makeError(Tr::tr("There is only one column. A fit needs two, x and y."));
    if (table.rowCount() > limit::maxDataRowCount)
        return makeRowLimitError();
    return table.validateRowWidths().transform([&] { return std::move(table); });
}

// A number beyond the last column means that a cell was split, shifting the cells after it.
Expected<> DataTable::validateRowWidths() const
{
    for (int row = m_layout.firstRow; row < m_layout.endRow; ++row) {
        for (int column = columnCount(); column < m_cells.cellCount(row); ++column) {
            if (!m_cells.isNumber(row, column))
                continue;
            QString message =
                Tr::tr("Row %1 has %n cell(s), but the column count is %2.", nullptr, m_cells.cellCount(row))
                    .arg(m_cells.rowNumber(row))
                    .arg(columnCount());
            if (m_cells.delimiter() == ',')
                message += ' ' + Tr::tr("If the numbers contain commas, separate columns with semicolons.");
            return makeError(message);
        }
    }
    return {};
}

QString DataTable::columnTitle(int column) const
{
    return m_layout.names[column].isEmpty() ? Tr::tr("column %1").arg(column + 1) : m_layout.names[column];
}

QString DataTable::describeSkippedRows() const
{
    QStringList sentences;
    const auto describeRange = [&](int first, int end, const QString &oneRow, const QString &severalRows) {
        if (end == first + 1)
            sentences << oneRow.arg(m_cells.rowNumber(first));
        else if (end > first)
            sentences << severalRows.arg(m_cells.rowNumber(first)).arg(m_cells.rowNumber(end - 1));
    };
    describeRange(0, m_layout.titleRowCount, Tr::tr("Row %1 is read as a title, not as data."),
                  Tr::tr("Rows %1 to %2 are read as a title, not as data."));
    if (m_layout.hasUnits)
        sentences << Tr::tr("Row %1 is read as part of the header, not as data.").arg(rowNumber(-1));
    describeRange(m_layout.endRow, m_cells.rowCount(), Tr::tr("Row %1 is read as a note, not as data."),
                  Tr::tr("Rows %1 to %2 are read as a note, not as data."));
    return sentences.join(' ');
}

} // namespace downhill
