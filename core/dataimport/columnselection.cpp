// DataTable's column selection and numeric conversion.
#include "core/base/elidetext.h"
#include "core/base/tr.h"
#include "core/dataimport/datatable.h"

#include <algorithm>
#include <ranges>

namespace downhill {
namespace {

// Invalid UTF-8, as in a spreadsheet's legacy CSV, has been decoded as U+FFFD.
QString formatEncodingHint(const QString &text)
{
    return text.contains(QChar::ReplacementCharacter)
               ? ' ' + Tr::tr("The file is not in UTF-8: save it as “CSV UTF-8”, or copy the cells.")
               : QString();
}

std::unexpected<Error> makeColumnError(const QString &message)
{
    return makeError(message, InputId::Columns);
}

// Falls back to a case-insensitive match. Accepts the "# " prefix of a NumPy header.
std::vector<int> findColumnIndices(const QString &name, const QStringList &names)
{
    const QString requested = name.normalized(QString::NormalizationForm_C);
    std::vector<int> indices;
    for (const auto sensitivity : {Qt::CaseSensitive, Qt::CaseInsensitive}) {
        for (int column = 0; column < names.size() && !name.isEmpty(); ++column) {
            const QString candidate = names[column].normalized(QString::NormalizationForm_C);
            if (candidate.compare(requested, sensitivity) == 0 ||
                candidate.compare("# " + requested, sensitivity) == 0)
                indices.push_back(column);
        }
        if (!indices.empty())
            break;
    }
    return indices;
}

} // namespace

QString DataTable::formatColumnList(const std::vector<int> &columns) const
{
    QStringList titles;
    for (const int column : columns)
        titles << columnTitle(column);
    return elideText(titles.join(", "), 300);
}

Expected<int> DataTable::findColumn(const QString &selector) const
{
    const QString name = selector.simplified();
    for (const QStringList *names : {&m_layout.names, &m_layout.alternateNames}) {
        const std::vector<int> matches = findColumnIndices(name, *names);
        if (matches.size() == 1)
            return matches[0];
        if (matches.size() > 1)
            return makeColumnError(Tr::tr("Several columns are named “%1”. Use a column number.").arg(name));
    }
    if (const int number = name.toInt(); number >= 1 && number <= columnCount())
        return number - 1;
    const QString titles =
        formatColumnList(std::views::iota(0, columnCount()) | std::ranges::to<std::vector>());
    return makeColumnError(Tr::tr("There is no column “%1”. The columns are: %2.").arg(name, titles) +
                           formatEncodingHint(titles));
}

Expected<ColumnPair> DataTable::findColumns(const QString &selector) const
{
    if (selector.isEmpty()) {
        const auto x = findColumn("x");
        const auto y = findColumn("y");
        if (x && y)
            return ColumnPair{*x, *y};
        // pandas and R write a row index in an unnamed first column.
        std::vector<int> columns = numericColumns();
        if (columns.size() == 3 && columns[0] == 0 && m_layout.names.lastIndexOf(QString()) == 0)
            columns.erase(columns.begin());
        if (columns.size() == 2)
            return ColumnPair{columns[0], columns[1]};
        if (columnCount() == 2)
            return ColumnPair();
        if (columns.size() < 2)
            return makeColumnError(Tr::tr("Fewer than two columns are numeric. Choose the two to use."));
        return makeColumnError(
            Tr::tr("More than two columns are numeric: %1. Choose two.").arg(formatColumnList(columns)));
    }
    // Names may contain commas, so try each comma as the separator.
    constexpr int maxCommaCount = 20; // bounds the search time
    std::unexpected<Error> error = makeColumnError(Tr::tr("Specify two columns, separated by a comma."));
    if (selector.count(',') > maxCommaCount)
        return error;
    for (int i = 0; i < selector.count(','); ++i) {
        const auto x = findColumn(selector.section(',', 0, i));
        const auto y = findColumn(selector.section(',', i + 1));
        if (x && y)
            return ColumnPair{*x, *y};
        error.error() = (x ? y : x).error();
    }
    return error;
}

// Infers the decimal separator from the cells of `column`, or else from the other selected column.
std::optional<DecimalSeparator> DataTable::detectDecimalSeparator(ColumnPair columns, int column) const
{
    for (const int sourceColumn : {column, columns.x + columns.y - column}) {
        bool usesDot = false;
        bool usesComma = false;
        for (int row = m_layout.firstRow; row < m_layout.endRow; ++row) {
            const NumericCell number = parseNumericCell(m_cells.cell(row, sourceColumn));
            usesDot = usesDot || (number.dotValue && !number.commaValue);
            usesComma = usesComma || (number.commaValue && !number.dotValue);
        }
        if (usesDot && usesComma)
            return {};
        if (usesDot || usesComma)
            return usesDot ? DecimalSeparator::Dot : DecimalSeparator::Comma;
    }
    // Semicolon-delimited files use decimal commas, and only they group digits with dots. So 1,234 has a
    // decimal comma in such a file, and 1.234 has a decimal point in any other. The other two combinations
    // are ambiguous.
    const bool hasComma =
        std::ranges::any_of(std::views::iota(m_layout.firstRow, m_layout.endRow),
                            [&](int row) { return m_cells.cell(row, column).contains(','); });
    if (hasComma != (m_cells.delimiter() == ';'))
        return {};
    return hasComma ? DecimalSeparator::Comma : DecimalSeparator::Dot;
}

Expected<std::vector<double>> DataTable::parseColumn(ColumnPair columns, int column,
                                                     std::optional<DecimalSeparator> separator) const
{
    std::vector<double> numbers(rowCount());
    std::optional<DecimalSeparator> detected = separator;
    for (int row = 0; row < rowCount(); ++row) {
        NumericCell number = parseNumericCell(m_cells.cell(m_layout.firstRow + row, column));
        if (number.isAmbiguous() && !detected)
            detected = detectDecimalSeparator(columns, column);
        if (separator || (detected && number.isAmbiguous()))
            (detected == DecimalSeparator::Dot ? number.commaValue : number.dotValue).reset();
        if (number.isNumber() && !number.isAmbiguous()) {
            numbers[row] = number.dotValue ? *number.dotValue : *number.commaValue;
            continue;
        }
        const QString cell = elideText(text(row, column), 40);
        const QString title = elideText(columnTitle(column), 40);
        if (cell.isEmpty())
            return makeError(Tr::tr("Row %1, %2: the cell is empty.").arg(rowNumber(row)).arg(title));
        const QString message =
            number.isAmbiguous() ? Tr::tr("Row %1, %2: “%3” could be a decimal or a number in the thousands. "
                                          "Specify whether the decimal separator is a point or a comma.")
                                 : Tr::tr("Row %1, %2: “%3” is not a number.");
        return makeError(message.arg(QString::number(rowNumber(row)), title, cell) + formatEncodingHint(cell),
                         number.isAmbiguous() ? InputId::DecimalSeparator : InputId::None);
    }
    return numbers;
}

Expected<DataSet> DataTable::extractDataSet(ColumnPair columns,
                                            std::optional<DecimalSeparator> separator) const
{
    const QStringList summaryLabels{"total", "totals", "grand total", "sum", "mean", "average"};
    for (int column = 0; column < columnCount(); ++column) {
        const QString label = text(rowCount() - 1, column).remove(':');
        if (summaryLabels.contains(label, Qt::CaseInsensitive) && label != text(0, column))
            return makeError(
                Tr::tr("Row %1, “%2”, looks like a summary. Remove it, or rename it if it is data.")
                    .arg(QString::number(rowNumber(rowCount() - 1)), label));
    }
    auto xs = parseColumn(columns, columns.x, separator);
    if (!xs)
        return std::unexpected(xs.error());
    auto ys = parseColumn(columns, columns.y, separator);
    if (!ys)
        return std::unexpected(ys.error());
    const auto selectName = [&](int column, const char *fallback) {
        return m_layout.names[column].isEmpty() ? fallback : m_layout.names[column];
    };
    return DataSet{selectName(columns.x, "x"), selectName(columns.y, "y"), *std::move(xs), *std::move(ys)};
}

} // namespace downhill
