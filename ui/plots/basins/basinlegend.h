// The legend of a basin map: each attractor's value and fraction of the starts, then the other outcomes.
#pragma once

#include "core/analysis/basins.h"
#include "ui/theme/theme.h"

namespace downhill {

// For example, "Minimum at (3, 2)". Coordinates that are negligible relative to `region` print as 0.
QString describeAttractor(const Attractor &attractor, const Bounds2D &region);
QString formatAttractorValue(const Attractor &attractor);

// For example, "25%", "0.4%" or "<0.1%". Never rounds up to "100%".
QString formatPercentage(double fraction);

struct BasinLegend
{
    const BasinMap &map;
    std::span<const int> hues;
    QString functionName;
    const Theme &theme;

    // Reserves a column beside a wide 2-D plot, and otherwise one to three lines below the plot.
    static QMarginsF computeMargins(QSizeF bodySize, bool isPlane, const Theme &theme);

    // Attractors that do not fit in `rect` merge into one entry. Both return the number listed individually.
    int paintColumn(QPainter &painter, QRectF rect) const;
    int paintRows(QPainter &painter, const QRectF &rect) const;

    // Paints the numbered disc that identifies an attractor in the legend and on the map.
    void paintBadge(QPainter &painter, QPointF center, int attractorIndex) const;
};

} // namespace downhill
