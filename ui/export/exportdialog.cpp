#include "ui/export/exportdialog.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "ui/export/export.h"
#include "ui/model/session.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/numberfield.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QStandardItemModel>

#include <ranges>

namespace downhill {
namespace {

struct ExportType
{
    ExportFormat format;
    QString name;
    QString description;
    bool isHandout = false;
};

std::vector<ExportType> listExportTypes()
{
    using enum ExportFormat;
    return {
        {Png, Tr::tr("Picture (PNG)"), Tr::tr("For slides and web pages.")},
        {Svg, Tr::tr("Drawing (SVG)"), Tr::tr("Sharp at any size, and open to editing.")},
        {Pdf, Tr::tr("Drawing (PDF)"), Tr::tr("Sharp at any size, for print and LaTeX.")},
        {Gif, Tr::tr("Animation (GIF)"), Tr::tr("Plays the runs over and over.")},
        {Csv, Tr::tr("Table of steps (CSV)"), Tr::tr("A row for each step of each run, for a spreadsheet.")},
        {Python, Tr::tr("Python script"),
         Tr::tr("Takes the same steps with NumPy, and prints where each run ends.")},
        {Downhill, Tr::tr("Scene (.downhill)"), Tr::tr("This scene by itself, to open in Downhill.")},
        {Pdf, Tr::tr("Handout of the lesson (PDF)"),
         Tr::tr("Every page of the lesson. Without verdicts, its questions are left unanswered."), true}};
}

} // namespace

ExportDialog::ExportDialog(Session &session, QWidget *parent)
    : QDialog(parent), m_session(session), m_previewJob(session.jobManager())
{
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_WindowPropagation);
    createForm();
    m_previewLabel = withAccessibleName(createMutedLabel(), tr("Preview"));
    m_previewLabel->setAlignment(Qt::AlignCenter);
    m_previewLabel->setFrameShape(QFrame::StyledPanel);
    m_previewLabel->setFixedSize(530, 332);

    auto *grid = new QGridLayout(this);
    grid->setContentsMargins(18, 18, 18, 14);
    grid->setSpacing(18);
    grid->setColumnMinimumWidth(0, 330);
    grid->addLayout(m_form, 0, 0);
    grid->addWidget(m_previewLabel, 0, 1);
    grid->addWidget(createButtonBox(), 1, 0, 1, 2);
}

void ExportDialog::createForm()
{
    const auto createComboBox = [this](const QString &name, const QStringList &items) {
        auto *comboBox = withAccessibleName(new QComboBox, name);
        comboBox->addItems(items);
        connect(comboBox, &QComboBox::activated, this, &ExportDialog::updateControls);
        return comboBox;
    };
    m_form = new QFormLayout;
    m_form->setVerticalSpacing(8);
    m_form->addRow(tr("&What"), m_typeComboBox = createComboBox(tr("What to export"), {}));
    m_form->addRow(QString(), m_descriptionLabel = createNoteLabel());
    m_form->addRow(tr("&Size"), m_sizeRow = createSizeRow());
    m_themeComboBox = createComboBox(tr("Theme"), {tr("Light"), tr("Dark"), tr("High contrast")});
    m_form->addRow(tr("&Theme"), m_themeComboBox);
    m_form->addRow(tr("&Up to"), m_stepComboBox = createComboBox(tr("Up to"), {tr("The end"), {}}));

    m_speedField = new NumberField(tr("Steps a second"), [this](double speed) -> Expected<> {
        if (speed != 0 && !gifSpeedRange.contains(speed))
            return makeError(tr("The speed must be between %2 and %3 steps per second, but is %1.")
                                 .arg(formatNumber(speed), formatNumber(gifSpeedRange.low),
                                      formatCount(qint64(gifSpeedRange.high))));
        m_speed = speed > 0 ? std::optional(speed) : std::nullopt;
        m_speedField->setValue(speed);
        return {};
    });
    m_speedField->setZeroText(tr("5, or more for a long run"));
    m_form->addRow(tr("Ste&ps/s"), m_speedField);

    m_form->addRow(tr("C&hart"), m_chartComboBox = createComboBox(tr("Chart"), {}));
    const auto addCheckBox = [this](const QString &rowLabel, const QString &text) {
        auto *checkBox = withClickHandler(new QCheckBox(text), this, &ExportDialog::updateControls);
        checkBox->setChecked(true);
        m_form->addRow(rowLabel, checkBox);
        return checkBox;
    };
    m_formulaCheckBox = addCheckBox(tr("With"), tr("&Formula"));
    m_outcomesCheckBox = addCheckBox({}, tr("&Verdicts"));
    m_objectivePlotCheckBox = addCheckBox({}, tr("&Landscape"));
}

