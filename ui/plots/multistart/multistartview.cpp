#include "ui/plots/multistart/multistartview.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "ui/plots/basins/basinlegend.h"
#include "ui/plots/primitives.h"

#include <ranges>

namespace downhill {
namespace {

std::optional<MultiStart> computeMultiStart(const Optimizer &optimizer,
                                            const MultiStartKey<std::pair<MultiStartOptions, int>> &key,
                                            double, const TaskContext &task)
{
    constexpr size_t totalByteBudget = 64'000'000;
    const auto &[options, plotCount] = key.extra;
    return runMultiStart(optimizer, key.learningRate, key.criteria,
                         {key.slice, key.region, options.startCount, options.isRandom, options.seed},
                         totalByteBudget / std::max(plotCount, 2), task);
}

// Returns the coverage (0 to 255) of a disc on a square of 2 · `halfSize` + 1 pixels, row by row, for each of
// 4 × 4 subpixel offsets.
std::vector<std::uint8_t> computeDiscMasks(double radius, int halfSize)
{
    const auto subpixels = std::views::iota(0, 4);
    const auto pixels = std::views::iota(-halfSize, halfSize + 1);
    std::vector<std::uint8_t> masks;
    for (const auto [subY, subX, y, x] :
         std::views::cartesian_product(subpixels, subpixels, pixels, pixels)) {
        const double centerDistance = std::hypot(x + 0.375 - subX * 0.25, y + 0.375 - subY * 0.25);
        masks.push_back(std::uint8_t(255 * std::clamp(radius + 0.5 - centerDistance, 0.0, 1.0)));
    }
    return masks;
}

} // namespace

QStringList describeMultiStart(const MultiStart &multiStart, bool isRandom, bool isMaximizing,
                               const QString &functionName)
{
    const int count = multiStart.startCount;
    const QString countText = formatCount(count);
    const QString bestFinalText = functionName + " = " + formatNumber(multiStart.bestFinalValue, 3);
    if (!multiStart.bestAttractor) {
        const QString noMaximum =
            isRandom ? Tr::tr("None of %1 random start(s) settled at a maximum", nullptr, count)
                     : Tr::tr("None of %1 start(s) settled at a maximum", nullptr, count);
        const QString noMinimum =
            isRandom ? Tr::tr("None of %1 random start(s) settled at a minimum", nullptr, count)
                     : Tr::tr("None of %1 start(s) settled at a minimum", nullptr, count);
        QStringList lines{(isMaximizing ? noMaximum : noMinimum).arg(countText)};
        if (!std::isnan(multiStart.bestFinalValue))
            lines << (isMaximizing ? Tr::tr("The highest ended at %1") : Tr::tr("The lowest ended at %1"))
                         .arg(bestFinalText);
        return lines;
    }
    const Attractor &best = *multiStart.bestAttractor;
    QStringList lines;
    lines << (isRandom ? Tr::tr("Best of %1 random start(s): %2 = %3", nullptr, count)
                       : Tr::tr("Best of %1 start(s): %2 = %3", nullptr, count))
                 .arg(countText, functionName, formatAttractorValue(best));
    lines << Tr::tr("%1, found by %2")
                 .arg(describeAttractor(best, multiStart.bounds), formatCount(multiStart.bestRunCount));
    if (const int tiedCount = multiStart.tiedAttractorCount; tiedCount > 0)
        lines << Tr::tr("%1 others are as good", nullptr, tiedCount).arg(formatCount(tiedCount));
    const double valueTolerance = 1e-6 * (1 + std::abs(best.value));
    if ((isMaximizing ? -1 : 1) * (best.value - multiStart.bestFinalValue) > valueTolerance)
        lines << Tr::tr("An unsettled start got to %1").arg(bestFinalText);
    else if (multiStart.unconvergedCount > 0)
        lines << Tr::tr("Another %1 did not settle").arg(formatCount(multiStart.unconvergedCount));
    return lines;
}

MultiStartView::MultiStartView(LayerContext &layerContext, std::function<bool(const Scene &)> isVisible)
    : m_cache(layerContext, computeMultiStart, std::move(isVisible))
{
}

double MultiStartView::computeFooterHeight(const PaintContext &context)
{
    const double width = context.bodyRect.width() / context.theme.scale;
    const int height = width > 900 ? 20 : width > 380 ? 34 : 43;
    return context.scene().view.multiStart.startCount == 0 ? 0 : context.theme.px(height);
}

void MultiStartView::paint(QPainter &painter, const PaintContext &context, const Bounds2D &region,
                           const QRectF &area, const PixelMapper &mapToPixel)
{
    const Theme &theme = context.theme;
    const MultiStartOptions &options = context.scene().view.multiStart;
    const auto &entry = m_cache.request(context, region, {options, m_cache.plotCount()}, options.startCount,
                                        options.startCount);
    const auto multiStart = entry.latestValue();
    if (multiStart && multiStart->bounds == entry.key()->region) {
        std::vector<QPointF> points;
        points.reserve(multiStart->startCount);
        for (const NormalizedPoint point : multiStart->interpolatePositions(context.playhead)) {
            if (const auto pixel = mapToPixel(point))
                points.push_back(*pixel);
        }
        const double spacing = context.slice.isPlane()
                                   ? std::sqrt(area.width() * area.height() / multiStart->startCount)
                                   : 3 * area.width() / multiStart->startCount + 12;
        const bool isForeshortened = context.scene().view.plotKind == PlotKind::Surface;
        const double radius =
            std::clamp(spacing / (isForeshortened ? 9 : 5.5), theme.scaled(0.9), theme.scaled(3));
        // Blend toward the text color, so that the run's own trajectory stays distinguishable.
        const QColor runColor = theme.runColor(context.scene().runs[context.primaryRunIndex].styleIndex);
        paintPoints(painter, points, area, radius, blendColors(runColor, theme.text, 0.4));
    }
    if (!entry.isStale())
        return paintSummary(painter, context, *multiStart, mapToPixel);
    const QString note = entry.isCanceled() ? Tr::tr("Stopped") : Tr::tr("Working out the swarm…");
    context.labels.addNote({note, theme.muted}, context.transform().area.bottomLeft(), -1);
}

// Rasterizes directly: QPainter takes several frames to draw 10,000 ellipses or pixmaps.
void MultiStartView::paintPoints(QPainter &painter, std::span<const QPointF> points, const QRectF &area,
                                 double radius, const QColor &color)
{
    if (!isRaster(painter)) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        for (const QPointF point : points)
            painter.drawEllipse(point, radius, radius);
        return;
    }
    const double pixelRatio = getImagePixelRatio(painter);
    const int halfSize = int(std::ceil(radius * pixelRatio));
    const int maskSize = 2 * halfSize + 1;
    const std::vector<std::uint8_t> masks = computeDiscMasks(radius * pixelRatio, halfSize);
    const QSize imageSize = (area.size() * pixelRatio).toSize() + QSize(maskSize, maskSize) * 2;
    if (m_pointImage.size() != imageSize)
        m_pointImage = QImage(imageSize, QImage::Format_ARGB32_Premultiplied);
    m_pointImage.fill(0);
    std::array<QRgb, 256> colorByCoverage{};
    for (int coverage = 0; coverage < 256; ++coverage)
        colorByCoverage[coverage] = qPremultiply(qRgba(color.red(), color.green(), color.blue(), coverage));

