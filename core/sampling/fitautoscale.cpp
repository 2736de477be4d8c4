#include "core/sampling/fitautoscale.h"

#include "core/fit/fitobjective.h"
#include "core/sampling/autoscale.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// Returns the power of ten by which a parameter must change to alter the loss substantially; 1 if that is
// between 1 and 100, or if the loss does not depend on the parameter.
double estimateParameterScale(const Objective &loss, const Point &start, int parameterIndex)
{
    SliceEvaluator line(loss, {start, parameterIndex});
    const double startLoss = line.evaluateValue(Point{start[parameterIndex]});
    // Near a good fit the loss is almost 0; the loss at the origin gives the scale of the data.
    const double originLoss = loss.createEvaluator()->evaluateValue(Point(start.size()));
    const double threshold = std::max(startLoss, std::isfinite(originLoss) ? originLoss : 0) / 2;
    if (!std::isnormal(threshold))
        return 1;

    constexpr int maxExponent = 40;
    std::vector<double> trialValues;
    for (int exponent = -maxExponent; exponent <= maxExponent; ++exponent) {
        for (const int sign : {-1, 1})
            trialValues.push_back(start[parameterIndex] + sign * std::pow(10.0, exponent));
    }
    const std::vector<double> values = line.sampleValues(trialValues);
    const auto first =
        std::ranges::find_if(values, [&](double value) { return std::abs(value - startLoss) > threshold; });
    const int exponent = int(first - values.begin()) / 2 - maxExponent;
    return first == values.end() || (exponent >= 0 && exponent <= 2) ? 1 : std::pow(10.0, exponent - 1);
}

// Returns `model` with parameter d measured in units of `scales[d]`.
Formula rescaleParameters(const FitModel &model, PointView scales)
{
    Formula scaled{.variables = model.formula.variables};
    ModelInputs inputs = model.layout.addModelInputs(scaled.graph);
    for (size_t d = 0; d < scales.size(); ++d)
        inputs.parameters[d] =
            scaled.graph.addNode(Op::Multiply, scaled.graph.addConstant(scales[d]), inputs.parameters[d]);
    scaled.root = inputs.importModel(scaled.graph, model.standardizedFormula);
    return scaled;
}

} // namespace

Bounds2D computeFitBounds(const Objective &fit, const Slice &slice, std::vector<Point> starts)
{
    constexpr double searchEvaluationCount = 1500; // what computeAutoBounds() needs for a grid search
    constexpr int minSampleCount = 32, maxSampleCount = 4096; // a subsample keeps the shape of the loss
    const double sampleBudget =
        fit.sampleCount() * estimateEvaluationBudget(autoBoundsDurationMs, fit) / searchEvaluationCount;
    const int subsampleCount = fit.leastSquares() || fit.isReductionPending()
                                   ? maxSampleCount
                                   : int(std::clamp<double>(sampleBudget, minSampleCount, maxSampleCount));
    const bool isExpensive = !fit.leastSquares() && fit.sampleCount() > subsampleCount;
    const ObjectivePtr subsampledFit = isExpensive ? createSubsampledFit(fit, subsampleCount) : nullptr;
    const Objective &loss = isExpensive ? *subsampledFit : fit;

    Point scales(fit.dimension(), 1);
    for (const int axis : {slice.xIndex, slice.yIndex}) {
        if (axis >= 0)
            scales[axis] = estimateParameterScale(loss, starts.front(), axis);
    }
    if (scales == Point(scales.size(), 1))
        return computeAutoBounds(loss, slice, starts);

    const Formula scaledModel = rescaleParameters(*fit.model(), scales);
    const ObjectivePtr scaled = createSubsampledFit(fit, subsampleCount, &scaledModel);
    for (Point &start : starts)
        std::ranges::transform(start, scales, start.begin(), std::divides());
    const Bounds2D bounds = computeAutoBounds(*scaled, slice, starts);
    const auto scaleRange = [](Interval range, double scale) {
        return clampToDrawableRange({range.low * scale, range.high * scale});
    };
    return {scaleRange(bounds.x, scales[slice.xIndex]),
            scaleRange(bounds.y, slice.isPlane() ? scales[slice.yIndex] : 1)};
}

} // namespace downhill
