// Samples f along a run's direction of travel to test whether it decreases indefinitely.
#pragma once

#include "core/eval/tape.h"
#include "core/objective/objective.h"

namespace downhill {

class UnboundednessTest
{
public:
    UnboundednessTest(Evaluator &evaluator, double sign);

    // Queues the ray from `from` through `through`, both read at `lane`. At most maxBatchSize calls may
    // be pending.
    void addRay(int runIndex, const BatchView &from, const BatchView &through, int lane);

    // Clears the queue, and returns the runs along whose rays sign·f has no increase and no stationary point.
    std::vector<int> takeUnboundedRuns();

    bool isUnboundedAlongRay(PointView from, PointView through);

private:
    void pruneRays(double distanceFactor);
    bool isDecreasingAlongRay(int rayIndex);
    bool hasStationaryPoint(int rayIndex, double from, double to, double initialDerivative);
    void setSamplePoint(int rayIndex, double offset, int slot);
    void evaluateSamples(int slotCount);
    double computeDerivative(int rayIndex, int slot) const;

    struct Ray
    {
        int runIndex;
        double scale;      // 1 + |x|
        double stepLength; // of the step that defined the ray
        double value;      // at the last sample
    };

    Evaluator &m_evaluator;
    double m_sign;
    int m_dimension = m_evaluator.dimension();
    std::vector<Ray> m_rays;
    std::vector<int> m_activeRays;
    std::vector<double> m_origins; // ray-major
    std::vector<double> m_directions;
    std::vector<double> m_points; // coordinate-major
    std::vector<double> m_gradients;
    std::vector<double> m_values;
};

} // namespace downhill