    // Alpha is the most significant byte, so std::max selects the pixel with the greater coverage.
    auto *pixels = reinterpret_cast<QRgb *>(m_pointImage.bits());
    const QPointF origin = area.topLeft() - QPointF(maskSize, maskSize) / pixelRatio;
    for (const QPointF point : points) {
        if (!area.contains(point))
            continue;
        const int subX = int((point.x() - origin.x()) * pixelRatio * 4);
        const int subY = int((point.y() - origin.y()) * pixelRatio * 4);
        const std::uint8_t *coverage = &masks[size_t((subY & 3) * 4 + (subX & 3)) * maskSize * maskSize];
        QRgb *row = pixels + (subY / 4 - halfSize) * imageSize.width() + subX / 4 - halfSize;
        for (int y = 0; y < maskSize; ++y, row += imageSize.width()) {
            for (int x = 0; x < maskSize; ++x)
                row[x] = std::max(row[x], colorByCoverage[*coverage++]);
        }
    }
    painter.drawImage(QRectF(origin, QSizeF(imageSize) / pixelRatio), m_pointImage);
}

void MultiStartView::paintSummary(QPainter &painter, const PaintContext &context,
                                  const MultiStart &multiStart, const PixelMapper &mapToPixel)
{
    const Theme &theme = context.theme;
    QStringList lines;
    const double step = multiStart.findDisplayedStep(context.playhead);
    if (step < std::floor(context.playhead))
        lines << Tr::tr("The swarm as at step %1").arg(formatCount(qint64(step)));
    if (!context.state.hidesOutcomes() || context.playhead >= context.scene().criteria.maxSteps) {
        lines = describeMultiStart(multiStart, context.scene().view.multiStart.isRandom,
                                   context.scene().runs[context.primaryRunIndex].maximize,
                                   context.functionName()) +
                lines;
        const std::optional<Attractor> &attractor = multiStart.bestAttractor;
        const PlotPoint best = attractor && attractor->point.size() == context.slice.base.size()
                                   ? projectToPlot(context.slice, attractor->point, attractor->value)
                                   : PlotPoint{NAN, NAN};
        const auto normalize = [](double value, Interval range) {
            return float((value - range.low) / range.length());
        };
        const Bounds2D &bounds = multiStart.bounds;
        if (const auto pixel = mapToPixel({normalize(best.x, bounds.x), normalize(best.y, bounds.y)})) {
            painter.setPen(QPen(theme.text, theme.scaled(1.5), Qt::DotLine));
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(*pixel, theme.scaled(14), theme.scaled(14));
        }
    }
    const QRectF &body = context.bodyRect;
    const double height = computeFooterHeight(context);
    const QRectF footerRect(body.left() + theme.px(10), body.bottom() - theme.px(4) - height,
                            body.width() - theme.px(18), height);
    const QString text = lines.isEmpty() ? QString() : lines.join(". ").replace(" = ", "\u00a0=\u00a0") + '.';
    const int flags = Qt::AlignLeft | Qt::AlignVCenter | Qt::TextWordWrap;
    for (const double fontSize : {13, 12, 11, 10, 9}) {
        painter.setFont(theme.unshapedFont(fontSize));
        if (painter.boundingRect(footerRect, flags, text).height() <= footerRect.height())
            break;
    }
    painter.setPen(theme.text);
    painter.drawText(footerRect, flags, text);
}

} // namespace downhill
