// A chord with draggable endpoints. f is convex if and only if no chord passes below its graph.
#include "core/base/tr.h"
#include "core/sampling/overlays.h"
#include "ui/plots/layercaches.h"
#include "ui/plots/layers/layers.h"
#include "ui/plots/viewcommands.h"

namespace downhill {
namespace {

using ChordEndpoints = std::pair<Point, Point>;

ChordTest computeChordTest(const Objective &objective, const ChordEndpoints &endpoints, double budget,
                           const TaskContext &)
{
    return testChord(objective, endpoints.first, endpoints.second, int(std::max(budget, 3.0)));
}

class ChordLayer : public OverlayLayer<Overlay::Chord>
{
public:
    using OverlayLayer::OverlayLayer;

    void paintDynamic(QPainter &painter, const PaintContext &context) override
    {
        const auto test = getChordTest(context);
        if (!test)
            return;
        const std::vector<PlotPoint> points = sampleChord(context, *test);
        const Theme &theme = context.theme;
        const PlotTransform &transform = context.transform();
        // Segments below f are dotted as well as red.
        for (size_t first = 0, last = 1; last < points.size(); ++last) {
            if (last + 1 < points.size() && test->isBelow[last + 1] == test->isBelow[first + 1])
                continue;
            const bool isBelow = test->isBelow[first + 1];
            painter.setPen(QPen(isBelow ? theme.error : theme.overlay, theme.scaled(2.25),
                                isBelow ? Qt::DotLine : Qt::SolidLine));
            if (const auto segment = transform.clip(points[first], points[last])) {
                painter.drawLine(*segment);
                context.labels.addSoftObstacle(*segment);
            }
            first = last;
        }
        for (const bool isSecond : {false, true}) {
            const QPen pen(theme.overlay, theme.scaled(isSecond == m_activeEndpoint ? 3.5 : 2.25));
            const QPointF endpoint = transform.mapToPixelClamped(isSecond ? points.back() : points.front());
            paintCircle(painter, endpoint, theme.scaled(7), pen, theme.card);
            context.labels.addHardObstacle(endpoint, theme.scaled(8));
        }
        const QColor color = test->outcome == ChordTest::Outcome::Below ? theme.error : theme.overlay;
        context.labels.addLabel({getMessageTemplate(test->outcome).arg(context.functionName()), color},
                                transform.mapToPixelClamped(points[points.size() / 2]), {0, -1},
                                theme.scaled(14));
    }

    bool isOverHandle(const PaintContext &context, QPointF mousePos) override
    {
        return hitTestEndpoint(context, mousePos).has_value();
    }

    DragHandler beginDrag(const PaintContext &context, QPointF mousePos) override
    {
        const std::optional<bool> isSecond = hitTestEndpoint(context, mousePos);
        if (!isSecond)
            return {};
        return [this, context, isSecond = *isSecond](QPointF to) {
            moveEndpoint(context, isSecond, context.transform().mapFromPixelRounded(to));
        };
    }

    bool handleClick(const PaintContext &context, QPointF mousePos) override
    {
        return isOverHandle(context, mousePos);
    }

    // C cycles the target of the arrow keys: first endpoint, second endpoint, start.
    bool handleKey(const PaintContext &context, const QKeyEvent &event) override
    {
        if (event.key() == Qt::Key_C && !event.modifiers()) {
            m_activeEndpoint =
                m_activeEndpoint == true ? std::nullopt : std::optional(m_activeEndpoint.has_value());
            layerContext().redrawDynamic();
            return true;
        }
        if (!m_activeEndpoint)
            return false;
        const auto [first, second] = getEndpoints(context);
        const auto to = stepByKey(context, context.projectPoint(*m_activeEndpoint ? second : first), event);
        if (to)
            moveEndpoint(context, *m_activeEndpoint, *to);
        return to.has_value();
    }

private:
    static QString getMessageTemplate(ChordTest::Outcome outcome)
    {
        switch (outcome) {
        case ChordTest::Outcome::Above:
            return Tr::tr("This chord stays above %1");
        case ChordTest::Outcome::Touching:
            return Tr::tr("This chord lies on %1");
        case ChordTest::Outcome::Below:
            return Tr::tr("Dips below %1: not convex");
        case ChordTest::Outcome::Undefined:
            break;
        }
        return Tr::tr("%1 has no value on part of it");
    }

    // Projected onto the current slice, which moves with the start for three or more variables.
    static ChordEndpoints getEndpoints(const PaintContext &context)
    {
        const Bounds2D &view = context.viewport;
        const auto &chord = context.scene().view.chord;
        if (!chord)
            return {context.mapToSlice({view.x.interpolate(0.25), view.y.interpolate(0.3)}),
                    context.mapToSlice({view.x.interpolate(0.8), view.y.interpolate(0.6)})};
        return {context.mapToSlice(context.projectPoint(chord->first)),
                context.mapToSlice(context.projectPoint(chord->second))};
    }

    std::shared_ptr<const ChordTest> getChordTest(const PaintContext &context)
    {
        constexpr int sampleCount = 513; // odd, so that the midpoint is a sample
        return m_test.get(context.objective(), getEndpoints(context), sampleCount);
    }

    // One point per sample of `test`.
    static std::vector<PlotPoint> sampleChord(const PaintContext &context, const ChordTest &test)
    {
        const auto [from, to] = getEndpoints(context);
        const auto toPlotY = [&](double value) {
            return std::isfinite(value) ? value : context.viewport.y.interpolate(0.5);
        };
        const PlotPoint first = context.projectPoint(from, toPlotY(test.values.front()));
        const PlotPoint last = context.projectPoint(to, toPlotY(test.values.back()));
        std::vector<PlotPoint> points;
        for (const double fraction : makeLinspace({0, 1}, int(test.values.size())))
            points.push_back({std::lerp(first.x, last.x, fraction), std::lerp(first.y, last.y, fraction)});
        return points;
    }

    // Returns false for the first endpoint and true for the second.
    std::optional<bool> hitTestEndpoint(const PaintContext &context, QPointF mousePos)
    {
        const auto test = getChordTest(context);
        if (!test)
            return std::nullopt;
        const std::vector<PlotPoint> points = sampleChord(context, *test);
        for (const bool isSecond : {true, false}) {
            const QPointF endpoint =
                context.transform().mapToPixelClamped(isSecond ? points.back() : points.front());
            if (QLineF(mousePos, endpoint).length() < context.theme.scaled(11))
                return isSecond;
        }
        return std::nullopt;
    }

    void moveEndpoint(const PaintContext &context, bool isSecond, PlotPoint to)
    {
        ChordEndpoints endpoints = getEndpoints(context);
        (isSecond ? endpoints.second : endpoints.first) = context.mapToSlice(to);
        const auto setChord = [&](ViewOptions &view) { view.chord = endpoints; };
        editView(session(), Tr::tr("move chord"), setChord, "chord");
    }

    SamplingCache<ChordEndpoints, ChordTest> m_test{layerContext(), computeChordTest};
    std::optional<bool> m_activeEndpoint; // moved by the arrow keys: false for the first, true for the second
};

} // namespace

const LayerFactory createChordLayer = createLayer<ChordLayer>;

} // namespace downhill
