// downhill export: writes an image, animation, handout, table, script or scene file, without a display.
#include "app/commands/command.h"
#include "app/options/optionreader.h"
#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "ui/export/export.h"

#include <QElapsedTimer>
#include <QRegularExpression>

#include <atomic>
#include <cstdio>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace downhill {
namespace {

class ExportReader : OptionReader
{
public:
    ExportReader(const Arguments &arguments, const CommandInput &input)
        : OptionReader(arguments), m_input(input)
    {
    }

    Expected<ExportRequest> readRequest()
    {
        if (!isSet("output"))
            return makeError(Tr::tr("An output file is required, as in -o figure.png."));
        m_request.format = unwrapResult(detectExportFormat(getValue("output")));
        readContent();
        readFigure();
        readSpeed();
        return makeResult(m_request);
    }

private:
    void rejectUnless(bool isApplicable, std::initializer_list<const char *> options)
    {
        const QString suffix = exportSuffixes()[int(m_request.format)];
        for (const QString option : options) {
            setErrorIf(
                isSet(option) && !isApplicable,
                m_request.isHandout()
                    ? Tr::tr("--%1 does not apply to a handout. To export one page, add --page.").arg(option)
                    : Tr::tr("--%1 does not apply to a .%2 file.").arg(option, suffix));
        }
    }

    bool isSingleFigure() const { return isImageFormat(m_request.format) && !m_request.isHandout(); }

    void readContent()
    {
        m_request.content = *m_input.content;
        if (const auto *lesson = std::get_if<Lesson>(&*m_input.content); lesson && isSet("page"))
            m_request.content = SceneDocument{lesson->pages[m_input.pageIndex].title};
        auto *sceneDocument = std::get_if<SceneDocument>(&m_request.content);
        rejectUnless(isSingleFigure() || (m_request.format == ExportFormat::Downhill && sceneDocument),
                     {"layout", "landscape", "swarm", "draw"});
        rejectUnless(isImageFormat(m_request.format), {"theme", "without"});
        rejectUnless(isSingleFigure(), {"step", "chart", "size"});
        rejectUnless(m_request.format == ExportFormat::Gif, {"speed"});

        Scene scene = m_input.compiledScene->scene;
        readOption("layout", scene.view.layout, listEnumNames<PlotLayout>());
        readOption("landscape", scene.view.plotKind, listEnumNames<PlotKind>());
        setErrorIf(isSet("landscape") && scene.view.plotKind == PlotKind::Surface && scene.start.size() == 1,
                   Tr::tr("--landscape surface requires at least two variables."));
        readOption("swarm", scene.view.multiStart.startCount, 0, limit::maxMultiStartCount);
        for (const int overlay : readChoiceList("draw", listEnumNames<Overlay>()))
            scene.view.overlays.insert(Overlay(overlay));
        if (sceneDocument)
            sceneDocument->scene = scene;
        m_request.results.compiledScene = unwrapResult(compileScene(scene, &*m_input.compiledScene));
    }

    std::vector<int> readChoiceList(const QString &option, const QStringList &names)
    {
        std::vector<int> indices;
        for (const QString &name : isSet(option) ? getValues(option).join(',').split(',') : QStringList()) {
            setErrorIf(!names.contains(name),
                       Tr::tr("--%1 takes any of %2, not “%3”.").arg(option, names.join(", "), name));
            if (!hasFailed())
                indices.push_back(int(names.indexOf(name)));
        }
        return indices;
    }

    void readFigure()
    {
        FigureOptions &figure = m_request.figure;
        readOption("theme", figure.theme, {"light", "dark", "high-contrast"});
        readOption("step", figure.step, 0, limit::maxStepCount);
        for (const int partIndex : readChoiceList("without", {"formula", "verdicts", "loss", "landscape"}))
            *std::array{&figure.showFormula, &figure.showOutcomes, &figure.showChart,
                        &figure.showObjectivePlot}[partIndex] = false;
        readChart();
        if (isSet("size")) {
            const auto match = QRegularExpression(R"(^(\d+)[x×](\d+)$)").match(getValue("size"));
            figure.size = {match.captured(1).toInt(), match.captured(2).toInt()};
            const auto [shortSide, longSide] = std::minmax({figure.size.width(), figure.size.height()});
            setErrorIf(shortSide < minImageSize || longSide > maxImageSize,
                       Tr::tr("--size requires a width and a height from %1 to %2, as in 1920x1080.")
                           .arg(QString::number(minImageSize), QString::number(maxImageSize)));
        }
    }

