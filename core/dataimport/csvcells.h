// Delimited text parsed into rows of cells.
#pragma once

#include "core/base/error.h"
#include "core/dataimport/numericcell.h"

#include <cstdint>
#include <vector>

namespace downhill {

std::unexpected<Error> makeRowLimitError();

// Omits empty rows and trailing empty cells.
class CsvCells
{
public:
    // Detects the delimiter: tab, semicolon, comma, vertical bar or space.
    static Expected<CsvCells> fromBytes(const QByteArray &bytes);

    char delimiter() const { return m_delimiter; }
    int rowCount() const { return int(m_rows.size()); }
    int cellCount(int row) const { return m_rows[row].cellCount; }
    int rowNumber(int row) const { return m_rows[row].number; } // 1-based, counting empty rows
    bool isNumber(int row, int column) const { return parseNumericCell(cell(row, column)).isNumber(); }
    std::vector<int> findNumericColumns(int row) const;

    // UTF-8, trimmed; empty past the row's end.
    std::string_view cell(int row, int column) const;
    QString text(int row, int column) const;

private:
    struct Row
    {
        int number = 1;
        int firstCellIndex = 0;
        int cellCount = 0;
    };

    struct MultilineRecord
    {
        Row row;
        int firstLine;
        int lastLine;
    };

    explicit CsvCells(char delimiter) : m_delimiter(delimiter) {}
    static char detectDelimiter(const QByteArray &text);
    // Fails on an exceeded size limit or an unterminated quote, and keeps the rows parsed until then.
    Expected<> parse(QByteArrayView text, char quote = '"');
    std::optional<int> findStrayQuoteRow(QByteArrayView text) const;
    void addCell(QByteArrayView text);
    void endRow();

    char m_delimiter;
    std::string m_text; // all cells, concatenated
    std::vector<std::uint32_t> m_cellOffsets{0};
    std::vector<Row> m_rows;
    Row m_currentRow;
    int m_trailingEmptyCount = 0; // in the current row
    bool m_exceedsColumnLimit = false;
    std::vector<MultilineRecord> m_multilineRecords;
    int m_lineNumber = 1;
    int m_rowFirstLine = 1;
};

} // namespace downhill
