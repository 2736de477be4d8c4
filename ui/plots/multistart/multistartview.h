// Paints the multi-start iterates at the playhead and a summary of the result, on a 2-D plot or a surface.
#pragma once

#include "core/analysis/multistart.h"
#include "ui/plots/multistartcache.h"

namespace downhill {

// The best result ("Best of 100 random starts: f = −1.5"), its position and run count, then any caveats.
QStringList describeMultiStart(const MultiStart &multiStart, bool isRandom, bool isMaximizing,
                               const QString &functionName);

class MultiStartView
{
public:
    MultiStartView(LayerContext &layerContext, std::function<bool(const Scene &)> isVisible);

    using PixelMapper = std::function<std::optional<QPointF>(NormalizedPoint)>; // nullopt if not visible

    static double computeFooterHeight(const PaintContext &context); // reserved for the summary

    // The starts are distributed over `region`. `area` bounds the painted points.
    void paint(QPainter &painter, const PaintContext &context, const Bounds2D &region, const QRectF &area,
               const PixelMapper &mapToPixel);

private:
    void paintPoints(QPainter &painter, std::span<const QPointF> points, const QRectF &area, double radius,
                     const QColor &color);
    static void paintSummary(QPainter &painter, const PaintContext &context, const MultiStart &multiStart,
                             const PixelMapper &mapToPixel);

    // The int is the number of plots, which share the memory budget.
    MultiStartCache<std::pair<MultiStartOptions, int>, MultiStart> m_cache;
    QImage m_pointImage;
};

} // namespace downhill
