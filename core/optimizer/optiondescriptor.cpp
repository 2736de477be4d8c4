#include "core/optimizer/optiondescriptor.h"

#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/eval/hoisting.h"
#include "core/parser/formula.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

OptionDescriptor makeDifferencesOption()
{
    OptionDescriptor option{
        .member = &RunOptions::differenceStep, .displayOrder = 7, .inputId = InputId::Difference};
    option.commandLine = {"difference", "H",
                          Tr::tr("Estimate the gradient by central differences with step H.")};
    option.field = {Tr::tr("Differences, h"),
                    Tr::tr("Estimates the gradient by central differences with step h."), Tr::tr("exact")};
    option.caption = Tr::tr("differences, h %1");
    option.stepDescription = Tr::tr("g is estimated by central differences with h = %1.");
    option.rangeError = Tr::tr("Invalid finite-difference step %1: it must be finite and positive.");
    option.writePython = [](const RunOptions &options, int, GradientSource &source) {
        source.snippets << "central_differences";
        source.estimate = QString("central_differences(%1, h=%2)")
                              .arg(source.point, formatRoundTrip(options.differenceStep));
    };
    return option;
}

Expected<> validateBatchSize(const RunOptions &options, int sampleCount)
{
    if (options.batchSize < 0)
        return makeError(Tr::tr("Invalid batch size %1: it must be at least 1.").arg(options.batchSize));
    if (sampleCount == 0)
        return makeError(
            Tr::tr("A mini-batch is a subset of a data set's rows, but this objective has no data."));
    if (options.usesMiniBatches(sampleCount) && options.differenceStep > 0)
        return makeError(Tr::tr(
            "Finite differences use the loss over all rows, so they cannot be combined with mini-batches."));
    return {};
}

OptionDescriptor makeMiniBatchOption()
{
    OptionDescriptor option{.member = &RunOptions::batchSize, .displayOrder = 5, .inputId = InputId::Batch};
    option.integerRange = Interval{1, limit::maxDataRowCount};
    option.requiresSamples = true;
    option.isRandom = true;
    option.commandLine = {"batch", "K",
                          Tr::tr("The number of rows in a mini-batch; all of them by default.")};
    option.field = {Tr::tr("Batch size"),
                    Tr::tr("The number of rows in a mini-batch. 1 is stochastic gradient descent."),
                    Tr::tr("all rows")};
    option.caption = Tr::tr("batch %1");
    option.stepDescription = Tr::tr("g is computed on a mini-batch of size %1.");
    option.validate = validateBatchSize;
    option.writePython = [](const RunOptions &options, int sampleCount, GradientSource &source) {
        if (!options.usesMiniBatches(sampleCount))
            return;
        source.snippets << "sample_batches";
        source.prologue
            << QString("batches = sample_batches(size=%1, seed=%2)").arg(options.batchSize).arg(options.seed);
        source.estimate = QString("gradient(%1, next(batches))").arg(source.point);
    };
    return option;
}

OptionDescriptor makeAscentOption()
{
    OptionDescriptor option{.member = &RunOptions::maximize, .displayOrder = 1};
    option.commandLine = {"maximize", {}, Tr::tr("Maximize the function by gradient ascent."), "maximise"};
    option.field = {Tr::tr("Climb (ascent)")};
    option.caption = Tr::tr("ascent");
    option.stepDescription = Tr::tr("g is negated for ascent.");
    option.transformGradient = [](const RunOptions &, GradientGraph &step) {
        for (NodeId &partial : step.gradient)
            partial = step.graph.addNode(Op::Multiply, step.graph.addConstant(-1), partial);
    };
    option.writePython = [](const RunOptions &, int, GradientSource &source) {
        source.transforms << "g = -g  # ascent";
    };
    return option;
}

OptionDescriptor makeNoiseOption()
{
    OptionDescriptor option{
        .member = &RunOptions::noiseDeviation, .displayOrder = 4, .inputId = InputId::Noise};
    option.isRandom = true;
    option.commandLine = {"noise", "S", Tr::tr("The standard deviation of Gaussian noise on the gradient.")};
    option.field = {
        Tr::tr("Gradient noise"),
        Tr::tr("The standard deviation of Gaussian noise added to each component of the gradient."),
        Tr::tr("off")};
    option.caption = Tr::tr("noise %1");
    option.stepDescription = Tr::tr("Gaussian noise with standard deviation %1 is added to g.");
    option.rangeError =
        Tr::tr("Invalid standard deviation %1 for the noise: it must be finite and non-negative.");
    option.transformGradient = [](const RunOptions &, GradientGraph &step) {
        for (auto [partial, noise] : std::views::zip(step.gradient, step.noise))
            partial = step.graph.addNode(Op::Add, partial, noise);
    };
    option.writePython = [](const RunOptions &options, int, GradientSource &source) {
        source.snippets << "sample_gaussian";
        source.transforms << QString("g = g + %1 * sample_gaussian(%2, n, len(x))  # noise")
                                 .arg(formatRoundTrip(options.noiseDeviation))
                                 .arg(options.seed);
    };
    return option;
}

