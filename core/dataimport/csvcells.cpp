#include "core/dataimport/csvcells.h"

#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"

#include <QScopeGuard>
#include <QTextStream>

#include <csv.h>

#include <algorithm>
#include <ranges>
#include <tuple>

namespace downhill {
namespace {

constexpr int maxCsvRowCount = limit::maxDataRowCount + 1000; // allows for titles and a header
constexpr int maxCsvColumnCount = 16'384;                     // as in a spreadsheet

// How well a delimiter splits the text.
struct DelimiterScore
{
    char delimiter;
    bool hasHeader = false;     // a row without numbers directly precedes a numeric row
    bool isUnambiguous = false; // not a comma or space, which also occur within numbers and names
    int numericRowCount = 0;    // rows with at least two numbers
    double numericFraction = 0; // among the cells of those rows
    int splitRowCount = 0;      // rows with at least two cells
    auto rank() const
    {
        return std::tuple(hasHeader, isUnambiguous, numericRowCount, numericFraction, splitRowCount);
    }
};

DelimiterScore scoreDelimiter(const CsvCells &cells)
{
    const bool isUnambiguous = cells.delimiter() != ',' && cells.delimiter() != ' ';
    DelimiterScore score{cells.delimiter()};
    double numericCellCount = 0;
    double totalCellCount = 0;
    int headerCellCount = 0; // of the previous row, if it has no numbers
    for (int row = 0; row < cells.rowCount(); ++row) {
        const int count = int(cells.findNumericColumns(row).size());
        const int cellCount = cells.cellCount(row);
        score.splitRowCount += cellCount >= 2;
        if (count >= 2) {
            score.hasHeader =
                score.hasHeader || headerCellCount == cellCount || (isUnambiguous && headerCellCount >= 2);
            score.isUnambiguous = isUnambiguous;
            ++score.numericRowCount;
            score.numericFraction = (numericCellCount += count) / (totalCellCount += cellCount);
        }
        headerCellCount = count == 0 ? cellCount : 0;
    }
    return score;
}

} // namespace

std::unexpected<Error> makeRowLimitError()
{
    return makeError(
        Tr::tr("The row count exceeds the limit of %1.").arg(formatCount(limit::maxDataRowCount)));
}

char CsvCells::detectDelimiter(const QByteArray &text)
{
    constexpr qsizetype sampleSize = 1 << 16;
    std::vector<DelimiterScore> scores;
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        CsvCells sample(delimiter);
        // The sample may end inside a quoted cell, so errors are ignored.
        std::ignore = sample.parse(text.left(std::max(sampleSize, text.indexOf('\n', sampleSize))));
        scores.push_back(scoreDelimiter(sample));
    }
    // Titles can contain numbers, so the row count only eliminates candidates below half the maximum.
    const int maxRowCount = std::ranges::max(scores, {}, &DelimiterScore::numericRowCount).numericRowCount;
    std::erase_if(scores, [&](const auto &score) { return 2 * score.numericRowCount < maxRowCount; });
    return std::ranges::max(scores, {}, &DelimiterScore::rank).delimiter;
}

Expected<CsvCells> CsvCells::fromBytes(const QByteArray &bytes)
{
    const QByteArray text = QTextStream(bytes).readAll().toUtf8().replace("\r\n", "\n").replace('\r', '\n');
    if (text.contains('\0'))
        return makeError(Tr::tr("This is not a text file. Save the spreadsheet as CSV, or copy its cells."));

    CsvCells cells(detectDelimiter(text));
    if (const Expected<> result = cells.parse(text); !result)
        return std::unexpected(result.error());
    if (const std::optional<int> row = cells.findStrayQuoteRow(text))
        return makeError(
            Tr::tr("A quote in row %1 merges the next rows into one cell. Remove it.").arg(*row));
    return cells;
}

