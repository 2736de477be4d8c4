// Previews a data table and lets the user select the x and y columns. It can be accepted only after every row
// of both columns has been parsed.
#pragma once

#include "core/dataimport/datatable.h"
#include "ui/jobs/job.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QTableView;

namespace downhill {

class Session;

class ImportDialog : public QDialog
{
    Q_OBJECT

public:
    ImportDialog(Session &session, std::shared_ptr<const DataTable> table, QWidget *parent = nullptr);

    const std::shared_ptr<const DataSet> &points() const { return m_points; }

private:
    QComboBox *createColumnComboBox(int column);
    void parsePoints();
    void showParseResult(const Expected<std::shared_ptr<const DataSet>> &points);

    Session &m_session;
    std::shared_ptr<const DataTable> m_table;
    std::shared_ptr<const DataSet> m_points;
    QTableView *m_tableView;
    QFormLayout *m_form;
    QComboBox *m_xComboBox;
    QComboBox *m_yComboBox;
    QComboBox *m_decimalComboBox;
    QLabel *m_statusLabel;
    QPushButton *m_acceptButton;
    Job m_job;
};

} // namespace downhill
