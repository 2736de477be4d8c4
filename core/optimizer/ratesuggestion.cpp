// Optimizer::suggestRate: runs a sweep of round learning rates and selects the best.
#include "core/numerics/roundnumbers.h"
#include "core/optimizer/batchrunner.h"
#include "core/optimizer/method.h"
#include "core/optimizer/optimizer.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

constexpr int candidateCount = 12;     // four decades of the 1-2-5 series
constexpr int lowerCandidateCount = 7; // below the initial guess, which tends to be too large
constexpr int fallbackCandidate = lowerCandidateCount - 2; // preferred if no candidate is stable
constexpr double sweepOpBudget = 2e7;                      // keeps the call interactive
constexpr double maxTrialStepCount = 500;
constexpr int minTrialStepCount = 10; // shorter runs do not distinguish the candidates

int findRoundRateIndex(double rate)
{
    constexpr int fallbackIndex = -3;            // a learning rate of 0.1
    constexpr Interval rateRange{1e-100, 1e100}; // keeps every candidate far from underflow and overflow
    return std::isnormal(rate)
               ? oneTwoFiveSeries.estimateIndex(std::clamp(rate, rateRange.low, rateRange.high))
               : fallbackIndex;
}

// Estimates the gradient's Lipschitz constant along −∇f, which bounds the stable rate of gradient descent.
double estimateCurvature(Evaluator &evaluator, PointView start)
{
    const Point gradient = evaluator.evaluateGradient(start);
    // With badly scaled parameters the initial `h` can be far too long, and even overflow.
    constexpr int maxReductionCount = 20;
    constexpr double initialOffset = 1e-2;    // of 1 + |x|
    constexpr double offsetDivisor = 10;      // the estimate is needed only to an order of magnitude
    constexpr double maxRelativeChange = 0.5; // of ∇f; a larger change does not measure the local curvature
    double h = initialOffset * (1 + norm(start));
    for (int attempt = 0;; ++attempt, h /= offsetDivisor) {
        const double change =
            distance(evaluator.evaluateGradient(addScaled(start, -h / norm(gradient), gradient)), gradient);
        if (change <= maxRelativeChange * norm(gradient) || attempt == maxReductionCount)
            return change / h;
    }
}

} // namespace

double Optimizer::suggestRate(PointView start, const StoppingCriteria &criteria) const
{
    const Method &method = *findMethod(m_program.options.method);
    if (method.rateKind == Method::RateKind::Dimensionless && m_program.options.customRule.isEmpty())
        return method.rateFactor;

    const double stepBudget = sweepOpBudget / (candidateCount * estimateStepCost());
    // Half of the budget is reserved for extending the runs past their step limit.
    const StoppingCriteria trialCriteria{
        int(std::min({double(criteria.maxSteps), maxTrialStepCount, stepBudget / 2})),
        criteria.effectiveTolerance()};
    BatchRunner runner(m_program, trialCriteria, {int(stepBudget)});
    const double initialGuess = method.rateKind == Method::RateKind::StepLength
                                    ? 1 + norm(start)
                                    : 1 / estimateCurvature(runner.stepper().evaluator(), start);
    const int guessIndex = findRoundRateIndex(initialGuess * method.rateFactor);
    if (trialCriteria.maxSteps < minTrialStepCount)
        return oneTwoFiveSeries.at(guessIndex);

    std::vector<double> learningRates(candidateCount);
    for (int i = 0; i < candidateCount; ++i)
        learningRates[i] = oneTwoFiveSeries.at(guessIndex - lowerCandidateCount + i);
    std::vector<double> finalValues(candidateCount);
    constexpr double minVisibleStepCount = 3; // to cover 1 + |x|, the typical scale of the plot
    const double maxFirstStepLength = (1 + norm(start)) / minVisibleStepCount;
    std::array<bool, candidateCount> hasLongFirstStep{};
    const auto recordStep = [&](const LaneBlock &block, int n) {
        for (int lane = 0; lane < block.laneCount; ++lane) {
            const int i = block.runIndices[lane];
            finalValues[i] = m_program.sign * block.value()[lane];
            if (n == 0)
                hasLongFirstStep[i] = std::sqrt(block.squaredStepLength(lane)) > maxFirstStepLength;
        }
    };
    const auto terminations = runner.runRateSweep(start, learningRates, {}, recordStep);

    // Converged runs rank first, by step count, then other stable runs, by final value. A long first step
    // ranks last, since it makes a poor plot.
    const auto computeRank = [&](int i) {
        const OutcomeKind kind = terminations[i].kind;
        const bool isStable =
            kind == OutcomeKind::Unfinished || kind == OutcomeKind::Hovering || kind == OutcomeKind::Stalled;
        if (kind == m_program.targetOutcome())
            return std::tuple(hasLongFirstStep[i], 0, double(terminations[i].stepCount));
        return isStable ? std::tuple(hasLongFirstStep[i], 1, finalValues[i])
                        : std::tuple(true, 2, double(std::abs(i - fallbackCandidate)));
    };
    return learningRates[std::ranges::min(std::views::iota(0, candidateCount), {}, computeRank)];
}

} // namespace downhill