// Clipping by the global norm (Pascanu, Mikolov and Bengio, 2013): g ← g / max(1, ‖g‖ / clipNorm).
OptionDescriptor makeClippingOption()
{
    OptionDescriptor option{.member = &RunOptions::clipNorm, .displayOrder = 3, .inputId = InputId::Clip};
    option.isNonlinear = true;
    option.commandLine = {"clip", "C", Tr::tr("The maximum norm of the gradient.")};
    option.field = {Tr::tr("Gradient clip"),
                    Tr::tr("A gradient with a larger norm is scaled down to this norm."), Tr::tr("off")};
    option.caption = Tr::tr("clip %1");
    option.stepDescription = Tr::tr("g is clipped to a norm of at most %1.");
    option.rangeError = Tr::tr("Invalid clipping threshold %1: it must be finite and positive.");
    option.transformGradient = [](const RunOptions &options, GradientGraph &step) {
        Graph &graph = step.graph;
        const NodeId ratio = graph.addNode(Op::Divide, step.buildNorm(), graph.addConstant(options.clipNorm));
        const NodeId divisor = graph.addNode(Op::Max, graph.addConstant(1), ratio);
        for (NodeId &partial : step.gradient)
            partial = graph.addNode(Op::Divide, partial, divisor);
    };
    option.writePython = [](const RunOptions &options, int, GradientSource &source) {
        source.transforms << QString("g = g / max(1, np.linalg.norm(g) / %1)  # clipping")
                                 .arg(formatRoundTrip(options.clipNorm));
    };
    return option;
}

Expected<> validateSchedule(const RunOptions &options, int /*sampleCount*/)
{
    return parseUnivariateFormula(options.schedule, "n").and_then([](const Formula &schedule) -> Expected<> {
        const double factor = evaluateAllNodes(schedule.graph, std::array{0.0})[schedule.root];
        if (!std::isfinite(factor))
            return makeError(
                Tr::tr("The schedule is undefined at the first step, where n is 0. Replace n with n + 1."));
        if (factor < 0)
            return makeError(
                Tr::tr("The schedule is %1 at the first step, which would make the learning rate negative.")
                    .arg(formatNumber(factor)));
        return {};
    });
}

// Needs no writePython, since the script generator translates the graph from buildRateFactor.
OptionDescriptor makeScheduleOption()
{
    OptionDescriptor option{.member = &RunOptions::schedule, .displayOrder = 2, .inputId = InputId::Schedule};
    option.commandLine = {"schedule", "TEXT",
                          Tr::tr("A factor on the learning rate, as a formula in the step index n.")};
    option.caption = Tr::tr("rate × (%1)");
    option.validate = validateSchedule;
    option.buildRateFactor = [](const RunOptions &options, Graph &graph, NodeId n) {
        const Formula schedule = parseUnivariateFormula(options.schedule, "n").value();
        return graph.importNodes(schedule.graph, {&schedule.root, 1}, {&n, 1})[0];
    };
    return option;
}

OptionDescriptor makeSeedOption()
{
    OptionDescriptor option{.member = &RunOptions::seed, .displayOrder = 6, .isSeed = true};
    option.integerRange = Interval{0, UINT32_MAX};
    option.commandLine = {"seed", "K",
                          Tr::tr("The random seed of the noise and the mini-batches; 1 by default.")};
    option.field = {Tr::tr("Seed"), Tr::tr("The same seed always gives the same noise and mini-batches.")};
    option.caption = Tr::tr("seed %1");
    return option;
}

// In the order in which a step applies them.
OptionDescriptors getDescriptors()
{
    static const std::vector descriptors{makeDifferencesOption(), makeMiniBatchOption(), makeAscentOption(),
                                         makeNoiseOption(),       makeClippingOption(),  makeScheduleOption(),
                                         makeSeedOption()};
    const auto getAddress = [](const OptionDescriptor &option) { return &option; };
    return {std::from_range, descriptors | std::views::transform(getAddress)};
}

