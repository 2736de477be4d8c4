// The evidence that is specific to curve fits.
#include "core/fit/fitmodel.h"
#include "core/fit/fitsamples.h"
#include "core/fit/samplereducer.h"
#include "core/formula/degree.h"
#include "core/termination/evidencecollector.h"
#include "core/termination/hessianspectrum.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace downhill {
namespace {

struct FitEvidenceCollector : EvidenceContext
{
    OutcomeKind kind;
    const FitModel &model = *objective.model();
    const FitSamples &samples = *objective.samples();
    const PointView parameters = trajectory.point(trajectory.lastStep());
    const double loss = trajectory.value(trajectory.lastStep());

    std::vector<double> evaluateModel(PointView xs) const
    {
        return evaluateCurve(*createModelCurve(objective, parameters), xs);
    }

    std::optional<double> findUndefinedInput() const
    {
        if (kind != OutcomeKind::Undefined || !isFinite(parameters))
            return std::nullopt;
        for (const auto [x, y] : std::views::zip(samples.points->x, evaluateModel(samples.points->x))) {
            if (!std::isfinite(y))
                return x;
        }
        return std::nullopt;
    }

    void detectKinks(FitEvidence &evidence) const
    {
        Graph graph = objective.sampleLoss()->graph;
        const std::vector<NodeId> kinks = findSingularities(graph, objective.sampleLoss()->value).kinks;
        const std::vector<Degree> degrees = computeDegrees(graph, objective.dimension());

        // Two reductions over samples and kinks: of the indicator that a sample is on the kink, and of its
        // sign (−1, 0 or 1). Pseudorandom weights keep opposite crossings from canceling.
        const NodeId zero = graph.addConstant(0);
        const NodeId weight = graph.addNode(
            Op::Sin, graph.addNode(Op::Add, graph.addInput(model.layout.dataInputIndex(0)),
                                   graph.addNode(Op::Cos, graph.addInput(model.layout.targetIndex()))));
        std::vector<NodeId> terms{zero, zero};
        for (const NodeId kink : kinks) {
            if (degrees[kink] == Degree::Constant)
                continue;
            terms[0] = graph.addNode(Op::Add, terms[0], graph.addNode(Op::Equal, kink, zero));
            terms[1] = graph.addNode(Op::Add, terms[1],
                                     graph.addNode(Op::Multiply, weight, graph.addNode(Op::Sign, kink)));
        }
        if (terms[0] == zero || !std::isfinite(loss))
            return;

        // Only the steps at each end of a long run are checked, to keep this cheaper than the run.
        constexpr int maxSamplesPerEnd = 20'000;
        constexpr int maxStepsPerEnd = 200;
        const int stepsPerEnd = std::clamp(maxSamplesPerEnd / samples.count(), 2, maxStepsPerEnd);
        const int lastStep = trajectory.lastStep();
        const SampleKernel kinkKernel(std::move(graph), terms, model.layout, false);
        SampleReducer reducer(kinkKernel);
        std::vector<double> weightedSignSums;
        for (int n = 0; n <= lastStep;
             n = n + 1 == stepsPerEnd ? std::max(n + 1, lastStep + 1 - stepsPerEnd) : n + 1) {
            double onKinkFraction = 0;
            reducer.computeSums({samples.points->x, samples.points->y},
                                viewBatch(trajectory.point(n).data(), trajectory.dimension, 1),
                                std::array{&onKinkFraction, &weightedSignSums.emplace_back()});
            if (onKinkFraction > 0) {
                evidence.kinkStep = n;
                return;
            }
        }
        evidence.crossesKinks = (kind == OutcomeKind::Oscillating || kind == OutcomeKind::Hovering) &&
                                weightedSignSums.size() > 1 && std::isfinite(weightedSignSums.back()) &&
                                weightedSignSums.back() != weightedSignSums[weightedSignSums.size() - 2];
    }

