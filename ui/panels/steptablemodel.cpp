#include "ui/panels/steptablemodel.h"

#include "core/base/numberformat.h"
#include "core/formula/names.h"

#include <QColor>

namespace downhill {

void StepTableModel::setRun(RunPtr run, const QStringList &variables, int newRowCount)
{
    QStringList headers{"n"};
    for (const QString &variable : variables)
        headers << formatName(variable);
    headers << "f";
    for (const QString &variable : variables)
        headers << (variables.size() == 1 ? "f′" : "∂f/∂" + formatName(variable));
    if (variables.size() > 1)
        headers << "‖∇f‖";
    headers << tr("Step length");

    if (headers != m_headers) {
        beginResetModel();
        m_headers = headers;
        m_run = std::move(run);
        m_rowCount = newRowCount;
        return endResetModel();
    }
    // Insert or remove only trailing rows, so the view keeps its scroll position during a slider drag.
    if (newRowCount < m_rowCount) {
        beginRemoveRows({}, newRowCount, m_rowCount - 1);
        m_rowCount = newRowCount;
        endRemoveRows();
    }
    if (std::exchange(m_run, run) != run)
        emit dataChanged(index(0, 0), index(m_rowCount - 1, columnCount() - 1));
    if (newRowCount > m_rowCount) {
        beginInsertRows({}, m_rowCount, newRowCount - 1);
        m_rowCount = newRowCount;
        endInsertRows();
    }
}

void StepTableModel::setPlayhead(int step, const QColor &highlightColor)
{
    m_highlightColor = highlightColor;
    for (const int row : {std::exchange(m_playhead, step), step}) {
        if (row < m_rowCount)
            emit dataChanged(index(row, 0), index(row, columnCount() - 1));
    }
}

int StepTableModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : int(m_headers.size());
}

std::optional<double> StepTableModel::getCellValue(int row, int column) const
{
    const int dimension = m_run->dimension;
    if (column == 0)
        return row;
    if (column <= dimension)
        return m_run->point(row)[column - 1];
    if (column == dimension + 1)
        return m_run->value(row);
    if (column <= 2 * dimension + 1)
        return m_run->gradient(row)[column - dimension - 2];
    if (column < m_headers.size() - 1)
        return norm(m_run->gradient(row));
    return row > 0 ? std::optional(m_run->stepLength(row)) : std::nullopt;
}

QVariant StepTableModel::data(const QModelIndex &index, int role) const
{
    const bool isPlayhead = index.row() == m_playhead;
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::BackgroundRole && isPlayhead)
        return m_highlightColor;
    if (role == Qt::DisplayRole && index.column() == 0)
        return (isPlayhead ? "▸ " : "") + QString::number(index.row());
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
        return {};
    const std::optional<double> value = getCellValue(index.row(), index.column());
    if (!value)
        return QString();
    return role == Qt::ToolTipRole ? formatRoundTrip(*value) : formatNumber(*value, m_digits);
}

QVariant StepTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical)
        return {};
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ToolTipRole && section == m_headers.size() - 1)
        return tr("The length of the step that led to this row");
    return role == Qt::DisplayRole ? m_headers.value(section) : QVariant();
}

QString StepTableModel::formatTsv(const std::vector<std::pair<int, int>> &rowRanges) const
{
    QString text = m_headers.join('\t') + '\n';
    for (const auto &[first, last] : rowRanges) {
        for (int row = first; row <= last; ++row) {
            for (int column = 0; column < m_headers.size(); ++column) {
                if (const std::optional<double> value = getCellValue(row, column))
                    text += formatRoundTrip(*value);
                text += column + 1 < m_headers.size() ? '\t' : '\n';
            }
        }
    }
    return text;
}

} // namespace downhill
