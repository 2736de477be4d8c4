// Frame times of a fit during playback and while dragging a data point.
#include "tests/bench/frametiming.h"
#include "tests/bench/inputs.h"
#include "tests/support/windowfixture.h"
#include "ui/plots/fit/modelplot.h"

namespace downhill::bench {
namespace {

void benchDataPointDrag(Report &report, const QString &model)
{
    WindowFixture fixture(makeSceneWithRows(model, 100), fullHd);
    fixture.session.playback().seek(200);
    auto *plot = fixture.window.findChild<ModelPlot *>();
    const DataSet data = *fixture.scene().fit->data;
    QTest::mousePress(plot, Qt::LeftButton, {},
                      plot->transform().mapToPixel({data.x[0], data.y[0]}).toPoint());
    reportFrameTimes(report, "dragging 1 point of 100, " + model, 3, [&](int i) {
        QTest::mouseMove(plot,
                         plot->transform().mapToPixel({2 * std::cos(i * 0.1), std::sin(i * 0.1)}).toPoint());
    });
    QTest::mouseRelease(plot, Qt::LeftButton);
}

[[maybe_unused]] const bool isFitWindowRegistered = registerBenchmark("fit-window", [](Report &report) {
    measureBaselineReplotMs();
    {
        WindowFixture fixture(findExample("fit-sine")->scene, fullHd);
        reportFrameTimes(report, "playback of the sine fit", 3,
                         [&](int i) { fixture.session.playback().seek(1 + i * 3.3); });
    }
    benchDataPointDrag(report, "a x + b");
    benchDataPointDrag(report, "a tanh(b x)");
});

} // namespace
} // namespace downhill::bench
