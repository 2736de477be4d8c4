// The run options that apply to any method: finite differences, mini-batches, ascent, noise, clipping and the
// learning-rate schedule. One descriptor holds an option's names, validation, text and effect on a step, so
// the step compiler, the command line, the window and the script generator only iterate over descriptors.
#pragma once

#include "core/base/error.h"
#include "core/formula/graph.h"
#include "core/optimizer/runoptions.h"

#include <QStringList>
#include <QVariant>

#include <variant>

namespace downhill {

// The part of a step's graph that precedes the update rule.
struct GradientGraph
{
    Graph &graph;
    std::vector<NodeId> gradient;
    std::span<const NodeId> noise; // inputs that hold the step's noise; empty without noise

    NodeId buildSquaredNorm() const;
    NodeId buildNorm() const;
};

// The same part as Python, where the iterate is x, the gradient g and the step index n.
struct GradientSource
{
    QString point;          // the variable at which the gradient is evaluated
    QString estimate;       // the expression that initializes g
    QStringList prologue;   // statements before the loop
    QStringList transforms; // statements that reassign g
    QStringList snippets;   // the files of resources/python that these call
};

struct OptionDescriptor
{
    std::variant<bool RunOptions::*, int RunOptions::*, std::uint32_t RunOptions::*, double RunOptions::*,
                 QString RunOptions::*>
        member;
    int displayOrder = 0;
    InputId inputId = InputId::None;
    std::optional<Interval> integerRange; // for an integer; 0 also disables the option
    bool requiresSamples = false;
    bool isNonlinear = false; // as a transform of the gradient
    bool isRandom = false;
    bool isSeed = false; // active whenever a random option is

    struct
    {
        const char *name;
        QString valueName; // empty for a flag
        QString help;
        QString alias;
    } commandLine;
    struct
    {
        QString label;
        QString toolTip;
        QString zeroText; // shown instead of 0
    } field;

    // In these, %1 is the value, unless the option is a flag.
    QString caption;         // "clip %1"
    QString stepDescription; // a sentence on how g is affected; empty if it is not
    QString rangeError;      // for a double that is negative or not finite

    // Each function is optional, and is called only while the option is active. `sampleCount` is that of the
    // objective. Noise, differences and mini-batches also need data that the Stepper computes for each step.
    Expected<> (*validate)(const RunOptions &, int sampleCount) = nullptr;
    void (*transformGradient)(const RunOptions &, GradientGraph &) = nullptr;
    void (*writePython)(const RunOptions &, int sampleCount, GradientSource &) = nullptr;
    NodeId (*buildRateFactor)(const RunOptions &, Graph &, NodeId n) = nullptr;

    template <typename T>
    bool hasType() const
    {
        return std::holds_alternative<T RunOptions::*>(member);
    }
    QVariant getValue(const RunOptions &options) const;
    void setValue(RunOptions &options, const QVariant &value) const;
    bool isActive(const RunOptions &options) const;
};

using OptionDescriptors = std::vector<const OptionDescriptor *>;

OptionDescriptors listOptionsInDisplayOrder();
OptionDescriptors listActiveOptions(const RunOptions &options); // in the order in which a step applies them

Expected<> validateOptions(const RunOptions &options, int sampleCount);

// Returns the factor on the learning rate at step `n`, which is the constant 1 without a schedule.
NodeId buildRateFactor(const RunOptions &options, Graph &graph, NodeId n);

// Returns a short phrase for each overridden hyperparameter and active option, such as "beta 0.8".
QStringList describeActiveOptions(const RunOptions &options);

// Returns a sentence for each option that makes g differ from the exact gradient, in the order applied.
QStringList describeGradientTransforms(const RunOptions &options, int sampleCount);

struct SchedulePreset
{
    QString name;
    QString formula; // empty for a constant learning rate
};
std::vector<SchedulePreset> makeSchedulePresets(int maxSteps);

} // namespace downhill
