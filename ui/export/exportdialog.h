// Dialog for the export options, with a preview. It shows only the options that apply to the selected type.
#pragma once

#include "ui/export/exportrequest.h"
#include "ui/jobs/job.h"

#include <QDialog>
#include <QMap>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;

namespace downhill {

class NumberField;
class Session;

class ExportDialog : public QDialog
{
    Q_OBJECT

public:
    ExportDialog(Session &session, QWidget *parent);

    void openWithRequest(const ExportRequest &baseRequest); // the window's current state
    ExportRequest request() const;

signals:
    void saveRequested(const downhill::ExportRequest &request);
    void copyRequested(const downhill::ExportRequest &request);

protected:
    void hideEvent(QHideEvent *event) override;

private:
    void createForm();
    QWidget *createSizeRow();
    QWidget *createButtonBox();
    void populateComboBoxes();
    void updateControls();
    void updatePreview();

    Session &m_session;
    ExportRequest m_baseRequest;
    QMap<ExportFormat, QSize> m_customSizes;
    std::optional<double> m_speed;

    QFormLayout *m_form = nullptr;
    QComboBox *m_typeComboBox = nullptr; // item data: the index in listExportTypes()
    QLabel *m_descriptionLabel = nullptr;
    QWidget *m_sizeRow = nullptr;
    NumberField *m_widthField = nullptr;
    NumberField *m_heightField = nullptr;
    QComboBox *m_themeComboBox = nullptr;
    QComboBox *m_stepComboBox = nullptr;
    QComboBox *m_chartComboBox = nullptr; // item data: the RateChart, if it is one
    NumberField *m_speedField = nullptr;
    QCheckBox *m_formulaCheckBox = nullptr;
    QCheckBox *m_outcomesCheckBox = nullptr;
    QCheckBox *m_objectivePlotCheckBox = nullptr;
    QLabel *m_previewLabel = nullptr;
    QPushButton *m_copyButton = nullptr;
    Job m_previewJob;
};

} // namespace downhill