QWidget *ExportDialog::createSizeRow()
{
    const auto createField = [this](const QString &name, void (QSize::*setDimension)(int)) {
        auto *field = new NumberField(name, [this, setDimension](double pixels) -> Expected<> {
            if (pixels < minImageSize)
                return makeError(tr("The image width and height must be at least %1 pixels, but one is %2.")
                                     .arg(minImageSize)
                                     .arg(pixels));
            ExportRequest current = request();
            (current.figure.size.*setDimension)(int(pixels));
            m_customSizes[current.format] = current.figure.size;
            updateControls();
            return {};
        });
        field->requireInteger(maxImageSize);
        return field;
    };
    m_widthField = createField(tr("Width"), &QSize::setWidth);
    m_heightField = createField(tr("Height"), &QSize::setHeight);
    QWidget *widget = wrapLayout(createRow(
        {{m_widthField, 1}, createMutedLabel("×"), {m_heightField, 1}, createMutedLabel(tr("pixels"))},
        noMargins));
    widget->setFocusProxy(m_widthField);
    return widget;
}

QWidget *ExportDialog::createButtonBox()
{
    auto *buttons = new QDialogButtonBox(this); // setDefault() needs the parent dialog
    m_copyButton = buttons->addButton(tr("&Copy to clipboard"), QDialogButtonBox::ActionRole);
    buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
    QPushButton *saveButton = buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole);
    saveButton->setDefault(true);
    saveButton->setProperty("primary", true);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] { emit saveRequested(request()); });
    connect(m_copyButton, &QPushButton::clicked, this, [this] {
        emit copyRequested(request());
        accept();
    });
    return buttons;
}

void ExportDialog::openWithRequest(const ExportRequest &baseRequest)
{
    m_baseRequest = baseRequest;
    populateComboBoxes();
    m_themeComboBox->setCurrentIndex(int(baseRequest.figure.theme));
    m_stepComboBox->setItemText(
        1, tr("Step %1, as shown").arg(formatCount(baseRequest.figure.step.value_or(0))));
    // Default to the current step if outcomes are hidden, so that the preview does not reveal them.
    m_stepComboBox->setCurrentIndex(
        baseRequest.figure.step && baseRequest.results.scene().view.hideOutcomes ? 1 : 0);
    m_previewLabel->clear();
    updateControls();
    m_typeComboBox->setFocus();
    open();
}

// The items depend on the scene. Each selection is preserved if its item still exists.
void ExportDialog::populateComboBoxes()
{
    const QVariant previousType = m_typeComboBox->currentData();
    m_typeComboBox->clear();
    for (const auto &[typeIndex, type] : std::views::enumerate(listExportTypes())) {
        if (!type.isHandout || m_session.document().lesson())
            m_typeComboBox->addItem(type.name, int(typeIndex));
    }
    m_typeComboBox->setCurrentIndex(std::max(0, m_typeComboBox->findData(previousType)));

    const QString previousChart = m_chartComboBox->currentText();
    m_chartComboBox->clear();
    m_chartComboBox->addItem(tr("Loss"));
    for (const RateChart chart :
         listRateCharts(m_baseRequest.results.scene(), m_baseRequest.figure.selectedRunIndex))
        m_chartComboBox->addItem(rateChartTitle(chart), int(chart));
    m_chartComboBox->addItem(tr("None"));
    m_chartComboBox->setCurrentIndex(std::max(0, m_chartComboBox->findText(previousChart)));
}

