// The main window. Creates and connects the top-level components, and holds no scene state.
#pragma once

#include "ui/shell/appearance.h"
#include "ui/shell/fileactions.h"
#include "ui/shell/lessonactions.h"
#include "ui/shell/workspace.h"

#include <QMainWindow>

namespace downhill {

class FormulaBar;

class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    explicit MainWindow(Session &session);
    ~MainWindow() override;

    FileActions &fileActions() { return m_fileActions; }
    Appearance &appearance() { return m_appearance; }
    DataImporter &importer() const { return *m_importer; }
    LessonActions &lessonActions() const { return *m_lessonActions; }
    PlotGrid &plotGrid() const { return m_workspace->plotGrid(); }
    DetailTabs &detailTabs() const { return m_workspace->detailTabs(); }

    void offerRecovery();
    void focusFormula();
    void focusPlotGrid() { m_workspace->focusPlotGrid(); }

protected:
    void closeEvent(QCloseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;
    bool focusNextPrevChild(bool next) override;

private:
    QWidget *createTopBar();
    void syncPresentationMode();

    Session &m_session;
    Appearance m_appearance;
    FileActions m_fileActions;
    DataImporter *m_importer;
    Workspace *m_workspace;
    LessonActions *m_lessonActions;
    FormulaBar *m_formulaBar = nullptr;
    bool m_isPresenting = false;
};

} // namespace downhill
