// Frame times of the basin, multi-start, surface and sweep views, and the time to cancel a basin map.
#include "core/analysis/basins.h"
#include "tests/bench/frametiming.h"
#include "tests/support/windowfixture.h"
#include "ui/panels/detailtabs.h"

#include <thread>

namespace downhill::bench {
namespace {

Scene makeHimmelblauScene(PlotKind plotKind, PlotLayout layout)
{
    Scene scene{.formula = "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
                .start = {0, 0},
                .runs = {{.learningRate = 0.01},
                         {.learningRate = 0.005, .styleIndex = 1},
                         {.learningRate = 0.02, .styleIndex = 2}}};
    scene.view.x = scene.view.y = Interval{-5, 5};
    scene.view.plotKind = plotKind;
    scene.view.layout = layout;
    return scene;
}

void benchAnalysisFrames(Report &report, PlotLayout layout)
{
    const QString suffix = layout == PlotLayout::Overlay ? ", overlay" : ", three plots";
    WindowFixture fixture(makeHimmelblauScene(PlotKind::Basins, layout), fullHd);
    const auto edit = [&](const QString &mergeKey, const Document::Edit &change) {
        fixture.session.document().edit("edit", change, mergeKey).value();
    };
    const auto showPlot = [&](PlotKind plotKind, int startCount) {
        edit({}, [&](Scene &scene) {
            scene.runs[0].learningRate = 0.01;
            scene.view.plotKind = plotKind;
            scene.view.multiStart.startCount = startCount;
        });
        fixture.session.playback().seek(200);
        fixture.waitUntilIdle();
    };
    // The rates range over convergence, oscillation, which is the most expensive to classify, and divergence.
    showPlot(PlotKind::Basins, 0);
    reportFrameTimes(report, "rate slider, basin map" + suffix, 5, [&](int i) {
        const double rate = 0.004 * std::pow(1.04, 60 - std::abs(i % 120 - 60));
        edit("rate", [rate](Scene &scene) { scene.runs[0].learningRate = rate; });
    });

    showPlot(PlotKind::Contours, 10'000);
    reportFrameTimes(report, "playback of 10,000 starts" + suffix, 5,
                     [&](int i) { fixture.session.playback().seek(std::fmod(0.1 + i * 0.37, 30)); });

    showPlot(PlotKind::Surface, 0);
    const QPoint dragOrigin(30, 80);
    QTest::mousePress(fixture.firstPlot(), Qt::LeftButton, {}, dragOrigin);
    reportFrameTimes(report, "rotating the surface" + suffix, 5, [&](int i) {
        QTest::mouseMove(fixture.firstPlot(), dragOrigin + QPoint(5 + 5 * i, i % 40));
    });
    QTest::mouseRelease(fixture.firstPlot(), Qt::LeftButton);

    if (layout == PlotLayout::Overlay)
        return;
    DetailTabs &tabs = fixture.window.detailTabs();
    tabs.setCurrentIndex(int(tabs.titles().indexOf("Step sizes")));
    showPlot(PlotKind::Contours, 0);
    reportFrameTimes(report, "moving the start, rate sweep" + suffix, 5, [&](int i) {
        edit("start", [i](Scene &scene) { scene.start = {std::cos(i * 0.1), std::sin(i * 0.1)}; });
    });
}

void benchBasinMapCancellation(Report &report)
{
    const CompiledScene compiledScene =
        compileScene(makeHimmelblauScene(PlotKind::Basins, PlotLayout::Overlay)).value();
    std::vector<double> timesMs;
    for (const double rate : {0.001, 0.01, 0.02, 0.03, 0.04}) {
        std::jthread worker([&](const std::stop_token &stopToken) {
            computeBasinMap(*compiledScene.optimizers[0], rate, {},
                            {compiledScene.slice(), computeViewport(compiledScene), 1500, 700}, {stopToken});
        });
        // The delay is fixed because progress is reported only between tiles, and a user cancels mid-tile.
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        timesMs.push_back(measureMs([&] {
            worker.request_stop();
            worker.join();
        }));
    }
    reportPercentile(report, "canceling a basin map, maximum", timesMs, 1, 5);
}

[[maybe_unused]] const bool isAnalysisRegistered = registerBenchmark("analysis-views", [](Report &report) {
    measureBaselineReplotMs();
    benchAnalysisFrames(report, PlotLayout::SideBySide);
    if (!report.isQuick())
        benchAnalysisFrames(report, PlotLayout::Overlay);
    benchBasinMapCancellation(report);
});

} // namespace
} // namespace downhill::bench
