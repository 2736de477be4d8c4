#include "core/analysis/sweep.h"
#include "core/fit/minibatchsampler.h"
#include "core/scene/viewport.h"
#include "core/termination/hessianspectrum.h"
#include "tests/core/lessons/lessontextchecker.h"

#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace downhill {

SceneMetrics::SceneMetrics(const Scene &scene)
    : m_compiledScene(compileScene(scene).value()), m_runs(computeRuns(m_compiledScene))
{
}

SceneMetrics SceneMetrics::withEdit(const Edit &edit) const
{
    Scene copy = scene();
    edit(copy);
    return SceneMetrics(copy);
}

SceneMetrics SceneMetrics::withRate(double rate) const
{
    return withEdit([&](Scene &copy) { copy.runs[0].learningRate = rate; });
}

SceneMetrics SceneMetrics::withMaxSteps(int maxSteps) const
{
    return withEdit([&](Scene &copy) { copy.criteria.maxSteps = maxSteps; });
}

SceneMetrics SceneMetrics::withMomentum(double rate, double beta) const
{
    return withEdit([&](Scene &copy) {
        copy.runs = {{.learningRate = rate, .method = "momentum", .hyperparameters = {{"beta", beta}}}};
    });
}

SceneMetrics SceneMetrics::withStart(const Point &start) const
{
    return withEdit([&](Scene &copy) { copy.start = start; });
}

SceneMetrics SceneMetrics::withMaximize() const
{
    return withEdit([](Scene &copy) { copy.runs[0].maximize = true; });
}

double SceneMetrics::scheduledRate(int n, int run) const
{
    return m_compiledScene.optimizers[run]->traceStep(*m_runs[run], n).learningRate;
}

double SceneMetrics::sumRates() const
{
    double sum = 0;
    for (int n = 0; n < stepCount(); ++n)
        sum += scheduledRate(n);
    return sum;
}

double SceneMetrics::beta(int run) const
{
    const auto &hyperparameters = scene().runs[run].hyperparameters;
    return hyperparameters.contains("beta") ? hyperparameters.at("beta") : NAN;
}

double SceneMetrics::contractionFactor(int run) const
{
    return m_runs[run]->gradient(1)[0] / m_runs[run]->gradient(0)[0];
}

int SceneMetrics::findClosestStep(double targetX) const
{
    return std::ranges::min(std::views::iota(0, stepCount() + 1), {},
                            [&](int n) { return std::abs(x(n) - targetX); });
}

double SceneMetrics::findMinX(int firstStep) const
{
    return x(std::ranges::min(std::views::iota(firstStep, stepCount() + 1), {}, [&](int n) { return x(n); }));
}

double SceneMetrics::findMaxX(int firstStep) const
{
    return x(std::ranges::max(std::views::iota(firstStep, stepCount() + 1), {}, [&](int n) { return x(n); }));
}

double SceneMetrics::computeMeanTailStep(int run) const
{
    constexpr int tailLength = 40;
    double sum = 0;
    for (int n = stepCount(run); n > stepCount(run) - tailLength; --n)
        sum += m_runs[run]->stepLength(n);
    return sum / tailLength;
}

int SceneMetrics::findMinStepCount() const
{
    const std::optional<Sweep> sweep = sweepRates(*m_compiledScene.optimizers[0], scene().start,
                                                  makeLogspace({1e-3, 1}, 3000), scene().criteria);
    return withRate(*sweep->bestRate).stepCount();
}

bool SceneMetrics::hasOrthogonalSteps(int run) const
{
    const Run &trajectory = *m_runs[run];
    return std::ranges::all_of(std::views::iota(1, stepCount(run)), [&](int n) {
        const Point previousStep = addScaled(trajectory.point(n), -1, trajectory.point(n - 1));
        const Point nextStep = addScaled(trajectory.point(n + 1), -1, trajectory.point(n));
        return std::abs(dot(previousStep, nextStep)) < 1e-3 * norm(previousStep) * norm(nextStep);
    });
}

bool SceneMetrics::hasSameTrajectory(const SceneMetrics &other) const
{
    return stepCount() == other.stepCount() &&
           std::ranges::all_of(std::views::iota(0, stepCount() + 1),
                               [&](int n) { return std::abs(x(n) - other.x(n)) < 1e-12; });
}

double SceneMetrics::evaluate(const Point &point) const
{
    return m_compiledScene.objective->createEvaluator()->evaluateValue(point);
}

std::vector<double> SceneMetrics::computeCurvatures() const
{
    const auto hessian = m_compiledScene.objective->createEvaluator()->evaluateHessian(scene().start);
    std::vector<double> eigenvalues = HessianSpectrum(hessian).eigenvalues();
    std::ranges::sort(eigenvalues, {}, [](double value) { return std::abs(value); });
    return eigenvalues;
}

double SceneMetrics::findMinimizerInView() const
{
    constexpr int gridSize = 10'000;
    const auto interpolateX = [view = *scene().view.x](int i) {
        return view.interpolate(double(i) / gridSize);
    };
    const auto evaluator = m_compiledScene.objective->createEvaluator();
    return interpolateX(std::ranges::min(std::views::iota(0, gridSize), {}, [&](int i) {
        return evaluator->evaluateValue(Point{interpolateX(i)});
    }));
}

int SceneMetrics::countMinimaInView() const
{
    const auto points = findCriticalPoints(*m_compiledScene.objective,
                                           {m_compiledScene.slice(), computeViewport(m_compiledScene)});
    return int(std::ranges::count(points, OutcomeKind::Minimum, &CriticalPoint::kind));
}

int SceneMetrics::degree() const
{
    int maxExponent = 1;
    for (const QRegularExpressionMatch &power : QRegularExpression(R"(\^(\d))").globalMatch(scene().formula))
        maxExponent = std::max(maxExponent, power.captured(1).toInt());
    return maxExponent;
}

int SceneMetrics::epochLength(int run) const
{
    return computeStepsPerEpoch(sampleCount(), scene().runs[run].batchSize);
}

} // namespace downhill
