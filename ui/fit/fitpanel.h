// Side-panel controls of a fit: its data or target, its loss, and standardization of x. Hidden unless the
// scene is a fit.
#pragma once

#include "core/objective/objective.h"
#include "ui/jobs/job.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QMenu;
class QPushButton;

namespace downhill {

struct CompiledScene;
class DataImporter;
class FormulaEdit;
class NumberField;
class Session;

class FitPanel : public QWidget
{
    Q_OBJECT

public:
    FitPanel(Session &session, const DataImporter &importer, QWidget *parent = nullptr);

private:
    void createWidgets();
    QMenu *createSourceMenu();
    QWidget *createTargetRows();
    QLayout *createStandardizationRow();
    const CompiledScene &compiledScene() const;
    void suggestStart();
    void syncFromSession();
    void updateConditionNumber();

    Session &m_session;
    const DataImporter &m_importer;
    QPushButton *m_sourceButton = nullptr; // all widgets are null until the first fit
    QWidget *m_targetRows = nullptr;
    FormulaEdit *m_targetEdit = nullptr;
    NumberField *m_lowField = nullptr;
    NumberField *m_highField = nullptr;
    QWidget *m_lossRow = nullptr;
    QComboBox *m_lossComboBox = nullptr;
    QCheckBox *m_standardizeCheckBox = nullptr;
    QLabel *m_conditionLabel = nullptr;

    ObjectivePtr m_conditionFit;
    Point m_conditionPoint;
    Job m_conditionJob;
    Job m_initialGuessJob;
};

} // namespace downhill
