#include "ui/shell/workspace.h"

#include "ui/fit/fitpanel.h"
#include "ui/fit/fitview.h"
#include "ui/lessons/lessoncontainer.h"
#include "ui/model/session.h"
#include "ui/panels/detailtabs.h"
#include "ui/panels/playbackbar.h"
#include "ui/panels/runlist.h"
#include "ui/panels/sidebar.h"
#include "ui/panels/steppanel.h"
#include "ui/panels/tablepanel.h"
#include "ui/plots/charts/losschart.h"
#include "ui/plots/charts/sweeppanel.h"
#include "ui/plots/plotgrid.h"
#include "ui/widgets/iconbutton.h"
#include "ui/widgets/layouts.h"

#include <QSplitter>

namespace downhill {
namespace {

constexpr int paneSpacing = 8;
constexpr int outerMargin = 12;

QSplitter *createSplitter(Qt::Orientation orientation, QWidget *first, QWidget *second)
{
    auto *splitter = new QSplitter(orientation);
    splitter->setHandleWidth(paneSpacing);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

} // namespace

Workspace::Workspace(Session &session, const DataImporter &importer) : m_session(session)
{
    // Subscribe before the child widgets, so that those hidden in presentation mode skip its layout pass.
    session.subscribe(this, Change::Theme | Change::Lesson, [this] { updateLayout(); });
    QWidget *plotColumn = createPlotColumn();
    QSplitter *plots = createSplitter(Qt::Vertical, plotColumn, createDetails());
    plots->setContentsMargins(0, paneSpacing, outerMargin, outerMargin);
    plots->setStretchFactor(0, 3);
    plots->setStretchFactor(1, 1);
    plots->setSizes({500, 220});

    auto *sidebar = new Sidebar(session);
    sidebar->prependPanel(new FitPanel(session, importer));
    m_sideColumn = new SideColumn(sidebar);
    m_lessonContainer = new LessonContainer(session, plots);
    setLayout(createRow({m_sideColumn, {m_lessonContainer, 1}}, noMargins, 2));
    connect(m_lessonContainer, &LessonContainer::compactChanged, this, &Workspace::onCompactChanged);
    updateLayout();
}

QWidget *Workspace::createPlotColumn()
{
    auto *playbackBar = new PlaybackBar(m_session);
    playbackBar->addControl(m_sidePanelButton = new IconButton(IconButton::IconKind::Settings, {}));
    playbackBar->addControl(m_detailsButton = new IconButton(IconButton::IconKind::Down, {}));
    connect(m_sidePanelButton, &QToolButton::clicked, this,
            [this] { setSidePanelVisible(!isSidePanelVisible()); });
    connect(m_detailsButton, &QToolButton::clicked, this,
            [this] { setDetailsVisible(!areDetailsVisible()); });

    m_plotGrid = new PlotGrid(m_session);
    m_plotGrid->addSideWidget(new FitView(m_session));
    return wrapLayout(m_plotColumn = createColumn({{m_plotGrid, 1}, playbackBar}, noMargins, paneSpacing));
}

QWidget *Workspace::createDetails()
{
    m_tabs = new DetailTabs(m_session);
    m_tabs->addTab(tr("This step"), [this] { return new StepPanel(m_session); });
    m_tabs->addTab(tr("Table"), [this] { return new TablePanel(m_session); });
    m_tabs->addTab(tr("Step sizes"), [this] { return new SweepPanel(m_session); });

    QSplitter *details = createSplitter(Qt::Horizontal, Card::wrapWidget(new LossChart(m_session)), m_tabs);
    details->setSizes({900, 1100});
    return m_details = details;
}

void Workspace::focusPlotGrid()
{
    m_plotGrid->setFocus(Qt::ShortcutFocusReason);
}

void Workspace::setSidePanelVisible(bool visible)
{
    currentVisibility().sidePanel = visible;
    updateLayout();
}

void Workspace::setDetailsVisible(bool visible)
{
    currentVisibility().details = visible;
    updateLayout();
}

void Workspace::setEditor(QWidget *editor)
{
    m_sideColumn->setEditor(editor);
    if (editor)
        setSidePanelVisible(true);
}

Workspace::PaneVisibility &Workspace::currentVisibility()
{
    return m_session.isPresenting() ? m_presentationVisibility : m_normalVisibility;
}

void Workspace::onCompactChanged(bool isCompact)
{
    if (std::exchange(m_isAutoCollapsed, isCompact && m_normalVisibility.details) || isCompact)
        setDetailsVisible(!isCompact);
}

void Workspace::updateLayout()
{
    using IconKind = IconButton::IconKind;
    const auto [sidePanel, details] = currentVisibility();
    const bool isPresenting = m_session.isPresenting();
    const bool hasRunStrip = isPresenting && !sidePanel;

    // Qt would move the focus from a hidden pane to the formula field, which would receive the next key.
    const auto losesFocus = [focused = window()->focusWidget()](const QWidget *pane, bool staysVisible) {
        return pane && !staysVisible && pane->isAncestorOf(focused);
    };
    if (losesFocus(m_sideColumn, sidePanel) || losesFocus(m_details, details) ||
        losesFocus(m_runStrip, hasRunStrip))
        m_plotGrid->setFocus();

    if (!hasRunStrip)
        delete std::exchange(m_runStrip, nullptr);
    else if (!m_runStrip)
        m_plotColumn->insertWidget(1, m_runStrip = new RunList(m_session, RunList::Mode::Strip));
    m_sideColumn->setVisible(sidePanel);
    m_details->setVisible(details);
    layout()->setContentsMargins(sidePanel ? 0 : outerMargin, 0, 0, 0);

    // A lesson page defines its own view, so in presentation mode the plot takes the toolbar's space.
    m_plotGrid->setToolBarVisible(!hasRunStrip || !m_session.document().lesson());
    m_sidePanelButton->setVisible(isPresenting || !sidePanel);
    m_sidePanelButton->setIconKind(IconKind::Settings,
                                   sidePanel ? tr("Hide the side panel") : tr("Show the side panel"));
    m_detailsButton->setIconKind(details ? IconKind::Down : IconKind::Up,
                                 details ? tr("Hide the details") : tr("Show the details"));
}

} // namespace downhill
