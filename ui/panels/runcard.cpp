#include "ui/panels/runcard.h"

#include "core/base/numberformat.h"
#include "core/diagnostics/outcometext.h"
#include "core/lessons/lesson.h"
#include "core/optimizer/method.h"
#include "ui/jobs/costmodel.h"
#include "ui/model/runcommands.h"
#include "ui/panels/hyperparametersliders.h"
#include "ui/panels/outcomelabel.h"
#include "ui/panels/runoptionspanel.h"
#include "ui/panels/scenevalueeditor.h"
#include "ui/plots/runtitles.h"
#include "ui/widgets/iconbutton.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"
#include "ui/widgets/valueslider.h"

#include <QApplication>
#include <QComboBox>
#include <QListView>
#include <QPushButton>
#include <QTimer>
#include <QUndoStack>

#include <cmath>

namespace downhill {
namespace {

// Shared by all cards, so that slider positions are comparable. A rate at either end extends it by a decade.
Interval computeRateSliderRange(const Scene &scene)
{
    constexpr double maxExponent = 150; // keeps the ratio of the ends finite
    Interval exponents{-3, 1};
    for (const RunOptions &run : scene.runs) {
        exponents.low = std::min(exponents.low, std::ceil(std::log10(run.learningRate)) - 1);
        exponents.high = std::max(exponents.high, std::floor(std::log10(run.learningRate)) + 1);
    }
    return {std::pow(10, std::max(exponents.low, -maxExponent)),
            std::pow(10, std::min(exponents.high, maxExponent))};
}

// Describes the error that makes this run's result stale, if any. Errors in other runs do not count.
QString findBlockingError(const Document &document, int runIndex)
{
    const Scene &edited = document.scene();
    const Scene &lastValid = document.compiledScene().scene;
    if (!document.error())
        return {};
    if (edited.runs[runIndex].customRule != lastValid.runs[runIndex].customRule)
        return RunCard::tr("Its update rule has an error. Edit the rule, or undo.");
    if (edited.runs[runIndex].schedule != lastValid.runs[runIndex].schedule)
        return RunCard::tr("Its schedule has an error. Open its settings, or undo.");
    if (edited.formula != lastValid.formula || edited.fit != lastValid.fit)
        return RunCard::tr("Waiting for a valid formula.");
    return {};
}

} // namespace

RunCard::RunCard(Session &session, int runIndex, bool isCompact, QWidget *parent)
    : Card(parent), m_session(session), m_runIndex(runIndex), m_isCompact(isCompact),
      m_layout(new QVBoxLayout(this)), m_marker(new QLabel), m_methodCombo(new QComboBox),
      m_optionsButton(
          new IconButton(IconButton::IconKind::Settings, tr("Settings of run %1").arg(runIndex + 1))),
      m_removeButton(new IconButton(IconButton::IconKind::Close, tr("Remove run %1").arg(runIndex + 1))),
      m_rateEditor(new SceneValueEditor(
          session.document(), "α", tr("Rate of run %1").arg(runIndex + 1), tr("change rate"),
          [runIndex](Scene &scene, double rate) { scene.runs[runIndex].learningRate = rate; })),
      m_activeOptions(createPlainLabel()), m_suggestionButton(new QPushButton),
      m_suggestionJob(session.jobManager())
{
    using enum OutcomeLabel::HeightPolicy;
    m_outcomeLabel = new OutcomeLabel(session, isCompact ? Fixed : AsNeeded);
    setAccessibleName(tr("Run %1").arg(runIndex + 1));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setFocusProxy(&m_rateEditor->slider());
    scaleWithTheme(session, *m_layout, {12, 6, 8, 8}, 5);
    QWidget *header = createHeader();
    addItems(*m_layout, {header, m_rateEditor, m_suggestionButton, m_activeOptions, m_outcomeLabel});
    if (isCompact) {
        header->hide();
        createCompactLayout();
    }
    m_rateEditor->label().setToolTip(tr("The rate, or step size"));
    m_activeOptions->setWordWrap(true);
    m_suggestionButton->setAccessibleName(tr("Rate offered for run %1").arg(runIndex + 1));
    m_suggestionButton->hide();

    connect(&m_rateEditor->slider(), &ValueSlider::editFinished, this, &RunCard::refreshRate);
    connect(m_suggestionButton, &QPushButton::clicked, this, [this] {
        m_session.edit(tr("change rate"),
                       [this](Scene &scene) { scene.runs[m_runIndex].learningRate = m_suggestedRate; });
    });
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget *, const QWidget *focused) {
        if (isAncestorOf(focused))
            m_session.selectRun(m_runIndex);
    });
    session.subscribe(this, Change::Theme, [this] {
        m_styleIndex = -1;
        refresh();
    });
}

