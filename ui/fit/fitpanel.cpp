#include "ui/fit/fitpanel.h"

#include "core/base/numberformat.h"
#include "core/sampling/initialguess.h"
#include "core/serialization/examples.h"
#include "core/termination/hessianspectrum.h"
#include "ui/fit/dataimporter.h"
#include "ui/model/fitcommands.h"
#include "ui/model/session.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/scenevalueeditor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/iconbutton.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>

namespace downhill {
namespace {

QString formatConditionNumber(std::optional<double> condition)
{
    if (!condition)
        return FitPanel::tr("not positive definite");
    if (std::isinf(*condition))
        return FitPanel::tr("over 1e14");
    const double rounded = roundToSignificantDigits(*condition, 3);
    return rounded >= 1000 && rounded < 1e7 ? formatCount(qint64(rounded)) : formatNumber(rounded);
}

// Reports the Hessian's condition number at `start`, with and without standardization.
QString describeConditioning(const Objective &fit, FitOptions toggledOptions, const Point &start)
{
    const auto computeConditionNumber = [&](const Objective &loss) {
        return HessianSpectrum(loss.createEvaluator()->evaluateHessian(start)).conditionNumber();
    };
    toggledOptions.standardize = !toggledOptions.standardize;
    const Expected<ObjectivePtr> toggledFit = createFitObjective(fit.model()->formula, toggledOptions);
    const std::optional<double> current = computeConditionNumber(fit);
    const std::optional<double> toggled = toggledFit ? computeConditionNumber(**toggledFit) : std::nullopt;
    if (!current && !toggled)
        return {};
    const QString firstLine = fit.leastSquares() ? FitPanel::tr("Condition number: %1")
                                                 : FitPanel::tr("Condition number at the start: %1");
    const QString secondLine = toggledOptions.standardize ? FitPanel::tr("If standardised: %1")
                                                          : FitPanel::tr("If not standardised: %1");
    return firstLine.arg(formatConditionNumber(current)) + '\n' +
           secondLine.arg(formatConditionNumber(toggled));
}

// Also resets the viewport, because a new target moves the optimum.
void editTarget(Scene &scene, const std::function<void(FitOptions &)> &edit)
{
    if (!scene.fit)
        return;
    edit(*scene.fit);
    scene.view.x = scene.view.y = std::nullopt;
}

} // namespace

FitPanel::FitPanel(Session &session, const DataImporter &importer, QWidget *parent)
    : QWidget(parent), m_session(session), m_importer(importer), m_conditionJob(session.jobManager()),
      m_initialGuessJob(session.jobManager())
{
    connect(&m_conditionJob, &Job::canceledByUser, this, [this] { m_conditionLabel->hide(); });
    bindToSession(session, *this, Change::Scene, [this] { syncFromSession(); });
}

void FitPanel::createWidgets()
{
    m_sourceButton = withAccessibleName(new QPushButton, tr("What to fit the model to"));
    m_sourceButton->setMenu(createSourceMenu());
    auto *closeButton = new IconButton(IconButton::IconKind::Close, tr("Go back to a function"));
    connect(closeButton, &QToolButton::clicked, this, [this] { FitCommands(m_session).endFit(); });
    QLayout *heading = createRow({createHeadingLabel(tr("Fit to")), {m_sourceButton, 1}, closeButton});
    m_targetRows = createTargetRows();

    m_lossComboBox = withAccessibleName(new QComboBox, tr("Loss"));
    m_lossComboBox->addItems({tr("Mean squared error"), tr("Mean absolute error"), tr("Logistic")});
    connect(m_lossComboBox, &QComboBox::activated, this, [this](int index) {
        FitCommands(m_session).setLoss(Loss(index));
        syncFromSession();
    });
    m_lossRow = wrapLayout(createRow({createPlainLabel(tr("Loss")), {m_lossComboBox, 1}}, noMargins));

    m_conditionLabel = withToolTip(createNoteLabel(), tr("The ratio of the Hessian's largest eigenvalue to "
                                                         "its smallest. Descent is slow when it is large."));
    setLayout(createColumn({heading, m_targetRows, m_lossRow, createStandardizationRow(), m_conditionLabel},
                           {4, 0, 0, 0}));
}

// The built-in data sets come from the gallery's examples.
QMenu *FitPanel::createSourceMenu()
{
    auto *menu = new QMenu(this);
    menu->addAction(tr("A &function"), this, [this] { FitCommands(m_session).useTargetFunction(); });
    menu->addSeparator();
    menu->addActions({m_importer.openAction(), m_importer.pasteAction()});
    menu->addAction(tr("&My own points"), this, [this] {
        FitCommands(m_session).setData(std::make_shared<const DataSet>(DataSet{.x = {-2, 2}, .y = {0, 1}}));
        emit m_session.statusMessageRequested(tr("Click on the data plot to add points."));
    });
    menu->addSeparator();
    for (const Example &example : builtInExamples()) {
        if (const auto &fit = example.scene.fit; fit && fit->data) {
            const QString name =
                tr("%n point(s) from “%1”", nullptr, int(fit->data->x.size())).arg(example.title);
            menu->addAction(name, this,
                            [this, &fit] { FitCommands(m_session).setData(fit->data, fit->loss); });
        }
    }
    return menu;
}

QWidget *FitPanel::createTargetRows()
{
    Document &document = m_session.document();
    m_targetEdit = new FormulaEdit(tr("Target function"));
    connect(m_targetEdit, &FormulaEdit::edited, this, [&document](const QString &text) {
        const auto setTarget = [&](Scene &scene) {
            editTarget(scene, [&](FitOptions &fit) { fit.target = text; });
        };
        document.editText(tr("change target"), setTarget, "target");
    });
    connect(m_targetEdit, &FormulaEdit::editFinished, &document, &Document::endMerge);
    const auto createBoundField = [&](const QString &name, double Interval::*bound) {
        return createSceneField(document, name, tr("change interval"), [bound](Scene &scene, double value) {
            editTarget(scene, [&](FitOptions &fit) { fit.targetInterval.*bound = value; });
        });
    };

    auto *grid = new QGridLayout(new QWidget);
    grid->setContentsMargins({});
    grid->addWidget(createPlainLabel(tr("Target")), 0, 0);
    grid->addWidget(m_targetEdit, 0, 1, 1, 3);
    grid->addWidget(createPlainLabel(tr("From")), 1, 0);
    grid->addWidget(m_lowField = createBoundField(tr("Start of the interval"), &Interval::low), 1, 1);
    grid->addWidget(createPlainLabel(tr("to")), 1, 2);
    grid->addWidget(m_highField = createBoundField(tr("End of the interval"), &Interval::high), 1, 3);
    return grid->parentWidget();
}

QLayout *FitPanel::createStandardizationRow()
{
    m_standardizeCheckBox = withToolTip(new QCheckBox(tr("Standardise x")),
                                        tr("Gives the model (x − mean)/deviation in place of x."));
    connect(m_standardizeCheckBox, &QCheckBox::clicked, this, [this](bool isChecked) {
        FitCommands(m_session).setStandardized(isChecked);
        syncFromSession();
    });
    auto *suggestButton =
        withToolTip(new QToolButton,
                    tr("Estimates the order of magnitude of each parameter, and scales the rates to match."));
    suggestButton->setText(tr("Suggest start"));
    suggestButton->setAutoRaise(true);
    return createRow(
        {{m_standardizeCheckBox, 1}, withClickHandler(suggestButton, this, &FitPanel::suggestStart)});
}

const CompiledScene &FitPanel::compiledScene() const
{
    return m_session.document().compiledScene();
}

void FitPanel::suggestStart()
{
    if (!compiledScene().scene.fit)
        return;
    m_initialGuessJob.start(
        [this, fit = compiledScene().objective](const TaskContext &task, const Job::PostResult &postResult) {
            // A linear model's loss is convex, so the origin is a suitable start.
            const Point start = fit->model()->isLinear
                                    ? Point(fit->dimension())
                                    : estimateInitialParameters(*fit, Point(fit->dimension(), 1), task);
            postResult([this, fit, start] {
                if (fit == compiledScene().objective)
                    FitCommands(m_session).setStart(start);
            });
        });
}

void FitPanel::syncFromSession()
{
    const Document &document = m_session.document();
    const std::optional<FitOptions> &fit = document.scene().fit;
    if (fit && !m_sourceButton)
        createWidgets();
    setHidden(!fit);
    if (!fit)
        return m_conditionFit.reset();
    const int pointCount = fit->data ? int(fit->data->x.size()) : 0;
    m_sourceButton->setText(fit->data ? tr("%1 point(s)", nullptr, pointCount).arg(formatCount(pointCount))
                                      : tr("a function"));
    m_targetRows->setVisible(!fit->data);
    m_lossRow->setVisible(fit->data != nullptr);
    m_targetEdit->setText(fit->target);
    const std::optional<Error> &error = document.error();
    m_targetEdit->setError(error && error->inputId == InputId::Target ? error : std::nullopt);
    m_lowField->setValue(fit->targetInterval.low);
    m_highField->setValue(fit->targetInterval.high);
    m_lossComboBox->setCurrentIndex(int(fit->loss));
    m_standardizeCheckBox->setChecked(fit->standardize);
    updateConditionNumber();
}

void FitPanel::updateConditionNumber()
{
    const Scene &scene = compiledScene().scene;
    const ObjectivePtr fit = compiledScene().objective;
    if (!scene.fit || (fit == m_conditionFit && (fit->leastSquares() || scene.start == m_conditionPoint)))
        return;
    // Keep the stale text only for a small fit, which is recomputed almost immediately.
    constexpr int maxFastSampleCount = 10'000;
    if (fit != m_conditionFit && fit->sampleCount() > maxFastSampleCount &&
        !m_conditionLabel->text().isEmpty())
        m_conditionLabel->setText(tr("Condition number: computing…") + '\n');
    m_conditionFit = fit;
    m_conditionPoint = scene.start;
    if (fit->isReductionPending())
        return m_conditionJob.cancel(); // cheap to compute once the QR reduction has finished
    m_conditionJob.start([this, fit, options = *scene.fit,
                          start = scene.start](const TaskContext &, const Job::PostResult &postResult) {
        postResult([this, text = describeConditioning(*fit, options, start)] {
            m_conditionLabel->setText(text);
            m_conditionLabel->setVisible(!text.isEmpty());
        });
    });
}

} // namespace downhill
