// The user's optimizer options and stopping criteria.
#pragma once

#include "core/base/geometry.h"

#include <QString>

#include <cstdint>
#include <map>
#include <optional>

namespace downhill {

constexpr double defaultTolerance = 1e-6;
constexpr auto gradientDescentId = "gd";

struct StoppingCriteria
{
    int maxSteps = 200;
    // 0 disables early stopping; the final point is then classified with the default.
    double tolerance = defaultTolerance;
    double effectiveTolerance() const { return tolerance > 0 ? tolerance : defaultTolerance; }
    bool operator==(const StoppingCriteria &) const = default;
};

// The members from `schedule` to `batchSize` each have an OptionDescriptor.
struct RunOptions
{
    double learningRate = 0.1;
    QString method = gradientDescentId;
    QString customRule;                        // replaces the method's update rule unless empty
    std::map<QString, double> hyperparameters; // overrides of the method's defaults
    QString schedule;                          // learning-rate factor as a formula in n; empty for none
    double clipNorm = 0;                       // maximum gradient norm; 0 disables clipping
    double noiseDeviation = 0;                 // standard deviation of Gaussian gradient noise
    std::uint32_t seed = 1;                    // for noise and mini-batches
    bool maximize = false;
    double differenceStep = 0;  // h for central differences; 0 for the exact gradient
    int batchSize = 0;          // samples per step; 0 for the full batch
    std::optional<Point> start; // overrides the scene's start point
    int styleIndex = 0;         // color and marker, below maxRunCount; stable when other runs are removed

    bool usesMiniBatches(int sampleCount) const { return batchSize > 0 && batchSize < sampleCount; }
    bool operator==(const RunOptions &) const = default;
};

} // namespace downhill
