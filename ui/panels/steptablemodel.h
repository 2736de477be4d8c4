// A table model with one row for each step of a run. Cells are formatted on demand.
#pragma once

#include "core/optimizer/run.h"

#include <QAbstractTableModel>

namespace downhill {

class StepTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setRun(RunPtr run, const QStringList &variables, int newRowCount);
    void setDigits(int digits) { m_digits = digits; } // does not emit dataChanged()
    void setPlayhead(int step, const QColor &highlightColor);

    // Formats the header and the inclusive `rowRanges` as tab-separated values, at round-trip precision.
    QString formatTsv(const std::vector<std::pair<int, int>> &rowRanges) const;

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : m_rowCount; }
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::optional<double> getCellValue(int row, int column) const;

    RunPtr m_run;
    QStringList m_headers;
    int m_rowCount = 0;
    int m_playhead = 0;
    int m_digits = 6;
    QVariant m_highlightColor;
};

} // namespace downhill
