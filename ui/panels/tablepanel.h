// The "Table" tab: the steps of the selected run. Selecting a row moves the playhead; rows copy as TSV.
#pragma once

#include <QTableView>

namespace downhill {

class Session;
class StepTableModel;

class TablePanel : public QTableView
{
    Q_OBJECT

public:
    explicit TablePanel(Session &session, QWidget *parent = nullptr);

protected:
    void showEvent(QShowEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void refresh();
    void updateColumnWidths();
    void copyRows(bool allRows);

    Session &m_session;
    StepTableModel *m_model;
    int m_scrolledStep = -1;
};

} // namespace downhill