QString substituteValue(const QString &text, const OptionDescriptor &option, const RunOptions &options)
{
    const QVariant value = option.getValue(options);
    if (option.hasType<bool>())
        return text;
    return text.arg(option.hasType<double>() ? formatRoundTrip(value.toDouble()) : value.toString());
}

} // namespace

NodeId GradientGraph::buildSquaredNorm() const
{
    return std::ranges::fold_left(gradient, graph.addConstant(0), [&](NodeId sum, NodeId partial) {
        return graph.addNode(Op::Add, sum, graph.addNode(Op::Multiply, partial, partial));
    });
}

NodeId GradientGraph::buildNorm() const
{
    return gradient.size() == 1 ? graph.addNode(Op::Abs, gradient[0])
                                : graph.addNode(Op::Sqrt, buildSquaredNorm());
}

QVariant OptionDescriptor::getValue(const RunOptions &options) const
{
    return std::visit([&](auto pointer) { return QVariant(options.*pointer); }, member);
}

void OptionDescriptor::setValue(RunOptions &options, const QVariant &value) const
{
    std::visit([&]<typename T>(T RunOptions::*pointer) { options.*pointer = value.value<T>(); }, member);
}

bool OptionDescriptor::isActive(const RunOptions &options) const
{
    if (isSeed)
        return std::ranges::any_of(getDescriptors(), [&](const OptionDescriptor *option) {
            return option->isRandom && option->isActive(options);
        });
    return std::visit([&]<typename T>(T RunOptions::*pointer) { return options.*pointer != T(); }, member);
}

OptionDescriptors listOptionsInDisplayOrder()
{
    OptionDescriptors sorted = getDescriptors();
    std::ranges::sort(sorted, {}, &OptionDescriptor::displayOrder);
    return sorted;
}

OptionDescriptors listActiveOptions(const RunOptions &options)
{
    OptionDescriptors active = getDescriptors();
    std::erase_if(active, [&](const OptionDescriptor *option) { return !option->isActive(options); });
    return active;
}

Expected<> validateOptions(const RunOptions &options, int sampleCount)
{
    for (const OptionDescriptor *option : listActiveOptions(options)) {
        const double value = option->hasType<double>() ? option->getValue(options).toDouble() : 0;
        if (!std::isfinite(value) || value < 0)
            return makeError(substituteValue(option->rangeError, *option, options), option->inputId);
        if (auto result = option->validate ? option->validate(options, sampleCount) : Expected<>(); !result)
            return result.transform_error(attributeTo(option->inputId));
    }
    return {};
}

NodeId buildRateFactor(const RunOptions &options, Graph &graph, NodeId n)
{
    NodeId factor = graph.addConstant(1);
    for (const OptionDescriptor *option : listActiveOptions(options)) {
        if (option->buildRateFactor)
            factor = graph.addNode(Op::Multiply, factor, option->buildRateFactor(options, graph, n));
    }
    return factor;
}

QStringList describeActiveOptions(const RunOptions &options)
{
    QStringList phrases;
    for (const auto &[name, value] : options.hyperparameters)
        phrases << name + " " + formatRoundTrip(value);
    for (const OptionDescriptor *option : listOptionsInDisplayOrder()) {
        if (option->isActive(options))
            phrases << substituteValue(option->caption, *option, options);
    }
    return phrases;
}

QStringList describeGradientTransforms(const RunOptions &options, int sampleCount)
{
    QStringList sentences;
    for (const OptionDescriptor *option : listActiveOptions(options)) {
        // A batch of all the samples gives the exact gradient.
        if (!option->stepDescription.isEmpty() &&
            (!option->requiresSamples || options.usesMiniBatches(sampleCount)))
            sentences << substituteValue(option->stepDescription, *option, options);
    }
    return sentences;
}

std::vector<SchedulePreset> makeSchedulePresets(int maxSteps)
{
    const auto formatStepFraction = [maxSteps](int divisor) {
        return QString::number(std::max(1, maxSteps / divisor));
    };
    return {{Tr::tr("Constant"), {}},
            {Tr::tr("1/n decay"), "1/(1 + n/" + formatStepFraction(20) + ")"},
            {Tr::tr("Exponential"), "exp(-n/" + formatStepFraction(4) + ")"},
            {Tr::tr("Steps"), "0.5^floor(n/" + formatStepFraction(5) + ")"},
            {Tr::tr("Cosine"), "(1 + cos(pi min(1, n/" + formatStepFraction(1) + ")))/2"},
            {Tr::tr("Warm-up"), "min(1, (n + 1)/" + formatStepFraction(10) + ")"}};
}

} // namespace downhill
