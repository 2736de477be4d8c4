// A single run of a million steps, which is latency-bound. Unlike the baselines, Downhill also records every
// step and classifies the outcome.
#include "core/optimizer/optimizer.h"
#include "tests/bench/baselines.h"
#include "tests/bench/bench.h"

#include <cmath>

namespace downhill::bench {
namespace {

using Vector2 = std::array<double, 2>;

// Small enough that no run terminates early or reaches subnormal numbers, which are slow.
constexpr double longRunRate = 1e-8;

template <typename Gradient>
Vector2 runBaselineDescent(Gradient computeGradient, int dimension, Vector2 x, int stepCount, bool isAdam)
{
    Vector2 m{};
    Vector2 v{};
    double decay1 = 1;
    double decay2 = 1;
    for (int n = 0; n < stepCount; ++n) {
        const Vector2 g = computeGradient(x);
        decay1 = decay1 > 1e-300 ? decay1 * 0.9 : 0;
        decay2 = decay2 > 1e-300 ? decay2 * 0.999 : 0;
        for (int d = 0; d < dimension; ++d) {
            if (isAdam) {
                m[d] = 0.9 * m[d] + 0.1 * g[d];
                v[d] = 0.999 * v[d] + 0.001 * g[d] * g[d];
            }
            x[d] -=
                longRunRate * (isAdam ? m[d] / (1 - decay1) / (std::sqrt(v[d] / (1 - decay2)) + 1e-8) : g[d]);
        }
    }
    return x;
}

Vector2 computeHimmelblauGradient(const Vector2 &point)
{
    const auto [x, y] = point;
    const double a = x * x + y - 11;
    const double b = x + y * y - 7;
    return {4 * a * x + 2 * b, 2 * a + 4 * b * y};
}

void benchLongRun(Report &report, const QString &method)
{
    const int stepCount = report.isQuick() ? 100'000 : 1'000'000;
    const int repeatCount = 2;
    const Vector2 start{1.3, 0.7};
    const bool isAdam = method == "adam";
    std::vector<double> measuredMs;
    std::vector<double> muparserMs;
    for (const BaselineFormula &formula : baselineFormulas) {
        const OptimizerPtr optimizer =
            Optimizer::create(formula.createObjective(), {.method = method}).value();
        RunPtr run;
        measuredMs.push_back(measureMinimumMs(repeatCount, [&] {
            run = optimizer->run(PointView(start).first(formula.dimension), longRunRate, {stepCount, 0});
        }));

        MuParserBaseline f(formula.text);
        const auto computeCentralDifferences = [&](const Vector2 &point) {
            constexpr double h = 1e-6;
            const auto [x, y] = point;
            return Vector2{(f(x + h, y) - f(x - h, y)) / (2 * h),
                           formula.dimension == 2 ? (f(x, y + h) - f(x, y - h)) / (2 * h) : 0};
        };
        Vector2 finalIterate{};
        const auto measureBaselineMs = [&](auto computeGradient) {
            const double elapsedMs = measureMinimumMs(repeatCount, [&] {
                finalIterate =
                    runBaselineDescent(computeGradient, formula.dimension, start, stepCount, isAdam);
            });
            if (run->lastStep() != stepCount || !(distance(run->point(stepCount), finalIterate) < 1e-6))
                qFatal("The final iterates of Downhill and the baseline differ for %s", formula.id);
            return elapsedMs;
        };
        muparserMs.push_back(measureBaselineMs(computeCentralDifferences));
        if (qstrcmp(formula.id, "himmelblau") == 0)
            report.reportSlowdown(
                method + " on Himmelblau", measuredMs.back(), "compiled C++",
                measureBaselineMs([](const Vector2 &point) { return computeHimmelblauGradient(point); }));
    }
    report.reportSpeedup(QString("%1, %2 steps, geometric mean").arg(method).arg(stepCount),
                         computeGeometricMean(measuredMs), "muparser with finite differences",
                         computeGeometricMean(muparserMs), 1);
}

[[maybe_unused]] const bool isLongRunRegistered = registerBenchmark("long-run", [](Report &report) {
    benchLongRun(report, "gd");
    benchLongRun(report, "adam");
});

} // namespace
} // namespace downhill::bench
