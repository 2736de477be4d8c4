// A run's trajectory, projected, clipped and decimated for one plot. Steps that would change no pixels are
// culled, so a playback frame costs the same for a million steps as for a few thousand. A `position` is a
// fractional step index.
#pragma once

#include "core/optimizer/run.h"
#include "ui/plots/plottransform.h"
#include "ui/theme/theme.h"

namespace downhill {

class TrajectoryGeometry
{
public:
    // Preview subsamples a long run, so that it can be built within a frame.
    enum class Detail { Full, Preview };
    TrajectoryGeometry(RunPtr run, Slice slice, const PlotTransform &transform, Detail detail = Detail::Full);

    bool isSubsampled() const { return m_stride > 1; }

    // Interpolates linearly between steps. On a curve plot, a step where f is undefined keeps the previous y.
    PlotPoint interpolatePoint(double position) const;

    // Paints the polyline, a dot per step and an arrowhead at each exit from the view, up to `position`.
    void paint(QPainter &painter, double position, int styleIndex, const Theme &theme) const;

    // Paints the current-position marker: a cross where f is undefined, or an edge arrow if out of view.
    void paintMarker(QPainter &painter, double position, int styleIndex, const Theme &theme) const;
    QRectF computeMarkerRect(double position, const Theme &theme) const; // empty if it is out of view

    // The geometry in pixel coordinates, for views that project it further.
    std::span<const QLineF> segmentsUpTo(int step) const { return m_segments.itemsUpTo(step); }
    std::span<const QPointF> dotsUpTo(int step) const { return m_dots.itemsUpTo(step); }

private:
    struct EdgeMarker
    {
        QPointF pixel;
        QPointF direction;
    };
    // Items sorted by the step at which they appear.
    template <typename Item>
    struct StepIndexedList
    {
        std::vector<Item> items;
        std::vector<int> steps;

        void add(int step, const Item &item)
        {
            items.push_back(item);
            steps.push_back(step);
        }
        std::span<const Item> itemsUpTo(int step) const
        {
            return std::span(items).first(std::ranges::upper_bound(steps, step) - steps.begin());
        }
    };

    PlotPoint projectStep(int n) const;
    EdgeMarker computeOffscreenMarker(double position) const;

    RunPtr m_run;
    Slice m_slice;
    PlotTransform m_transform;
    int m_stride = 1;
    StepIndexedList<QLineF> m_segments;
    StepIndexedList<QPointF> m_dots;
    StepIndexedList<EdgeMarker> m_exitMarkers;
    size_t m_wideSegmentCount = 0; // later segments are hairlines, which cost a tenth as much
};

} // namespace downhill
