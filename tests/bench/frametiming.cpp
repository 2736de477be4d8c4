#include "tests/bench/frametiming.h"

#include <qcustomplot.h>

#include <numbers>

namespace downhill::bench {
namespace {

class PaintCounter : public QObject
{
public:
    PaintCounter() { qApp->installEventFilter(this); }

    int paintCount = 0;

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        paintCount += event->type() == QEvent::Paint;
        return false;
    }
};

double measureMedianReplotMs()
{
    constexpr int gridSize = 500;
    constexpr int contourCount = 20;
    constexpr int vertexCount = 200;
    QCustomPlot plot;
    auto *map = new QCPColorMap(plot.xAxis, plot.yAxis);
    map->data()->setSize(gridSize, gridSize);
    map->data()->setRange({-1, 1}, {-1, 1});
    for (int i = 0; i < gridSize * gridSize; ++i)
        map->data()->setCell(i % gridSize, i / gridSize,
                             std::hypot(i % gridSize - gridSize / 2, i / gridSize - gridSize / 2));
    map->rescaleDataRange();
    for (int level = 1; level <= contourCount; ++level) {
        auto *contour = new QCPCurve(plot.xAxis, plot.yAxis);
        for (int i = 0; i <= vertexCount; ++i) {
            const double angle = 2 * std::numbers::pi * i / vertexCount;
            contour->addData(std::cos(angle) * level / contourCount, std::sin(angle) * level / contourCount);
        }
    }
    plot.rescaleAxes();
    plot.resize(fullHd);
    plot.setAttribute(Qt::WA_ShowWithoutActivating);
    plot.show();
    std::vector<double> timesMs(41);
    for (double &elapsedMs : timesMs)
        elapsedMs = measureMs([&] { plot.replot(); });
    return computePercentile(timesMs, 0.5);
}

} // namespace

double measureBaselineReplotMs()
{
    static const double elapsedMs = measureMedianReplotMs();
    return elapsedMs;
}

double measureFrameMs(const std::function<void()> &input)
{
    PaintCounter counter;
    const double elapsedMs = measureMs([&] {
        input();
        // A layout request or a queued replot can defer painting by one event loop iteration.
        for (int idleIterations = 0; idleIterations < 2;) {
            const int previousCount = counter.paintCount;
            QCoreApplication::processEvents();
            idleIterations = counter.paintCount == previousCount ? idleIterations + 1 : 0;
        }
    });
    if (counter.paintCount == 0)
        qFatal("The measured input caused no paint event");
    return elapsedMs;
}

void reportPercentile(Report &report, const QString &label, const std::vector<double> &timesMs,
                      double fraction, double maxRatio)
{
    report.reportSlowdown(label, computePercentile(timesMs, fraction), "plain replot",
                          measureBaselineReplotMs(), maxRatio);
}

void reportFrameTimes(Report &report, const QString &label, double maxRatio,
                      const std::function<void(int)> &input)
{
    std::vector<double> timesMs(report.isQuick() ? 60 : 300);
    for (int i = 0; i < std::ssize(timesMs); ++i)
        timesMs[i] = measureFrameMs([&] { input(i); });
    reportPercentile(report, label + ", p95", timesMs, 0.95, maxRatio);
}

} // namespace downhill::bench