QWidget *RunCard::createHeader()
{
    m_methodCombo->setAccessibleName(tr("Method of run %1").arg(m_runIndex + 1));
    m_methodCombo->setFrame(false);
    // Avoids measuring every item on a style change.
    static_cast<QListView *>(m_methodCombo->view())->setUniformItemSizes(true);
    m_methodCombo->setPlaceholderText(tr("Own rule"));
    m_methodCombo->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_methodCombo->setMaxVisibleItems(int(methods().size()));
    for (const Method &method : methods()) {
        m_methodCombo->addItem(method.name, method.id);
        m_methodCombo->setItemData(m_methodCombo->count() - 1, escapeToolTip(method.summary),
                                   Qt::ToolTipRole);
    }
    m_optionsButton->setCheckable(true);
    connect(m_methodCombo, &QComboBox::activated, this,
            [this] { setMethod(m_methodCombo->currentData().toString()); });
    connect(m_optionsButton, &QToolButton::toggled, this, &RunCard::setOptionsVisible);
    connect(&m_session.document(), &Document::replaced, this, [this] {
        if (m_session.document().undoStack().count() == 0) // collapse when a new document is loaded
            m_optionsButton->setChecked(false);
    });
    // Deferred, because removing the run may delete this card.
    connect(m_removeButton, &QToolButton::clicked, this, [this] {
        QTimer::singleShot(0, &m_session,
                           [&session = m_session, runIndex = m_runIndex] { removeRun(session, runIndex); });
    });

    return wrapLayout(
        createRow({m_marker, {m_methodCombo, 1}, m_optionsButton, m_removeButton}, noMargins, 0));
}

void RunCard::createCompactLayout()
{
    const int runCount = m_session.snapshot()->runCount();
    auto *rateRow = static_cast<QBoxLayout *>(m_rateEditor->layout());
    rateRow->insertWidget(0, m_marker);
    m_hyperparameters = new HyperparameterSliders(m_session, m_runIndex, 3, this);
    if (runCount == 1) {
        m_hyperparameters->widget()->setContentsMargins(12, 0, 0, 0);
        rateRow->addWidget(m_hyperparameters, 2);
    } else {
        m_layout->insertWidget(m_layout->indexOf(m_rateEditor) + 1, m_hyperparameters);
    }
    m_layout->addStretch();
    m_outcomeLabel->setHidden(runCount > maxOutcomesOnCards);
}

void RunCard::refresh()
{
    refreshHeader();
    refreshRate();
    const RunOptions &options = m_session.scene().runs[m_runIndex];
    const QStringList activeOptions = describeActiveOptions(options);
    m_activeOptions->setText(activeOptions.join(" · "));
    m_activeOptions->setVisible(!activeOptions.isEmpty());
    if (m_optionsPanel)
        m_optionsPanel->refresh();
    // In presentation mode, the hyperparameter sliders appear only on a challenge page.
    const Document &document = m_session.document();
    if (m_hyperparameters && document.lesson() && document.lesson()->pages[document.pageIndex()].challenge)
        m_hyperparameters->refresh();
    else if (m_hyperparameters)
        m_hyperparameters->setEntries({});
}