    void readChart()
    {
        FigureOptions &figure = m_request.figure;
        setErrorIf(
            !figure.showObjectivePlot && m_request.isHandout(),
            Tr::tr("--without landscape does not apply to a handout. To export one page, add --page."));
        if (isSet("chart")) {
            RateChart &chart = figure.rateChart.emplace();
            readOption("chart", chart, {"steps-needed", "long-run", "momentum"});
            figure.showChart = true;
            setErrorIf(
                !std::ranges::contains(listRateCharts(m_input.compiledScene->scene, 0), chart),
                chart == RateChart::Bifurcation
                    ? Tr::tr("--chart long-run requires a function of one variable.")
                    : Tr::tr("--chart momentum requires a run with beta or beta1, as in --method momentum."));
        }
        setErrorIf(!figure.showObjectivePlot && !figure.showChart,
                   Tr::tr("--without landscape,loss leaves nothing to draw."));
    }

    void readSpeed()
    {
        if (isSet("speed"))
            readOption("speed", m_request.speed.emplace());
        setErrorIf(m_request.speed && !gifSpeedRange.contains(*m_request.speed),
                   Tr::tr("--speed must be from %1 to %2 steps per second.")
                       .arg(formatNumber(gifSpeedRange.low), formatCount(qint64(gifSpeedRange.high))));
    }

    const CommandInput &m_input;
    ExportRequest m_request;
};

Expected<> runExport(const Arguments &arguments, const CommandInput &input, QIODevice &)
{
    const Expected<ExportRequest> request = ExportReader(arguments, input).readRequest();
    if (!request)
        return std::unexpected(request.error());

    // Progress is printed only to a terminal, and only after the first second.
    const bool isTerminal = isatty(fileno(stderr));
    QElapsedTimer timer;
    timer.start();
    std::atomic<int> lastPercent = -1;
    const auto reportProgress = [&](double fraction) {
        const int percent = int(100 * fraction);
        if (isTerminal && timer.elapsed() > 1000 && lastPercent.exchange(percent) != percent)
            std::fputs(qPrintable(QString::number(percent).rightJustified(3) + "%\r"), stderr);
    };
    Expected<> result = exportToFile(arguments.getValue("output"), *request, {{}, reportProgress});
    if (lastPercent >= 0)
        std::fputs("    \r", stderr);
    return result;
}

} // namespace

Command makeExportCommand()
{
    return {
        "export",
        Tr::tr("Write an image, an animation, a handout, a table or a Python script."),
        {{"output", "OUT",
          Tr::tr("The output file. Its suffix selects the format: %1. The PDF of a lesson is a handout of "
                 "all pages, unless --page is given.")
              .arg(exportSuffixes().join(", ")),
          "o"},
         {"size", "WxH", Tr::tr("The image size in pixels.")},
         {"theme", "NAME", Tr::tr("light (default), dark or high-contrast.")},
         {"layout", "NAME", Tr::tr("side-by-side or overlay.")},
         {"landscape", "NAME", Tr::tr("The objective plot: contours (the curve in 1-D), surface or basins.")},
         {"swarm", "N", Tr::tr("Add N runs with starting points spread over the view.")},
         {"draw", "NAME[,…]", Tr::tr("Overlays for the plot: %1.").arg(listEnumNames<Overlay>().join(", "))},
         {"chart", "NAME",
          Tr::tr("Replace the loss chart by a learning rate sweep of the first run: steps-needed, long-run "
                 "(a bifurcation diagram) or momentum.")},
         {"step", "N", Tr::tr("The step to show, or the last step of a GIF (default: the end).")},
         {"speed", "S", Tr::tr("A GIF's steps per second (default: 5, or enough to fit in a minute).")},
         {"without", "PART[,…]",
          Tr::tr("Omit any of: formula, verdicts, loss, landscape. A handout without verdicts has no "
                 "answers.")}},
        runExport,
        Command::Runtime::Offscreen};
}

} // namespace downhill
