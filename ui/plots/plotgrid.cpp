#include "ui/plots/plotgrid.h"

#include "ui/plots/objectiveplot.h"
#include "ui/plots/plottoolbar.h"
#include "ui/plots/runtitles.h"
#include "ui/widgets/layouts.h"

#include <QSplitter>

#include <ranges>

namespace downhill {
namespace {

// A changed rate can rewrap the legend of overlaid runs, which moves the plot area.
bool hasLegendHeightChanged(const PaintContext &context, const RunSnapshot &previous)
{
    return TitleRow(previous, context.runIndices, context.bodyRect.width(), context.theme).height() !=
           context.bodyRect.top();
}

} // namespace

PlotGrid::PlotGrid(Session &session, QWidget *parent)
    : QWidget(parent), m_session(session),
      m_renderer(std::make_unique<PlotGridRenderer>(LayerContext{
          session, {&session.jobManager(), [this] { redraw(true); }}, [this] { redraw(false); }, &session})),
      m_toolBar(new PlotToolBar(session)), m_container(new QWidget)
{
    constexpr int spacing = 8;
    auto *splitter = new QSplitter;
    splitter->setHandleWidth(spacing);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_container);
    setLayout(createColumn({m_toolBar, {splitter, 1}}, noMargins, spacing));
    m_container->setMinimumSize(240, 120);
    m_container->installEventFilter(this);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);

    m_renderer->layerContext().onPredicted = [this](const Point &point) {
        setPrediction(point);
        emit predicted(point);
    };
    session.subscribe(this, ~Changes(Change::PlaybackState),
                      [this](Changes changes) { onSessionChanged(changes); });
    onSessionChanged(Change::RunList);
}

PlotGrid::~PlotGrid()
{
    delete m_container; // destroy the plots before their renderer
}

QMenu *PlotGrid::overlayMenu() const
{
    return m_toolBar->overlayMenu();
}

void PlotGrid::setToolBarVisible(bool visible)
{
    m_toolBar->setVisible(visible);
}

void PlotGrid::addSideWidget(QWidget *widget)
{
    auto *splitter = static_cast<QSplitter *>(m_container->parentWidget());
    splitter->insertWidget(0, widget);
    splitter->setSizes({1000, 1000});
}

void PlotGrid::setPredicting(bool predicting)
{
    m_renderer->layerContext().isPredicting = predicting;
    onSessionChanged(Change::View);
}

void PlotGrid::setPrediction(const std::optional<Point> &point)
{
    m_renderer->layerContext().prediction = point;
    redraw(false);
}

const std::optional<Point> &PlotGrid::prediction() const
{
    return m_renderer->layerContext().prediction;
}

bool PlotGrid::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() == QEvent::Resize)
        layOutPlots();
    return QWidget::eventFilter(watched, event);
}

void PlotGrid::onSessionChanged(Changes changes)
{
    if (changes & (Change::View | Change::RunList)) {
        for (const auto &handler : m_renderer->layerContext().viewChangeHandlers)
            handler();
    }
    const bool needsLayout = changes & (Change::Objective | Change::View | Change::RunList | Change::Theme);
    if (needsLayout)
        layOutPlots();
    const RunSnapshotPtr previous = std::exchange(m_snapshot, m_session.snapshot());
    const bool isOverlayLayout = m_session.scene().view.layout == PlotLayout::Overlay;
    const bool dependsOnRuns = std::ranges::any_of(m_renderer->visibleLayers(), &Layer::staticDependsOnRuns);
    redraw(needsLayout ||
           (isOverlayLayout && changes & (Change::Runs | Change::Selection) &&
            (dependsOnRuns || hasLegendHeightChanged(m_plots.front()->createContext(), *previous))));
    for (size_t i = 0; !needsLayout && !isOverlayLayout && dependsOnRuns && i < m_plots.size(); ++i) {
        if (previous->runs[i] != m_snapshot->runs[i])
            m_plots[i]->redraw();
    }

    const int step = m_session.playback().step();
    if (std::exchange(m_describedStep, step) != step || changes != Change::Playhead) {
        for (ObjectivePlot *plot : m_plots)
            plot->updateAccessibleDescription();
    }
}

void PlotGrid::layOutPlots()
{
    const std::vector<QRect> cardRects = m_renderer->computeLayout(m_container->size());
    while (m_plots.size() > cardRects.size()) {
        // Otherwise Qt would move the focus to a run card, selecting that run in the middle of this change.
        if (m_plots.back() == window()->focusWidget())
            m_plots.front()->setFocus();
        // A plot removed during a drag never receives the release.
        m_renderer->layerContext().isPanning = false;
        m_plots.back()->hide();
        m_plots.back()->deleteLater(); // one of its event handlers may be on the stack
        m_plots.pop_back();
    }
    while (m_plots.size() < cardRects.size()) {
        auto *plot = new ObjectivePlot(*m_renderer, int(m_plots.size()), m_container);
        if (!m_plots.empty())
            setTabOrder(m_plots.back(), plot);
        m_plots.push_back(plot);
        plot->show();
    }
    for (const auto &[plot, cardRect] : std::views::zip(m_plots, cardRects))
        plot->setGeometry(cardRect);
    setFocusProxy(m_plots.front());
}

void PlotGrid::redraw(bool includeStatic)
{
    for (ObjectivePlot *plot : m_plots) {
        if (includeStatic)
            plot->redraw();
        else
            plot->redrawDynamic();
    }
}

} // namespace downhill
