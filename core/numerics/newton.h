// The damped Newton iteration that locates a stationary point (Nocedal and Wright, 2006, sections 3.4 and
// 11.2). The caller supplies the treatment of a singular or indefinite Hessian, and the stopping criterion.
#pragma once

#include "core/objective/objective.h"

#include <functional>

namespace downhill {

struct NewtonState
{
    enum class Status { Running, Stopped, SmallStep, LineSearchFailed, IterationLimit };
    Point point;
    Point gradient;
    int stepCount = 0;
    double damping = 0; // the multiple of its direction that the last step took
    Status status = Status::Running;
};

struct NewtonStep
{
    Point direction;
    double initialDamping = 1;
    double minDamping = 0; // the line search fails at or below this
    bool isSmall = false;  // the iteration ends after this step
};

struct NewtonOptions
{
    // What a step must reduce. GradientNorm converges to saddles and maxima too; None takes every step.
    enum class Merit { None, GradientNorm, Value };
    int maxStepCount = 0;
    Merit merit = Merit::None;
    double sign = 1; // Merit::Value is sign · f
    double backtrackingFactor = 0.5;
    std::function<bool(const NewtonState &)> shouldContinue;
    std::function<NewtonStep(const NewtonState &, const std::vector<double> &hessian)> computeStep;
};

// Returns the last accepted iterate. `gradient` is the gradient at `start`.
NewtonState refineByNewton(Evaluator &evaluator, PointView start, Point gradient,
                           const NewtonOptions &options);

} // namespace downhill
