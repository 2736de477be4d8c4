#include "ui/panels/sidebar.h"

#include "core/base/limits.h"
#include "ui/model/runcommands.h"
#include "ui/panels/runlist.h"
#include "ui/panels/scenevalueeditor.h"
#include "ui/panels/startpointeditor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QPushButton>
#include <QTimer>
#include <QToolButton>

namespace downhill {

constexpr QMargins sectionHeadingMargins(4, 2, 0, 0);

Sidebar::Sidebar(Session &session, QWidget *parent)
    : QScrollArea(parent), m_session(session), m_layout(new QVBoxLayout)
{
    setUpVerticalScrolling(*this);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // blank if unused; keeps text from rewrapping
    bindToTheme(session, *this, [this](const Theme &theme) { setFixedWidth(theme.px(baseWidth)); });

    QWidget *content = wrapLayout(m_layout);
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    scaleWithTheme(session, *m_layout, {12, 8, 2, 12}, 8);
    addStartSection();
    addRunSection();
    addStoppingCriteriaSection();
    m_layout->addStretch();
    setWidget(content);
}

void Sidebar::addStartSection()
{
    auto *randomButton = withClickHandler(new QToolButton, this, [this] { randomizeStart(m_session); });
    randomButton->setText(tr("Random"));
    randomButton->setAccessibleName(tr("Random start"));
    randomButton->setAutoRaise(true);
    m_layout->addLayout(
        createRow({{createHeadingLabel(tr("Start")), 1}, randomButton}, sectionHeadingMargins));

    auto *fields = new StartPointEditor(m_session, std::nullopt);
    fields->setContentsMargins(4, 0, 0, 4);
    m_session.subscribe(fields, Change::Scene, [fields] { fields->refresh(); });
    m_layout->addWidget(fields);
}

void Sidebar::addRunSection()
{
    auto *runList = new RunList(m_session, RunList::Mode::Column);
    m_session.subscribe(this, Change::Selection, [this, runList] {
        // Deferred until a new card is laid out. Does not scroll a card that is hovered or focused.
        QTimer::singleShot(50, this, [this, runList] {
            QWidget *card = runList->card(m_session.selectedRunIndex());
            if (!card->underMouse() && !card->isAncestorOf(window()->focusWidget()))
                ensureWidgetVisible(card, 0, 8);
        });
    });

    auto *addButton = withAccessibleName(new QPushButton(tr("+  Add run")), tr("Add run"));
    addItems(*m_layout, {createRow({{createHeadingLabel(tr("Runs")), 1}}, sectionHeadingMargins), runList,
                         withClickHandler(addButton, this, [this] { addRun(m_session); })});
}

void Sidebar::addStoppingCriteriaSection()
{
    Document &document = m_session.document();
    NumberField *stepLimitField =
        createSceneField(document, tr("Step limit"), tr("change step limit"),
                         [](Scene &scene, double value) { scene.criteria.maxSteps = int(value); });
    stepLimitField->requireInteger(limit::maxStepCount);
    stepLimitField->setToolTip(tr("The most steps that a run may take"));
    NumberField *toleranceField =
        createSceneField(document, tr("Tolerance"), tr("change tolerance"),
                         [](Scene &scene, double value) { scene.criteria.tolerance = value; });
    withToolTip(toleranceField, tr("A run has settled when its gradient and its next step are both "
                                   "smaller than this. With 0 it takes every step."));
    QLabel *stepsLabel = createMutedLabel(tr("Steps"));
    QLabel *toleranceLabel = createMutedLabel(tr("Tolerance"));
    m_layout->addLayout(
        createRow({stepsLabel, {stepLimitField, 4}, toleranceLabel, {toleranceField, 3}}, {4, 4, 0, 0}, 6));

    bindToSession(m_session, *this, Change::Scene, [this, stepLimitField, toleranceField] {
        stepLimitField->setValue(m_session.scene().criteria.maxSteps);
        toleranceField->setValue(m_session.scene().criteria.tolerance);
    });
}

} // namespace downhill