ExportRequest ExportDialog::request() const
{
    ExportRequest request = m_baseRequest;
    const ExportType type = listExportTypes()[m_typeComboBox->currentData().toInt()];
    request.format = type.format;
    if (const auto &lesson = m_session.document().lesson(); lesson && type.isHandout)
        request.content = *lesson;
    request.speed = m_speed;
    FigureOptions &figure = request.figure;
    figure.size = m_customSizes.value(type.format, defaultImageSize(type.format));
    figure.theme = Theme::Kind(m_themeComboBox->currentIndex());
    if (m_stepComboBox->currentIndex() == 0)
        figure.step.reset();
    figure.showFormula = m_formulaCheckBox->isChecked();
    figure.showOutcomes = m_outcomesCheckBox->isChecked();
    figure.showObjectivePlot = m_objectivePlotCheckBox->isChecked();
    figure.showChart = m_chartComboBox->currentIndex() + 1 < m_chartComboBox->count();
    if (m_chartComboBox->currentData().isValid())
        figure.rateChart = RateChart(m_chartComboBox->currentData().toInt());
    return request;
}

void ExportDialog::hideEvent(QHideEvent *event)
{
    QDialog::hideEvent(event);
    if (!event->spontaneous()) {
        m_previewJob.cancel();
        m_baseRequest = {}; // releases the runs, which may be large
    }
}

void ExportDialog::updateControls()
{
    const ExportRequest current = request();
    const bool isImage = isImageFormat(current.format);
    const ExportType type = listExportTypes()[m_typeComboBox->currentData().toInt()];
    m_descriptionLabel->setText(type.description);
    m_form->setRowVisible(m_sizeRow, isImage && !type.isHandout);
    m_form->setRowVisible(m_stepComboBox, isImage && !type.isHandout && m_baseRequest.figure.step);
    m_form->setRowVisible(m_speedField, current.format == ExportFormat::Gif);
    for (QWidget *field : QWidgetList{m_themeComboBox, m_chartComboBox, m_formulaCheckBox, m_outcomesCheckBox,
                                      m_objectivePlotCheckBox})
        m_form->setRowVisible(field, isImage);
    // A handout always shows the objective plot, and supports only the loss chart.
    m_objectivePlotCheckBox->setEnabled(current.figure.showChart && !type.isHandout);
    if (!m_objectivePlotCheckBox->isEnabled())
        m_objectivePlotCheckBox->setChecked(true);
    auto *chartModel = static_cast<QStandardItemModel *>(m_chartComboBox->model());
    for (int row = 1; row + 1 < chartModel->rowCount(); ++row)
        chartModel->item(row)->setEnabled(!type.isHandout);
    if (type.isHandout && current.figure.rateChart)
        m_chartComboBox->setCurrentIndex(0);
    m_widthField->setValue(current.figure.size.width());
    m_heightField->setValue(current.figure.size.height());
    m_copyButton->setVisible(current.format == ExportFormat::Png);
    updatePreview();
}

void ExportDialog::updatePreview()
{
    ExportRequest previewRequest = request();
    if (!isImageFormat(previewRequest.format)) {
        m_previewJob.cancel();
        m_previewLabel->setText(tr("This export is text, so there is no preview."));
        return;
    }
    // Above the default size only the resolution changes, not the layout.
    QSize &size = previewRequest.figure.size;
    size /= std::max(1.0, computeAreaScale(size, ExportFormat::Png));
    const double pixelRatio = devicePixelRatioF();
    const QSize availableSize = m_previewLabel->contentsRect().size() * pixelRatio;
    m_previewJob.start([=, this](const TaskContext &task, const Job::PostResult &postResult) {
        QImage image = renderExportImage(previewRequest, task);
        if (image.isNull())
            return;
        image = image.scaled(availableSize, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        image.setDevicePixelRatio(pixelRatio);
        postResult([this, image] { m_previewLabel->setPixmap(QPixmap::fromImage(image)); });
    });
}

} // namespace downhill
