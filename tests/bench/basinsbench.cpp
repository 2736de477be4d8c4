// Compares the `downhill basins` process, which also classifies outcomes, with loops that only iterate.
#include "core/base/geometry.h"
#include "tests/bench/bench.h"
#include "tests/bench/process.h"

#include <QThread>

#include <array>

namespace downhill::bench {
namespace {

struct BasinsCase
{
    const char *name; // selects the gradient in basinsbaseline.py
    const char *formula;
    double halfWidth;
    double rate;
};

constexpr auto basinsCases = std::to_array<BasinsCase>({
    {"himmelblau", "(x^2+y-11)^2+(x+y^2-7)^2", 5, 0.004},
    {"camel", "(4-2.1x^2+x^4/3)x^2+xy+(4y^2-4)y^2", 2, 0.01},
    {"quadratic", "x^2+9y^2", 5, 0.02},
    {"rastrigin", "20+x^2+y^2-10cos(2 pi x)-10cos(2 pi y)", 5, 0.002},
    {"sinusoid", "sin x cos y + (x^2+y^2)/10", 6, 0.05},
    {"two_gaussians", "-2exp(-((x-1.2)^2+y^2))-exp(-((x+1.2)^2+y^2))", 4, 0.1},
    {"gaussian_derivative", "x exp(-x^2-y^2) + (x^2+y^2)/20", 3, 0.2},
});

constexpr int basinsStepCount = 200;

ResourceUsage runBasinsProcess(const BasinsCase &testCase, int size, int threadCount,
                               const QStringList &extraArguments = {"--tol", "0"})
{
    const QString options = QString("--view -%1,%1,-%1,%1 --size %2 --rate %3 --steps %4")
                                .arg(testCase.halfWidth)
                                .arg(size)
                                .arg(testCase.rate)
                                .arg(basinsStepCount);
    return runProgram(QStringList{"basins", "--formula", testCase.formula} + options.split(' ') +
                          extraArguments,
                      threadCount);
}

double measureBasinsMs(const BasinsCase &testCase, int size, int threadCount, int repeatCount)
{
    return measureMinimumMs(repeatCount, [&] { runBasinsProcess(testCase, size, threadCount); });
}

// A lower bound on the time: the compiler keeps a few SIMD vectors of iterates in registers across all steps.
#if defined(__x86_64__) && defined(__linux__)
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
double runCompiledHimmelblau(int size, double halfWidth, double rate)
{
    constexpr int laneCount = 32;
    double sum = 0;
    for (int firstIndex = 0; firstIndex < size * size; firstIndex += laneCount) {
        std::array<double, laneCount> xs{};
        std::array<double, laneCount> ys{};
        for (int i = 0; i < laneCount; ++i) {
            xs[i] = Interval{-halfWidth, halfWidth}.cellCenter((firstIndex + i) % size, size);
            ys[i] = Interval{-halfWidth, halfWidth}.cellCenter((firstIndex + i) / size, size);
        }
        for (int n = 0; n < basinsStepCount; ++n) {
            for (int i = 0; i < laneCount; ++i) {
                const double a = xs[i] * xs[i] + ys[i] - 11;
                const double b = xs[i] + ys[i] * ys[i] - 7;
                xs[i] -= rate * (4 * a * xs[i] + 2 * b);
                ys[i] -= rate * (2 * a + 4 * b * ys[i]);
            }
        }
        for (int i = 0; i < laneCount; ++i)
            sum += xs[i] * xs[i] + ys[i] * ys[i];
    }
    return sum;
}

void benchBasinsAgainstNumPy(Report &report)
{
    // Quick mode times NumPy on a smaller grid and extrapolates, since it processes fixed-size blocks.
    const int size = 1024;
    const int baselineSize = report.isQuick() ? 256 : size;
    std::vector<double> measuredMs;
    std::vector<double> numpyMs;
    for (const BasinsCase &testCase : basinsCases) {
        if (report.isQuick() &&
            !QStringList{"himmelblau", "rastrigin", "gaussian_derivative"}.contains(testCase.name))
            continue;
        const auto baseline = runNumPyBaseline(
            "basinsbaseline.py",
            {testCase.name, QString::number(baselineSize), QString::number(testCase.halfWidth),
             QString::number(testCase.rate), QString::number(basinsStepCount)});
        if (baseline.empty())
            return report.reportSkipped("against NumPy", "NumPy is not installed");
        numpyMs.push_back(baseline[0] * size * size / baselineSize / baselineSize);
        measuredMs.push_back(measureBasinsMs(testCase, size, 1, report.isQuick() ? 1 : 2));
        report.reportSpeedup(QString("1024² × 200 steps, %1").arg(testCase.name), measuredMs.back(), "NumPy",
                             numpyMs.back(), 1.5);
    }
    report.reportSpeedup("geometric mean", computeGeometricMean(measuredMs), "NumPy",
                         computeGeometricMean(numpyMs), 3);
    volatile double sum = 0;
    const double compiledMs = measureMinimumMs(
        2, [&] { sum = runCompiledHimmelblau(size, basinsCases[0].halfWidth, basinsCases[0].rate); });
    report.reportSlowdown("himmelblau", measuredMs[0], "compiled C++", compiledMs);
}

void benchBasinsScaling(Report &report)
{
    const BasinsCase &testCase = basinsCases[0];
    const int largeSize = report.isQuick() ? 1619 : 3238; // √10 × smallSize
    const int smallSize = report.isQuick() ? 512 : 1024;
    const ResourceUsage singleThreadUsage = runBasinsProcess(testCase, largeSize, 1);
    report.reportSlowdown("10× the pixels", singleThreadUsage.elapsedMs, "1/10 of the size",
                          measureBasinsMs(testCase, smallSize, 1, 2), 11);
    if (singleThreadUsage.peakBytes > 0)
        report.reportUpperBound("peak memory of the process",
                                singleThreadUsage.peakBytes / largeSize / largeSize, "bytes per pixel", 32);
    if (QThread::idealThreadCount() > 1)
        report.reportSpeedup("2 threads", measureBasinsMs(testCase, largeSize, 2, 2), "1 thread",
                             singleThreadUsage.elapsedMs, 1.8);
    if (report.isQuick())
        return;
    const double gradientDescentMs = runBasinsProcess(testCase, 256, 1, {}).elapsedMs;
    for (const char *method :
         {"momentum", "adam", "backtracking", "line-search", "conjugate", "bfgs", "newton", "neighbours"}) {
        BasinsCase methodCase = testCase;
        methodCase.rate = QStringList{"adam", "neighbours"}.contains(method) ? 0.1
                          : qstrcmp(method, "momentum") == 0                 ? 0.002
                                                                             : 1;
        report.reportSlowdown(QString("256², %1").arg(method),
                              runBasinsProcess(methodCase, 256, 1, {"--method", method}).elapsedMs,
                              "gradient descent", gradientDescentMs);
    }
}

[[maybe_unused]] const bool isBasinsRegistered = registerBenchmark("basins", [](Report &report) {
    benchBasinsAgainstNumPy(report);
    benchBasinsScaling(report);
});

} // namespace
} // namespace downhill::bench
