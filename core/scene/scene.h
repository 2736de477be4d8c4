// The document model: the state that is edited, undone, saved, given on the command line and stored in a
// lesson.
#pragma once

#include "core/fit/fitoptions.h"
#include "core/optimizer/runoptions.h"

#include <set>

namespace downhill {

struct Slider
{
    double value = 1;
    Interval range{-5, 5};
    bool operator==(const Slider &) const = default;
};

enum class PlotLayout { SideBySide, Overlay };
enum class PlotKind { Contours, Surface, Basins }; // in 1-D, Contours draws the curve
enum class Overlay { StationaryPoints, GradientField, Convexity, Chord, Derivative, Kinks, StepArrows };
enum class LossAxis { Steps, GradientEvaluations, FunctionEvaluations, Epochs };

struct MultiStartOptions
{
    int startCount = 0; // 0 disables multi-start
    bool isRandom = false;
    std::uint32_t seed = 1;
    bool operator==(const MultiStartOptions &) const = default;
};

struct Camera
{
    double azimuth = -35; // degrees
    double elevation = 35;
    double zoom = 1;
    bool operator==(const Camera &) const = default;
};

struct ViewOptions
{
    // The minimum visible ranges; equal axes may extend one. An unset range is autoscaled. For a curve, y is
    // the range of f.
    std::optional<Interval> x;
    std::optional<Interval> y;
    int horizontal = 0; // variable indices of the axes
    int vertical = 1;
    bool equalAxes = true;
    PlotLayout layout = PlotLayout::SideBySide;
    PlotKind plotKind = PlotKind::Contours;
    std::set<Overlay> overlays;
    std::optional<std::pair<Point, Point>> chord;
    MultiStartOptions multiStart;
    Camera camera;
    bool logLoss = true;
    LossAxis lossAxis = LossAxis::Steps;
    bool hideOutcomes = false; // until playback reaches the last step
    bool operator==(const ViewOptions &) const = default;
};

struct Scene
{
    QString formula; // or the model, in a fit
    std::optional<FitOptions> fit;
    std::map<QString, Slider> sliders;
    Point start;
    std::vector<RunOptions> runs;
    StoppingCriteria criteria;
    ViewOptions view;

    const Point &effectiveStart(int runIndex) const
    {
        return runs[runIndex].start ? *runs[runIndex].start : start;
    }
    bool operator==(const Scene &) const = default;
};

} // namespace downhill
