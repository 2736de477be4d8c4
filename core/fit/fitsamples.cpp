#include "core/fit/fitsamples.h"

#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/random.h"
#include "core/base/tr.h"
#include "core/fit/fitmodel.h"
#include "core/fit/quadrature.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace downhill {
namespace {

// `values` must be finite and not empty.
Interval computeRange(PointView values)
{
    // Eigen's reductions are vectorized; std::minmax_element branches on each pair.
    const auto array = Eigen::ArrayXd::Map(values.data(), Eigen::Index(values.size()));
    return {array.minCoeff(), array.maxCoeff()};
}

Quadrature::Function compileIntegrand(const Graph &graph, NodeId root)
{
    return std::bind_front(&CompiledModel::evaluate, CompiledModel(graph, root), PointView());
}

FitSamples wrapData(const std::shared_ptr<const DataSet> &data)
{
    return {.points = data, .xRange = computeRange(data->x), .yRange = computeRange(data->y)};
}

Expected<FitSamples> makeDataSamples(const FitOptions &options)
{
    const DataSet &data = *options.data;
    if (data.x.empty())
        return makeError(Tr::tr("The data has no points; a fit needs at least 1."), InputId::Data);
    if (const int rowCount = int(data.x.size()); rowCount > limit::maxDataRowCount)
        return makeError(Tr::tr("The data has %1 row(s); the limit is %2.", nullptr, rowCount)
                             .arg(formatCount(rowCount), formatCount(limit::maxDataRowCount)),
                         InputId::Data);
    if (data.x.size() != data.y.size() || !isFinite(data.x) || !isFinite(data.y))
        return makeError(Tr::tr("Invalid data: each point must have a finite x and a finite y."),
                         InputId::Data);
    if (options.loss == Loss::Logistic) {
        const auto invalidLabel = std::ranges::find_if(data.y, [](double y) { return y != 0 && y != 1; });
        if (invalidLabel != data.y.end())
            return makeError(Tr::tr("The logistic loss requires each %1 to be 0 or 1, but point %2 has %3.")
                                 .arg(data.yName, formatCount(invalidLabel - data.y.begin() + 1),
                                      formatRoundTrip(*invalidLabel)),
                             InputId::Loss);
    }
    return wrapData(options.data);
}

} // namespace

Standardization computeStandardization(const FitOptions &options)
{
    if (!options.data)
        return {options.targetInterval.interpolate(0.5), options.targetInterval.length() / std::sqrt(12.0)};
    const std::vector<double> &xs = options.data->x;
    if (xs.empty())
        return {};
    // Shifted by the first value, so that equal values have a deviation of exactly 0.
    const auto computeMean = [&](auto term) {
        return std::transform_reduce(xs.begin(), xs.end(), 0.0, std::plus(), term) / double(xs.size());
    };
    const double mean = xs[0] + computeMean([&](double x) { return x - xs[0]; });
    const double deviation = std::sqrt(computeMean([&](double x) { return (x - mean) * (x - mean); }));
    return {mean, std::isnormal(deviation) ? deviation : 1};
}

Expected<FitSamples> makeSamples(const FitOptions &options, const FitModel &model)
{
    if (options.data)
        return makeDataSamples(options);
    const auto target =
        parseUnivariateFormula(options.target, "x").transform_error(attributeTo(InputId::Target));
    if (!target)
        return std::unexpected(target.error());
    const Interval &interval = options.targetInterval;
    if (!(interval.length() > 0 && std::isfinite(interval.length())))
        return makeError(Tr::tr("Invalid target interval [%1, %2]: the bounds must be finite, and the lower "
                                "bound less than the upper.")
                             .arg(formatRoundTrip(interval.low), formatRoundTrip(interval.high)),
                         InputId::TargetInterval);
    return makeQuadratureSamples(*target, interval, model);
}

Expected<FitSamples> makeQuadratureSamples(const Formula &target, const Interval &interval,
                                           const FitModel &model, int subdivisionCount)
{
    Quadrature rule(interval);
    const auto evaluateTarget = compileIntegrand(target.graph, target.root);
    if (const auto result = rule.refinePanels(evaluateTarget); !result) {
        const double failureX = result.error();
        constexpr double zeroTolerance = 1e-9; // of the interval; bisection ends near a pole at 0, not on it
        const QString location = formatNumber(snapToZero(failureX, zeroTolerance * interval.length()));
        const bool isUndefined = std::isnan(evaluateTarget(Point{failureX})[0]);
        const QString message =
            isUndefined ? Tr::tr("The target function is undefined at x = %1, inside the interval.")
                        : Tr::tr("The target function cannot be integrated: the quadrature does not converge "
                                 "near x = %1.");
        return makeError(message.arg(location), InputId::Target);
    }
    const LinearModel linear = extractLinearModel(model.standardizedFormula).value_or(LinearModel());
    // A non-integrable term is not an error here: the run's diagnostics report it.
    for (const NodeId term : linear.terms)
        std::ignore = rule.refinePanels(compileIntegrand(linear.graph, term));
    auto [xs, weights] = rule.computeNodes(subdivisionCount);
    const auto points = std::make_shared<DataSet>(DataSet{.x = xs, .y = evaluateTarget(xs)});
    return FitSamples{points, std::move(weights), target, interval, computeRange(points->y)};
}

FitSamples drawSubsample(const FitSamples &samples, int maxSampleCount)
{
    if (samples.count() <= maxSampleCount)
        return samples;
    const auto data = std::make_shared<DataSet>();
    for (int i = 0; i < maxSampleCount; ++i) {
        const auto index = size_t((i + randomUniform(0, i, 0)) / maxSampleCount * (samples.count() - 1));
        data->x.push_back(samples.points->x[index]);
        data->y.push_back(samples.points->y[index]);
    }
    return wrapData(data);
}

} // namespace downhill
