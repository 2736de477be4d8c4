// The filled bands and contour lines of f(x, y), rendered once and shared by all plots.
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/sampling/contourlevels.h"
#include "ui/plots/contourpainting.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"
#include "ui/plots/levellabels.h"

namespace downhill {
namespace {

struct ContourKey
{
    ViewportKey viewport;
    std::vector<double> levels; // empty for automatic levels
    bool operator==(const ContourKey &) const = default;
};

Contours computeContours(const Objective &objective, const ContourKey &key, double budget,
                         const TaskContext &task)
{
    const auto &[slice, transform] = key.viewport;
    const QSizeF size = transform.area.size();
    const QSize gridSize = computeGridSize(size, budget);
    ValueGrid grid =
        sampleGrid(objective, slice, transform.region, gridSize.width(), gridSize.height(), task);
    if (task.isCanceled())
        return {};
    const int levelCount = int(std::clamp(std::sqrt(size.width() * size.height()) / 20, 8.0, 20.0));
    std::vector<double> levels = key.levels.empty() ? selectContourLevels(grid, levelCount) : key.levels;
    return traceContours(objective, slice, std::move(grid), std::move(levels));
}

class ContourLayer : public Layer
{
public:
    using Layer::Layer;

    bool isVisible(const Scene &scene) const override
    {
        return scene.start.size() > 1 && scene.view.plotKind == PlotKind::Contours;
    }

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        const PlotTransform &transform = context.transform();
        // Keep the levels fixed while panning, or the lines would shift in every frame.
        ContourKey key{{context.slice, transform}};
        if (layerContext().isPanning && m_renderedContours)
            key.levels = m_renderedContours->levels;
        const QSize gridSize = computeGridSize(transform.area.size());
        const auto contours = m_contours.get(context.objective(), key, gridSize.width() * gridSize.height());
        if (!contours)
            return paintPlaceholder(painter, context, m_contours.placeholderText());

        const double pixelRatio = getImagePixelRatio(painter);
        const std::tuple renderKey(pixelRatio, context.theme.kind, context.theme.scale);
        if (contours != m_renderedContours || renderKey != m_renderKey) {
            m_renderedContours = contours;
            m_renderKey = renderKey;
            m_image = {};
            m_levelLabels = layerContext().isPanning ? std::vector<LevelLabel>()
                                                     : placeLevelLabels(transform, *contours, context.theme);
        }
        if (!isRaster(painter)) {
            paintContours(painter, transform, *contours, context.theme);
        } else {
            if (m_image.isNull())
                m_image = renderContourImage(transform, pixelRatio, *contours, context.theme);
            painter.drawImage(transform.area, m_image);
        }
        context.labels.addLevelLabels(m_levelLabels);
        if (contours->resolution != Contours::Resolution::Resolved)
            addUndersamplingNote(context);
        else if (contours->levels.empty())
            paintPlaceholder(painter, context,
                             describeEmptyPlot(contours->grid.values, context.functionName()));
    }

private:
    static QString describeEmptyPlot(const std::vector<double> &values, const QString &name)
    {
        constexpr double maxMagnitude = 1e300;      // near overflow
        constexpr double roundingTolerance = 1e-13; // relative
        if (std::ranges::any_of(values, [](double value) { return std::abs(value) > maxMagnitude; }))
            return Tr::tr("%1 is too large to work out here").arg(name);
        const auto firstDefined =
            std::ranges::find_if(values, [](double value) { return !std::isnan(value); });
        if (firstDefined == values.end())
            return Tr::tr("%1 is undefined here").arg(name);
        const auto differs = [&](double value) {
            return std::abs(value - *firstDefined) > roundingTolerance * std::abs(*firstDefined);
        };
        return std::ranges::any_of(values, differs)
                   ? Tr::tr("%1 changes in too little of the view to draw: zoom in").arg(name)
                   : Tr::tr("Level to the last digit here: %1 = %2").arg(name, formatNumber(*firstDefined));
    }

    static void paintPlaceholder(QPainter &painter, const PaintContext &context, const QString &text)
    {
        const QRectF &area = context.area();
        TextLabel{text, context.theme.muted}.paint(
            painter, {area.center().x(), area.bottom() - area.height() / 4}, {}, 0, area, context.theme);
    }

    SamplingCache<ContourKey, Contours> m_contours{layerContext(), computeContours};
    std::shared_ptr<const Contours> m_renderedContours;
    std::tuple<double, Theme::Kind, double> m_renderKey; // pixel ratio, theme and theme scale
    QImage m_image;
    std::vector<LevelLabel> m_levelLabels;
};

} // namespace

void addUndersamplingNote(const PaintContext &context)
{
    context.labels.addNote({Tr::tr("Too detailed to draw: zoom in"), context.theme.error},
                           context.area().bottomLeft(), -1);
}

const LayerFactory createContourLayer = createLayer<ContourLayer>;

} // namespace downhill