    bool isIllConditioned() const
    {
        constexpr double minConditionNumber = 100; // implies hundreds of steps at the best rate
        return model.isLinear &&
               (kind == OutcomeKind::Unfinished || kind == OutcomeKind::Diverged ||
                kind == OutcomeKind::Oscillating) &&
               HessianSpectrum(evaluator.evaluateHessian(Point(parameters.size()))).conditionNumber() >=
                   minConditionNumber;
    }

    std::optional<double> findUnreachedMinLoss() const
    {
        constexpr double maxExcessRatio = 1.01; // a smaller excess is barely visible in three digits
        // Fractions of the loss at the origin.
        constexpr double negligibleLoss = 1e-6;
        constexpr double roundingLoss = 1e-26; // the square of the residuals' rounding error
        const auto minLoss =
            objective.leastSquares() ? objective.leastSquares()->computeMinimumLoss() : std::nullopt;
        if (!minLoss || kind == OutcomeKind::Diverged || kind == OutcomeKind::Unbounded)
            return std::nullopt;
        const double lossAtOrigin = evaluator.evaluateValue(Point(parameters.size()));
        if (isConverged(kind) && !(loss > maxExcessRatio * *minLoss + negligibleLoss * lossAtOrigin))
            return std::nullopt;
        return *minLoss < roundingLoss * lossAtOrigin ? 0 : *minLoss;
    }

    // The tolerance is absolute, so any gradient meets it if the data's scale is small enough.
    bool hasSmallDataScale() const
    {
        constexpr double minRange = 1e-3; // its square is the default tolerance
        return isConverged(kind) && !objective.leastSquares() && !samples.target &&
               objective.sampleLoss()->kind == Loss::Squared && std::isnormal(samples.yRange.length()) &&
               samples.yRange.length() < minRange;
    }

    // A misclassified sample contributes at least ln 2, so a smaller total implies perfect separation.
    bool isSeparable() const
    {
        return objective.sampleLoss()->kind == Loss::Logistic && model.isLinear &&
               loss * objective.sampleCount() < std::numbers::ln2;
    }

    // The quadrature rule is adapted to the target and to linear features, but not to a nonlinear model.
    std::optional<double> computeRefinedLoss() const
    {
        constexpr int subdivisionCount = 3;
        constexpr double relativeTolerance = 1e-6;  // shows in the seven digits of the message
        constexpr double absoluteTolerance = 1e-20; // the loss of an exact fit
        if (!samples.target || objective.leastSquares() || !std::isfinite(loss))
            return std::nullopt;
        const auto refined = makeQuadratureSamples(*samples.target, samples.xRange, model, subdivisionCount);
        if (!refined)
            return std::nullopt;
        const std::vector<double> ys = evaluateModel(refined->points->x);
        double refinedLoss = 0;
        for (int sample = 0; sample < refined->count(); ++sample)
            refinedLoss += refined->weights[sample] * std::pow(ys[sample] - refined->points->y[sample], 2);
        const double tolerance = relativeTolerance * refinedLoss + absoluteTolerance;
        return std::abs(refinedLoss - loss) > tolerance ? std::optional(refinedLoss) : std::nullopt;
    }
};

} // namespace

FitEvidence collectFitEvidence(const EvidenceContext &context, OutcomeKind kind)
{
    const FitEvidenceCollector collector{context, kind};
    FitEvidence evidence{.isStandardized = collector.model.isStandardized,
                         .undefinedInput = collector.findUndefinedInput(),
                         .isIllConditioned = collector.isIllConditioned(),
                         .minLoss = collector.findUnreachedMinLoss(),
                         .hasSmallDataScale = collector.hasSmallDataScale(),
                         .isSeparable = collector.isSeparable(),
                         .refinedLoss = collector.computeRefinedLoss()};
    collector.detectKinks(evidence);
    return evidence;
}

} // namespace downhill
