// The typed evidence for a run's outcome. It is measured once, with the run, so that core/diagnostics can
// explain the outcome without evaluating the objective. A member is set only for the outcomes named with it.
#pragma once

#include "core/termination/nonfiniteop.h"
#include "core/termination/stationarypoint.h"
#include "core/termination/termination.h"

namespace downhill {

// What prevents or slows convergence.
enum class ConvergenceObstacle : std::uint8_t {
    Unknown,
    UnstableRate,        // at the stationary point
    LocallyUnstableRate, // at the best iterate, as on x⁴, whose curvature grows away from the minimum
    Undamped,            // no learning rate is stable
    LongSteps,           // of an update rule with no known stability limit
    KinkCrossing,
    NearbySaddle,
    DegenerateOptimum,
    IllConditioning,
    RateNearLimit,
    SmallRate,
    Underdamped,
};

// The centroid of some iterates, and their maximum distance from it.
struct BoundingBall
{
    Point center;
    double radius = 0;
};

// Empty unless the objective is a fit.
struct FitEvidence
{
    bool isStandardized = false;
    std::optional<double> undefinedInput; // the x of a sample at which the model has no value
    std::optional<int> kinkStep;          // a step at which a sample lies exactly on a kink of the loss
    bool crossesKinks = false;
    bool isIllConditioned = false;
    std::optional<double> minLoss; // the exact minimum, if the run did not reach it
    bool hasSmallDataScale = false;
    bool isSeparable = false;
    std::optional<double> refinedLoss; // by a finer quadrature rule, if that differs
};

struct OutcomeEvidence
{
    RunTraits traits;
    double finalLearningRate = 0; // after the schedule
    bool isRateNegative = false;  // by the schedule, at the last step taken

    ConvergenceObstacle obstacle = ConvergenceObstacle::Unknown;
    std::optional<StationaryPoint> stationaryPoint; // the one reached, or the one that `obstacle` refers to
    double curvature = 0;                           // the largest eigenvalue of sign·H, for an unstable rate

    std::optional<NonFiniteOp> nonFiniteOp; // Undefined
    std::optional<Point> domainBoundary;    // Undefined: where the last step left the domain
    bool isNonsmoothOptimum = false;        // Kink
    BoundingBall tail;                      // Oscillating, Hovering: of the last iterates
    int bestStep = 0;                       // Diverged
    double localMaxStableRate = 0;          // Diverged: at `bestStep`

    // Unfinished.
    bool isDampedOscillation = false;
    int convergenceStep = 0; // for ConvergesAfterLimit
    double conditionNumber = 0;
    double contraction = 0; // per step, along the direction of greatest curvature
    std::optional<double> remainingStepCount;

    FitEvidence fit;
};

// Of a run that is approaching a nondegenerate optimum. A contraction is a spectral radius of the update,
// along the stiffest or the flattest direction.
struct ConvergenceRateMeasurements
{
    static constexpr double rateDecrease = 0.8;
    static constexpr double rateIncrease = 1.2;

    double learningRate = 0;
    double maxCurvature = 0;
    double conditionNumber = 1;
    std::optional<double> maxStableRate; // the contractions are needed only with it
    double stiffContraction = 0;
    double flatContraction = 0;
    double stiffContractionAtDecreasedRate = 0;
    double flatContractionAtIncreasedRate = 0;
};

ConvergenceObstacle classifySlowConvergence(const ConvergenceRateMeasurements &measured,
                                            const RunTraits &traits);

} // namespace downhill
