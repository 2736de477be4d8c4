// The axes of a 2-D plot, notes on their scale and slice, and the cursor readout.
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "ui/plots/layers/layers.h"

namespace downhill {
namespace {

bool fitsPlotWidth(const QString &text, const PaintContext &context)
{
    return TextLabel{text}.measureSize(context.theme).width() + 4 <= context.area().width();
}

class AxesLayer : public Layer
{
public:
    using Layer::Layer;

    void paintStatic(QPainter &painter, const PaintContext &context) override
    {
        const Slice &slice = context.slice;
        paintAxes(painter, context.axes, context.theme);
        const QString yName = slice.isPlane() ? context.variableName(slice.yIndex) : context.functionName();
        const QString xName = context.variableName(slice.xIndex);
        for (const QRectF &nameRect :
             paintAxisNames(painter, context.transform(), xName, yName, context.theme))
            context.labels.addHardObstacle(nameRect);

        const bool isDistorted = slice.isPlane() && !context.scene().view.equalAxes;
        const QString scaleNote = isDistorted ? Tr::tr("Axes not to the same scale") : QString();
        for (const QString &note : {scaleNote, formatSliceNote(context)}) {
            if (!note.isEmpty() && context.plotIndex == 0)
                context.labels.addNote({note, context.theme.muted, 11}, context.area().bottomLeft(), -1);
        }
    }

    void paintHover(QPainter &painter, const PaintContext &context, QPointF mousePos) override
    {
        const PlotTransform &transform = context.transform();
        if (!transform.area.contains(mousePos))
            return;
        const PlotPoint point = transform.mapFromPixelRounded(mousePos);
        const Theme &theme = context.theme;
        if (!context.slice.isPlane() && isCheapToEvaluate(*context.objective())) {
            const PlotPoint curvePoint{
                point.x, context.objective()->createEvaluator()->evaluateValue(context.mapToSlice(point))};
            if (transform.contains(curvePoint))
                paintCircle(painter, transform.mapToPixel(curvePoint), theme.scaled(3.5),
                            QPen(theme.curve, theme.scaled(1.5)), theme.card);
        }
        // Overlap the tick labels only if the readout is wider than the plot area.
        const TextLabel label{formatCursorReadout(context, point), theme.text};
        label.paint(painter, mousePos, {0.7, 0.7}, theme.scaled(18),
                    fitsPlotWidth(label.text, context) ? transform.area : context.bodyRect, theme);
    }
};

} // namespace

QString formatSliceNote(const PaintContext &context)
{
    QStringList fixedCoordinates;
    for (int d = 0; d < context.slice.base.size(); ++d) {
        if (d != context.slice.xIndex && d != context.slice.yIndex)
            fixedCoordinates << context.variableName(d) + " = " + formatNumber(context.slice.base[d], 3);
    }
    if (fixedCoordinates.isEmpty())
        return {};
    return fixedCoordinates.size() > 2
               ? Tr::tr("Slice through the start; paths projected")
               : Tr::tr("Slice at %1; paths projected").arg(fixedCoordinates.join(", "));
}

QString formatCursorReadout(const PaintContext &context, PlotPoint point)
{
    const auto formatAssignment = [&](int coordinate, double value) {
        return context.variableName(coordinate) + " = " + formatNumber(value, 15);
    };
    QStringList parts{formatAssignment(context.slice.xIndex, point.x)};
    if (context.slice.isPlane())
        parts << formatAssignment(context.slice.yIndex, point.y);
    if (isCheapToEvaluate(*context.objective())) {
        const double value = context.objective()->createEvaluator()->evaluateValue(context.mapToSlice(point));
        const QString &name = context.functionName();
        // A narrow viewport needs more digits for the value to vary.
        const int digits = computeSignificantDigits(point.x, context.transform().region.x.length() / 100, 4);
        parts << (std::isnan(value) ? Tr::tr("%1 is undefined").arg(name)
                                    : name + " = " + formatNumber(value, digits));
    }
    const QString line = parts.join(",  ");
    return fitsPlotWidth(line, context) ? line : parts.join('\n');
}

const LayerFactory createAxesLayer = createLayer<AxesLayer>;

} // namespace downhill
