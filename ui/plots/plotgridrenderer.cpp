#include "ui/plots/plotgridrenderer.h"

#include "ui/plots/primitives.h"
#include "ui/plots/runtitles.h"

#include <numeric>
#include <ranges>

namespace downhill {
namespace {

// Small cards use a smaller scale, so that markers do not cover the plot.
double computeCardScale(QSizeF cardSize, const Theme &theme)
{
    const double fullScaleSize = theme.scaled(220);
    return theme.scale * std::clamp(std::min(cardSize.width(), cardSize.height()) / fullScaleSize, 0.72, 1.0);
}

} // namespace

PlotGridRenderer::PlotGridRenderer(LayerContext layerContext)
    : m_layerContext(std::move(layerContext)), m_layers(createLayers(m_layerContext))
{
}

PlotGridRenderer::PlotGridRenderer(const ViewState &state, const TaskContext &exportTask)
    : PlotGridRenderer(LayerContext{state, {.exportTask = exportTask}})
{
}

std::vector<QRect> PlotGridRenderer::computeLayout(QSize size) const
{
    const Theme &theme = m_layerContext.state.theme();
    const int cardCount = plotCount();
    const int gap = theme.px(8);
    const auto computeCardSize = [&](int columnCount) {
        const int rowCount = (cardCount + columnCount - 1) / columnCount;
        return QSize((size.width() + gap) / columnCount - gap, (size.height() + gap) / rowCount - gap);
    };
    // The score is the height of the largest rectangle of `aspectRatio` in the plot; width breaks ties.
    const double aspectRatio = m_layerContext.state.scene().start.size() == 1 ? 1.4 : 1;
    const auto scoreLayout = [&](int columnCount) {
        const QSizeF cardSize = computeCardSize(columnCount);
        const QSizeF plotSize = cardSize - QSizeF(44, 62) * computeCardScale(cardSize, theme);
        const double singleRowBonus = columnCount == cardCount ? 1.25 : 1;
        return std::min(plotSize.width() / aspectRatio, plotSize.height()) * singleRowBonus +
               0.01 * plotSize.width();
    };
    const int columnCount = std::ranges::max(std::views::iota(1, cardCount + 1), {}, scoreLayout);

    const QSize cardSize = computeCardSize(columnCount).expandedTo({1, 1});
    const double pitch = columnCount > 1 ? double(size.width() - cardSize.width()) / (columnCount - 1) : 0;
    std::vector<QRect> cardRects;
    cardRects.reserve(cardCount);
    for (int i = 0; i < cardCount; ++i)
        cardRects.emplace_back(
            QPoint(qRound(i % columnCount * pitch), i / columnCount * (cardSize.height() + gap)), cardSize);
    return cardRects;
}

PaintContext PlotGridRenderer::createContext(int plotIndex, QSizeF size, double playhead)
{
    const ViewState &state = m_layerContext.state;
    const RunSnapshot &snapshot = *state.snapshot();
    const double scale = computeCardScale(size, state.theme());
    if (m_theme.kind != state.theme().kind || m_theme.scale != scale)
        m_theme = Theme(state.theme().kind, scale);
    const Theme &theme = m_theme;
    PaintContext context{state, snapshot, theme, snapshot.compiledScene.slice(),
                         m_viewportCache.getViewport(snapshot.compiledScene)};
    context.plotIndex = plotIndex;
    context.playhead = playhead;
    const bool isOverlayLayout = snapshot.scene().view.layout == PlotLayout::Overlay;
    context.runIndices.resize(isOverlayLayout ? snapshot.runCount() : 1);
    std::iota(context.runIndices.begin(), context.runIndices.end(),
              isOverlayLayout ? 0 : std::min(plotIndex, snapshot.runCount() - 1));
    context.primaryRunIndex = isOverlayLayout ? state.selectedRunIndex() : context.runIndices.front();

    const double titleHeight = TitleRow(snapshot, context.runIndices, size.width(), theme).height();
    context.bodyRect = QRectF(QPointF(0, titleHeight), QPointF(size.width(), size.height()));
    const bool isNarrow = size.width() < theme.scaled(narrowCardWidth);
    QRectF bounds =
        context.bodyRect.adjusted(theme.px(1), 0, -theme.px(isNarrow ? 7 : 12), -theme.px(isNarrow ? 1 : 4));
    for (const Layer *layer : visibleLayers())
        bounds -= layer->margins(context);
    const bool equalAxes = context.slice.isPlane() && snapshot.scene().view.equalAxes;
    if (const std::tuple key{bounds, context.viewport, equalAxes, theme.scale}; key != m_axesKey) {
        m_axesKey = key;
        m_axes = layOutAxes(bounds, context.viewport, equalAxes, theme);
    }
    context.axes = m_axes;
    return context;
}

std::vector<Layer *> PlotGridRenderer::visibleLayers() const
{
    std::vector<Layer *> layers;
    for (const auto &layer : m_layers) {
        if (layer->isVisible(m_layerContext.state.scene()))
            layers.push_back(layer.get());
    }
    return layers;
}

void PlotGridRenderer::paintStatic(QPainter &painter, const PaintContext &context)
{
    paintCard(painter, QRectF(QPointF(), context.bodyRect.bottomRight()), context.theme);
    for (Layer *layer : visibleLayers())
        layer->paintStatic(painter, context);
    context.labels.prioritizeExistingLabels();
    m_staticLabels[context.plotIndex] = context.labels;
}

void PlotGridRenderer::paintDynamic(QPainter &painter, const PaintContext &context)
{
    TitleRow(context.snapshot, context.runIndices, context.bodyRect.width(), context.theme)
        .paint(painter, m_layerContext.isPredicting ? -1 : context.playhead);
    context.labels = m_staticLabels[context.plotIndex];
    for (Layer *layer : visibleLayers())
        layer->paintDynamic(painter, context);
    context.labels.paint(painter, context.area(), context.theme);
    if (m_layerContext.state.isOutOfDate())
        paintOutOfDate(painter, context.area(), context.theme);
}

void PlotGridRenderer::paint(QPainter &painter, const QRectF &bounds, double playhead)
{
    for (const auto &[plotIndex, cardRect] : std::views::enumerate(computeLayout(bounds.size().toSize()))) {
        const PaintContext context = createContext(int(plotIndex), cardRect.size(), playhead);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(bounds.topLeft() + cardRect.topLeft());
        paintStatic(painter, context);
        paintDynamic(painter, context);
        painter.restore();
    }
}

} // namespace downhill