Expected<> CsvCells::parse(QByteArrayView text, char quote)
{
    const auto onCell = [](void *cell, size_t size, void *cells) {
        static_cast<CsvCells *>(cells)->addCell({static_cast<const char *>(cell), qsizetype(size)});
    };
    const auto onRow = [](int, void *cells) { static_cast<CsvCells *>(cells)->endRow(); };
    constexpr qsizetype chunkSize = 1 << 20;
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    const auto parserGuard = qScopeGuard([&] { csv_free(&parser); });
    csv_set_delim(&parser, m_delimiter);
    csv_set_quote(&parser, quote);
    csv_set_blk_size(&parser, chunkSize); // growth increment of the cell buffer
    for (qsizetype offset = 0; offset < text.size() && rowCount() <= maxCsvRowCount && !m_exceedsColumnLimit;
         offset += chunkSize) {
        csv_parse(&parser, text.data() + offset, std::min(chunkSize, text.size() - offset), onCell, onRow,
                  this);
        if (csv_error(&parser) != CSV_SUCCESS) // in non-strict mode, only when out of memory
            throw std::bad_alloc();
    }
    // A quote inside a cell is harmless, but an unterminated one has consumed the following rows.
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool areQuotesClosed = csv_fini(&parser, onCell, onRow, this) == 0;
    if (m_exceedsColumnLimit)
        return makeError(
            Tr::tr("The column count exceeds the limit of %1.").arg(formatCount(maxCsvColumnCount)));
    if (rowCount() > maxCsvRowCount)
        return makeRowLimitError();
    if (!areQuotesClosed)
        return makeError(Tr::tr("A quote in row %1 is never closed.").arg(m_currentRow.number));
    return {};
}

// A stray quote or ditto mark merges the rows up to the next quote into one cell. Unlike a real multi-line
// cell, each of its lines is a complete row when parsed without quoting.
std::optional<int> CsvCells::findStrayQuoteRow(QByteArrayView text) const
{
    if (m_multilineRecords.empty())
        return {};
    CsvCells lines(m_delimiter);
    std::ignore = lines.parse(text, '\0');
    for (const MultilineRecord &record : m_multilineRecords) {
        const int first = int(std::ranges::lower_bound(lines.m_rows, record.firstLine, {}, &Row::number) -
                              lines.m_rows.begin());
        if (first == lines.rowCount() || lines.cellCount(first) < record.row.cellCount)
            continue;
        const bool isHeader = lines.findNumericColumns(first).size() < 2;
        const auto isDataColumn = [&](int column) { return isHeader || lines.isNumber(first, column); };
        for (int i = first + 1; i < lines.rowCount() && lines.rowNumber(i) <= record.lastLine; ++i) {
            if (std::ranges::count_if(lines.findNumericColumns(i), isDataColumn) >= 2 &&
                lines.cellCount(i) >= record.row.cellCount)
                return record.row.number;
        }
    }
    return {};
}

void CsvCells::addCell(QByteArrayView text)
{
    m_lineNumber += int(std::ranges::count(text, '\n'));
    text = text.trimmed();
    if (text.isEmpty()) {
        m_trailingEmptyCount += m_delimiter == ' ' ? 0 : 1; // consecutive spaces are one delimiter
        return;
    }
    m_exceedsColumnLimit |= m_currentRow.cellCount + m_trailingEmptyCount >= maxCsvColumnCount;
    if (m_exceedsColumnLimit)
        return;
    m_cellOffsets.insert(m_cellOffsets.end(), m_trailingEmptyCount, std::uint32_t(m_text.size()));
    m_text.append(text.data(), text.size());
    m_cellOffsets.push_back(std::uint32_t(m_text.size()));
    m_currentRow.cellCount += std::exchange(m_trailingEmptyCount, 0) + 1;
}

void CsvCells::endRow()
{
    if (m_currentRow.cellCount > 0)
        m_rows.push_back(m_currentRow);
    if (m_currentRow.cellCount > 0 && m_lineNumber > m_rowFirstLine)
        m_multilineRecords.push_back({m_currentRow, m_rowFirstLine, m_lineNumber});
    m_rowFirstLine = ++m_lineNumber;
    m_currentRow = {m_currentRow.number + 1, int(m_cellOffsets.size()) - 1};
    m_trailingEmptyCount = 0;
}

std::string_view CsvCells::cell(int row, int column) const
{
    if (column >= cellCount(row))
        return {};
    const int index = m_rows[row].firstCellIndex + column;
    return {m_text.data() + m_cellOffsets[index], m_text.data() + m_cellOffsets[index + 1]};
}

QString CsvCells::text(int row, int column) const
{
    return QString::fromUtf8(QByteArrayView(cell(row, column))).simplified();
}

std::vector<int> CsvCells::findNumericColumns(int row) const
{
    return std::views::iota(0, cellCount(row)) |
           std::views::filter([&](int column) { return isNumber(row, column); }) |
           std::ranges::to<std::vector>();
}

} // namespace downhill
