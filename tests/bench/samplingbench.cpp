// Evaluates each two-variable example on a 1024×1024 grid, on one core.
#include "core/eval/simddispatch.h"
#include "tests/bench/baselines.h"
#include "tests/bench/bench.h"

#include <cmath>

namespace downhill::bench {
namespace {

void benchSampling(Report &report)
{
    constexpr int size = 1024;
    const int repeatCount = report.isQuick() ? 1 : 3;
    std::vector<double> axis(size);
    for (int i = 0; i < size; ++i)
        axis[i] = Interval{-4, 4}.cellCenter(i, size);
    std::vector<double> values(size_t(size) * size);
    std::vector<double> baselineValues(values.size());

    std::vector<double> tapeMs;
    std::vector<double> muparserMs;
    std::vector<double> exprtkMs;
    for (const BaselineFormula &formula : baselineFormulas) {
        if (formula.dimension != 2)
            continue;
        const ObjectivePtr objective = formula.createObjective();
        tapeMs.push_back(measureMinimumMs(3 * repeatCount, [&] {
            objective->createEvaluator()->evaluateGrid({{0, 0}, 0, 1}, axis, axis, values.data());
        }));
        exprtkMs.push_back(measureExprTkGridMs(formula.text, axis, axis, baselineValues.data(), repeatCount));
        MuParserBaseline baseline(formula.text);
        muparserMs.push_back(measureMinimumMs(repeatCount, [&] {
            for (size_t i = 0; i < baselineValues.size(); ++i)
                baselineValues[i] = baseline(axis[i % size], axis[i / size]);
        }));
        if (!(distance(values, baselineValues) < 1e-12 * norm(values)))
            qFatal("The values of Downhill and the baseline differ for %s", formula.id);
        if (!report.isQuick())
            report.reportSpeedup(formula.id, tapeMs.back(), "muparser", muparserMs.back());
    }
    const QString label = QString("1024² values, geometric mean (%1)").arg(instructionSetName());
    report.reportSpeedup(label, computeGeometricMean(tapeMs), "muparser", computeGeometricMean(muparserMs),
                         25);
    if (exprtkMs.front() > 0)
        report.reportSpeedup(label, computeGeometricMean(tapeMs), "ExprTk", computeGeometricMean(exprtkMs),
                             8);
    else
        report.reportSkipped("against ExprTk",
                             "configure with -DEXPRTK_INCLUDE_DIR=<directory of exprtk.hpp>");
}

[[maybe_unused]] const bool isSamplingRegistered = registerBenchmark("sampling", benchSampling);

} // namespace
} // namespace downhill::bench