void RunCard::refreshHeader()
{
    const Theme &theme = m_session.theme();
    const RunOptions &options = m_session.scene().runs[m_runIndex];
    if (std::exchange(m_styleIndex, options.styleIndex) != options.styleIndex) {
        m_marker->setPixmap(
            theme.markerIcon(m_styleIndex).pixmap(QSize(1, 1) * theme.px(19), devicePixelRatio()));
        m_rateEditor->slider().setColor(theme.runColor(m_styleIndex));
        m_rateEditor->label().setFont(theme.mathFont(20, true));
        m_activeOptions->setFont(theme.font(13));
    }
    const bool hasMultipleRuns = m_session.snapshot()->runCount() > 1;
    const bool isHighlighted = hasMultipleRuns && !m_isCompact && m_session.selectedRunIndex() == m_runIndex;
    setHighlight(isHighlighted ? theme.runColor(m_styleIndex) : QColor());
    m_methodCombo->setCurrentIndex(options.customRule.isEmpty() ? m_methodCombo->findData(options.method)
                                                                : -1);
    m_removeButton->setEnabled(hasMultipleRuns);
}

void RunCard::refreshRate()
{
    const double rate = m_session.scene().runs[m_runIndex].learningRate;
    if (!m_rateEditor->slider().isSliderDown())
        m_rateEditor->slider().setScale(computeRateSliderRange(m_session.scene()), true);
    m_rateEditor->setValue(rate);
    if (m_suggestionOptimizer != m_session.snapshot()->compiledScene.optimizers[m_runIndex] ||
        rate == m_suggestedRate || rate != m_rateAtSuggestion)
        m_suggestionOptimizer.reset();
    m_suggestionButton->setVisible(m_suggestionOptimizer != nullptr);
}

void RunCard::updateOutcome(const std::function<QString()> &getNote)
{
    const Theme &theme = m_session.theme();
    const Run &run = *m_session.snapshot()->runs[m_runIndex];
    if (const QString errorText = findBlockingError(m_session.document(), m_runIndex); !errorText.isEmpty())
        m_outcomeLabel->setOutcome(tr("Out of date"), errorText, theme.muted);
    else if (m_session.isOutcomeHidden(m_runIndex) && m_session.snapshot()->isComplete[m_runIndex])
        m_outcomeLabel->setOutcome(tr("How will it end?"), tr("Play to find out."), theme.muted);
    else
        m_outcomeLabel->setOutcome(formatHeadline(run), (formatExplanation(run) + ' ' + getNote()).trimmed(),
                                   theme.runTextColor(m_styleIndex));
}

void RunCard::mousePressEvent(QMouseEvent *)
{
    m_session.selectRun(m_runIndex);
}

void RunCard::setMethod(const QString &id)
{
    const RunOptions &options = m_session.document().scene().runs[m_runIndex];
    if (options.method == id && options.customRule.isEmpty())
        return;
    const auto result = m_session.document().edit(tr("change method"), [&](Scene &scene) {
        scene.runs[m_runIndex].method = id;
        scene.runs[m_runIndex].customRule.clear();
        scene.runs[m_runIndex].hyperparameters.clear();
    });
    m_session.selectRun(m_runIndex);
    if (result)
        return suggestRate();
    refreshHeader();
    m_session.reportError(result);
}

void RunCard::suggestRate()
{
    const OptimizerPtr optimizer = m_session.snapshot()->compiledScene.optimizers[m_runIndex];
    m_rateAtSuggestion = m_session.scene().runs[m_runIndex].learningRate;
    StoppingCriteria criteria = m_session.scene().criteria;
    criteria.maxSteps =
        int(std::min<double>(criteria.maxSteps, 3 + maxTrialRunCost / optimizer->estimateStepCost()));
    m_suggestionJob.start([this, optimizer, criteria, start = m_session.scene().effectiveStart(m_runIndex)](
                              const TaskContext &, const Job::PostResult &postResult) {
        postResult([this, optimizer, rate = optimizer->suggestRate(start, criteria)] {
            m_suggestedRate = rate;
            m_suggestionOptimizer = optimizer;
            m_suggestionButton->setText(tr("Use α = %1 for this method").arg(formatNumber(rate)));
            refreshRate();
        });
    });
}

void RunCard::setOptionsVisible(bool visible)
{
    if (!m_optionsPanel)
        m_layout->addWidget(m_optionsPanel = new RunOptionsPanel(m_session, m_runIndex));
    m_optionsPanel->setVisible(visible);
    if (visible)
        m_session.selectRun(m_runIndex);
}

} // namespace downhill
