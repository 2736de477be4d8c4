// Compares a fit's loss and gradient with NumPy, and measures how import and fitting scale with the data.
#include "core/dataimport/datatable.h"
#include "core/fit/fitobjective.h"
#include "tests/bench/bench.h"
#include "tests/bench/inputs.h"

#include <cmath>

namespace downhill::bench {
namespace {

// Generates the same samples as the NumPy baseline script.
FitOptions makeSinusoidalFitOptions(int rowCount)
{
    DataSet data;
    for (int i = 0; i < rowCount; ++i) {
        data.x.push_back(3 * std::sin(i));
        data.y.push_back(std::cos(data.x.back()) + data.x.back());
    }
    return {.data = std::make_shared<DataSet>(std::move(data))};
}

void benchFitAgainstNumPy(Report &report, const QString &label, const QString &model,
                          const QString &baselineName, double minSpeedup)
{
    constexpr int rowCount = 100'000;
    const int repeatCount = report.isQuick() ? 20 : 200;
    const std::vector<double> baselineOutput = runNumPyBaseline(
        "fitbaseline.py", {baselineName, QString::number(rowCount), QString::number(repeatCount)});
    if (baselineOutput.empty())
        return report.reportSkipped(label, "NumPy is not installed");

    const ObjectivePtr fit =
        createFitObjective(parseModel(model).value(), makeSinusoidalFitOptions(rowCount)).value();
    const auto evaluator = fit->createEvaluator();
    const Point parameters{0.5, 0.6, 0.7, 0.8};
    Point lossAndGradient(1 + fit->dimension());
    const double elapsedMs = measureMinimumMs(3 * repeatCount, [&] {
        evaluator->evaluateGradients(viewBatch(parameters.data(), fit->dimension(), 1),
                                     lossAndGradient.data(),
                                     viewBatch(&lossAndGradient[1], fit->dimension(), 1));
    });
    if (!(distance(lossAndGradient, std::span(baselineOutput).subspan(1)) < 1e-9))
        qFatal("The loss or gradient differs from the NumPy baseline's");
    report.reportSpeedup(label, elapsedMs, "NumPy", baselineOutput[0], minSpeedup);
}

void benchFitScaling(Report &report)
{
    const int maxRowCount = report.isQuick() ? 200'000 : 1'000'000;
    std::array<std::array<double, 2>, 3> timesMs{};
    for (int isLarge = 0; isLarge < 2; ++isLarge) {
        const FitOptions options = makeSinusoidalFitOptions(isLarge ? maxRowCount : maxRowCount / 10);
        const QByteArray csv = formatDataAsCsv(*options.data);
        timesMs[0][isLarge] =
            measureMinimumMs(2, [&] { DataTable::parse(csv).value().extractDataSet({}).value(); });
        timesMs[1][isLarge] =
            measureMinimumMs(3, [&] { createFitObjective(parseModel("a x + b").value(), options).value(); });
        const ObjectivePtr tanhFit =
            createFitObjective(parseModel("a tanh(b x + c) + d").value(), options).value();
        timesMs[2][isLarge] = measureMinimumMs(
            10, [&] { tanhFit->createEvaluator()->evaluateGradient(Point{0.5, 0.6, 0.7, 0.8}); });
    }
    const QStringList labels{"CSV parsing", "QR reduction", "tanh gradient"};
    for (int caseIndex = 0; caseIndex < labels.size(); ++caseIndex)
        report.reportSlowdown(QString("%1, %2 rows").arg(labels[caseIndex]).arg(maxRowCount),
                              timesMs[caseIndex][1], "1/10 of the size", timesMs[caseIndex][0], 15);
}

[[maybe_unused]] const bool isFitsRegistered = registerBenchmark("fits", [](Report &report) {
    benchFitAgainstNumPy(report, "linear, 100,000 rows, QR-reduced", "a x + b", "linear", 3);
    // |b| makes the model nonlinear, which prevents the QR reduction, so every row is evaluated.
    benchFitAgainstNumPy(report, "linear, 100,000 rows, unreduced", "a x + |b|", "linear", 0);
    benchFitAgainstNumPy(report, "a tanh(bx + c) + d, 100,000 rows", "a tanh(b x + c) + d", "tanh", 3);
    benchFitScaling(report);
});

} // namespace
} // namespace downhill::bench
