// Frame times while dragging the start, moving a slider and playing, and after a formula change.
#include "tests/bench/frametiming.h"
#include "tests/support/windowfixture.h"

#include <QSlider>

namespace downhill::bench {
namespace {

void benchStartDrag(Report &report, WindowFixture &fixture)
{
    fixture.session.playback().seek(fixture.session.playback().lastStep());
    QTest::mousePress(fixture.firstPlot(), Qt::LeftButton, {}, fixture.mapToPixel(-5, 2.5));
    reportFrameTimes(report, "dragging the start", 3, [&](int i) {
        QTest::mouseMove(fixture.firstPlot(),
                         fixture.mapToPixel(-3 + 2 * std::cos(i * 0.1), 2.5 * std::sin(i * 0.1)));
    });
    QTest::mouseRelease(fixture.firstPlot(), Qt::LeftButton, {}, fixture.mapToPixel(-5, 2.5));
}

void benchRateSlider(Report &report, WindowFixture &fixture)
{
    auto *slider = fixture.findWidget<QSlider>("Rate of run 2");
    const auto computeSliderPosition = [slider](int i) {
        return QPoint(15 + 2 * std::abs(i % 60 - 30), slider->height() / 2);
    };
    QTest::mousePress(slider, Qt::LeftButton, {}, computeSliderPosition(0));
    reportFrameTimes(report, "rate slider", 3,
                     [&](int i) { QTest::mouseMove(slider, computeSliderPosition(i + 1)); });
    QTest::mouseRelease(slider, Qt::LeftButton);
}

void benchFormulaChanges(Report &report, WindowFixture &fixture)
{
    std::vector<double> timesMs;
    for (const Example &example : builtInExamples()) {
        if (example.scene.fit || example.scene.start.size() != 2 ||
            example.scene.formula == fixture.scene().formula)
            continue;
        timesMs.push_back(measureFrameMs([&] {
            fixture.session.document().editText(
                "formula", [&](Scene &scene) { scene.formula = example.scene.formula; }, {});
            fixture.waitUntilIdle();
        }));
    }
    reportPercentile(report, "formula edit to final contours, p95", timesMs, 0.95, 10);
}

[[maybe_unused]] const bool isWindowRegistered = registerBenchmark("window", [](Report &report) {
    measureBaselineReplotMs();
    Scene scene = defaultScene();
    scene.criteria.tolerance = 0;
    WindowFixture fixture(scene, fullHd);
    reportFrameTimes(report, "playback", 3,
                     [&](int i) { fixture.session.playback().seek(std::fmod(1 + i * 3.3, 200)); });
    benchStartDrag(report, fixture);
    benchRateSlider(report, fixture);
    benchFormulaChanges(report, fixture);
});

} // namespace
} // namespace downhill::bench
