#include "core/numerics/newton.h"

#include <cmath>

namespace downhill {
namespace {

// Backtracks along `step`, and moves `state` to the first acceptable point. Returns false if there is none.
bool takeDampedStep(Evaluator &evaluator, NewtonState &state, const NewtonStep &step,
                    const NewtonOptions &options)
{
    using enum NewtonOptions::Merit;
    constexpr double valueRoundoff = 1e-14; // relative; near the solution f changes by less than this
    const double value = options.merit == Value ? options.sign * evaluator.evaluateValue(state.point) : 0;
    const double maxMerit = value + valueRoundoff * std::abs(value);
    for (double damping = step.initialDamping; damping > step.minDamping;
         damping *= options.backtrackingFactor) {
        Point trial = addScaled(state.point, damping, step.direction);
        if (options.merit == Value && !(options.sign * evaluator.evaluateValue(trial) <= maxMerit))
            continue;
        Point gradient = evaluator.evaluateGradient(trial);
        if (options.merit == GradientNorm &&
            !(norm(gradient) < norm(state.gradient) && std::isfinite(evaluator.evaluateValue(trial))))
            continue;
        state = {std::move(trial), std::move(gradient), state.stepCount + 1, damping};
        return true;
    }
    return false;
}

} // namespace

NewtonState refineByNewton(Evaluator &evaluator, PointView start, Point gradient,
                           const NewtonOptions &options)
{
    using enum NewtonState::Status;
    NewtonState state{Point(start.begin(), start.end()), std::move(gradient)};
    while (state.status == Running) {
        if (!options.shouldContinue(state))
            state.status = Stopped;
        else if (state.stepCount == options.maxStepCount)
            state.status = IterationLimit;
        else if (const NewtonStep step = options.computeStep(state, evaluator.evaluateHessian(state.point));
                 !isFinite(step.direction) || !takeDampedStep(evaluator, state, step, options))
            state.status = LineSearchFailed;
        else if (step.isSmall)
            state.status = SmallStep;
    }
    return state;
}

} // namespace downhill
