// The inputs of an export, as plain values, so that it can run in the background while the scene is edited.
#pragma once

#include "core/serialization/scenefile.h"
#include "ui/model/runsnapshot.h"
#include "ui/plots/charts/ratechart.h"
#include "ui/theme/theme.h"

#include <QSize>

#include <cmath>

namespace downhill {

enum class ExportFormat { Png, Svg, Pdf, Gif, Csv, Python, Downhill };

constexpr bool isImageFormat(ExportFormat format)
{
    return format <= ExportFormat::Gif;
}

// Indexed by ExportFormat, without the dot.
inline const QStringList &exportSuffixes()
{
    static const QStringList suffixes{"png", "svg", "pdf", "gif", "csv", "py", "downhill"};
    return suffixes;
}

// Bounds on the width and height, in pixels (at 96 dpi for SVG and PDF).
constexpr int minImageSize = 320;
constexpr int maxImageSize = 8192;
constexpr Interval gifSpeedRange{0.1, 1e6}; // steps per second

constexpr QSize defaultImageSize(ExportFormat format)
{
    return format == ExportFormat::Png   ? QSize(1920, 1200)
           : format == ExportFormat::Gif ? QSize(960, 600)
                                         : QSize(1200, 750);
}

// The linear scale of `size` relative to the default size of `format`, by area.
inline double computeAreaScale(QSize size, ExportFormat format)
{
    const QSize defaultSize = defaultImageSize(format);
    return std::sqrt(double(size.width()) * size.height() / (defaultSize.width() * defaultSize.height()));
}

struct FigureOptions
{
    QSize size; // an invalid size selects the format's default
    Theme::Kind theme = Theme::Kind::Light;
    std::optional<int> step; // the step shown, or a GIF's last; defaults to the end
    int selectedRunIndex = 0;
    bool isQuizActive = false; // shows the starts but nothing that reveals the answer
    bool showFormula = true;
    bool showOutcomes = true;      // in a handout, also the answers
    bool showObjectivePlot = true; // if false, the chart replaces it; at least one is always shown
    bool showChart = true;
    std::optional<RateChart> rateChart; // for the selected run; std::nullopt selects the loss chart
};

struct ExportRequest
{
    ExportFormat format = ExportFormat::Png;
    SceneFile content;   // for a .downhill file; if it is a lesson, a PDF export is its handout
    RunSnapshot results; // for the other exports, which compute any missing or incomplete runs
    FigureOptions figure;
    std::optional<double> speed; // of a GIF, in steps per second; see scheduleGifFrames()

    bool isHandout() const { return format == ExportFormat::Pdf && std::holds_alternative<Lesson>(content); }
};

} // namespace downhill
