#include "ui/plots/plottoolbar.h"

#include "ui/plots/multistart/multistartmenu.h"
#include "ui/plots/viewcommands.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/segmentedcontrol.h"

#include <QComboBox>
#include <QMenu>
#include <QToolButton>

namespace downhill {

PlotToolBar::PlotToolBar(Session &session, QWidget *parent)
    : QWidget(parent), m_session(session),
      m_layoutControl(new SegmentedControl(tr("Layout"), {tr("Side by side"), tr("Overlay")})),
      m_plotKindControl(new SegmentedControl(tr("View"), {tr("Contours"), tr("Surface"), tr("Basins")})),
      m_overlayMenu(new QMenu(tr("Show"), this))
{
    populateOverlayMenu();
    const auto createButton = [](const QString &text, QMenu *menu, const QString &toolTip = {}) {
        auto *button = withAccessibleName(new QToolButton, text);
        button->setText(text);
        button->setToolTip(toolTip);
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::TabFocus);
        button->setMenu(menu);
        if (menu)
            button->setPopupMode(QToolButton::InstantPopup);
        return button;
    };
    auto *overlayButton = withAccessibleName(createButton(tr("Show"), m_overlayMenu), tr("Overlays to show"));
    auto *multiStartButton =
        createButton(tr("Swarm"), new MultiStartMenu(session, this), tr("Release many starts at once"));
    m_overlayMenu->addMenu(multiStartButton->menu());
    auto *fitViewButton =
        createButton(tr("Fit view"), nullptr, tr("Bring the start and the paths into view (0)"));
    setLayout(createRow({m_layoutControl, createSlicePicker(), Stretch(), overlayButton, multiStartButton,
                         fitViewButton, m_plotKindControl},
                        noMargins));
    m_optionalWidgets << multiStartButton << fitViewButton;
    for (QWidget *widget : std::as_const(m_optionalWidgets))
        widget->setMinimumWidth(1);

    connect(fitViewButton, &QToolButton::clicked, this, [this] { fitView(m_session); });
    connect(m_layoutControl, &SegmentedControl::segmentClicked, this, [this](int index) {
        editView(m_session, tr("change layout"), [&](ViewOptions &view) { view.layout = PlotLayout(index); });
    });
    connect(m_plotKindControl, &SegmentedControl::segmentClicked, this, [this](int index) {
        editView(m_session, tr("change view"), [&](ViewOptions &view) { view.plotKind = PlotKind(index); });
    });
    session.subscribe(this, Change::View | Change::Objective, [this] { syncFromSession(); });
    syncFromSession();
}

// Hides the optional widgets in a narrow toolbar. Their commands remain in the menus.
void PlotToolBar::updateOptionalWidgets()
{
    const int fullWidth = m_slicePicker->isHidden() ? 660 : 880;
    for (QWidget *widget : std::as_const(m_optionalWidgets))
        widget->setHidden(width() < m_session.theme().px(fullWidth));
}

void PlotToolBar::populateOverlayMenu()
{
    const std::vector<std::pair<Overlay, QString>> overlays{
        {Overlay::StationaryPoints, tr("Minima, maxima and saddles")},
        {Overlay::GradientField, tr("Gradient field")},
        {Overlay::Derivative, tr("Graph of the slope")},
        {Overlay::Convexity, tr("Where it is convex")},
        {Overlay::Chord, tr("Chord")},
        {Overlay::Kinks, tr("Kinks")},
        {Overlay::StepArrows, tr("Inside a step")},
    };
    for (const auto &[overlay, name] : overlays) {
        m_overlayActions[overlay] =
            m_overlayMenu->addAction(name, this, [this, kind = overlay](bool checked) {
                setOverlayVisible(m_session, kind, checked);
            });
        m_overlayActions[overlay]->setCheckable(true);
    }
    m_overlayMenu->addSeparator();
    m_equalAxesAction = m_overlayMenu->addAction(tr("Equal axes"), this, [this](bool checked) {
        editView(m_session, tr("change axes"), [checked](ViewOptions &view) { view.equalAxes = checked; });
    });
    m_equalAxesAction->setCheckable(true);
}

QWidget *PlotToolBar::createSlicePicker()
{
    m_horizontalCombo = withAccessibleName(new QComboBox, tr("Variable across"));
    m_verticalCombo = withAccessibleName(new QComboBox, tr("Variable up"));
    QWidget *label = m_optionalWidgets.emplace_back(createMutedLabel(tr("Slice")));
    m_slicePicker = wrapLayout(createRow({label, m_horizontalCombo, m_verticalCombo}, noMargins));
    for (QComboBox *comboBox : {m_horizontalCombo, m_verticalCombo}) {
        comboBox->setToolTip(comboBox->accessibleName());
        comboBox->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        comboBox->setMinimumWidth(56);
    }
    connect(m_horizontalCombo, &QComboBox::activated, this,
            [this](int index) { setSliceAxis(&ViewOptions::horizontal, &ViewOptions::vertical, index); });
    connect(m_verticalCombo, &QComboBox::activated, this,
            [this](int index) { setSliceAxis(&ViewOptions::vertical, &ViewOptions::horizontal, index); });
    return m_slicePicker;
}

void PlotToolBar::setSliceAxis(int ViewOptions::*axis, int ViewOptions::*otherAxis, int variableIndex)
{
    if (m_session.scene().view.*axis == variableIndex)
        return;
    editView(m_session, tr("change slice"), [&](ViewOptions &view) {
        if (view.*otherAxis == variableIndex)
            view.*otherAxis = view.*axis;
        view.*axis = variableIndex;
        view.x = view.y = std::nullopt;
        view.chord.reset();
    });
}

void PlotToolBar::syncFromSession()
{
    const ViewOptions &view = m_session.scene().view;
    const QStringList &variables = m_session.snapshot()->compiledScene.objective->variables();
    const bool isPlane = variables.size() > 1;
    m_layoutControl->setCurrentIndex(int(view.layout));
    m_plotKindControl->setCurrentIndex(int(view.plotKind));
    m_plotKindControl->segment(int(PlotKind::Contours))->setText(isPlane ? tr("Contours") : tr("Curve"));
    m_plotKindControl->segment(int(PlotKind::Surface))->setVisible(isPlane);
    m_plotKindControl->setEnabled(!m_session.isQuizActive());

    for (const auto &[overlay, action] : m_overlayActions) {
        action->setChecked(view.overlays.contains(overlay));
        action->setEnabled(view.plotKind != PlotKind::Surface);
    }
    m_overlayActions[Overlay::Derivative]->setVisible(!isPlane);
    m_equalAxesAction->setVisible(isPlane);
    m_equalAxesAction->setChecked(view.equalAxes);

    m_slicePicker->setVisible(variables.size() > 2);
    if (std::exchange(m_variables, variables) != variables) {
        for (QComboBox *comboBox : {m_horizontalCombo, m_verticalCombo}) {
            comboBox->clear();
            comboBox->addItems(variables);
        }
    }
    m_horizontalCombo->setCurrentIndex(view.horizontal);
    m_verticalCombo->setCurrentIndex(view.vertical);
    updateOptionalWidgets();
}

} // namespace downhill
