// The built-in optimization methods, each defined by a file in resources/methods.
#pragma once

#include "core/optimizer/optiondescriptor.h"

namespace downhill {

struct SearchMethod;

struct Hyperparameter
{
    QString name;
    QString help;
    double defaultValue = 0;
    Interval range; // valid values
    bool isLowInclusive = true;
    bool isHighInclusive = true;
    Interval sliderRange;
    bool isLogarithmic = false;

    bool isValidValue(double value) const;
};

struct Method
{
    QString id;
    QString name;
    QString summary; // one sentence
    QString variant; // which published variant this is
    QString citation;
    QString rule; // a method has either an update rule or a `searchMethod`
    const SearchMethod *searchMethod = nullptr;
    std::vector<Hyperparameter> hyperparameters;

    // The meaning of the learning rate, which determines how one is suggested.
    enum class RateKind { GradientMultiplier, StepLength, Dimensionless };
    RateKind rateKind = RateKind::GradientMultiplier;
    double rateFactor = 1;
    int menuOrder = 0;
};

const std::vector<Method> &methods();
const Method *findMethod(const QString &id);

// A custom update rule replaces the method, so these are false if there is one.
bool isPlainGradientDescent(const RunOptions &options);
bool isDerivativeFree(const RunOptions &options);

// Returns the hyperparameters of the method, or the free symbols of the custom update rule. A symbol that the
// method does not define has a NaN `defaultValue` and requires a value.
Expected<std::vector<Hyperparameter>> resolveHyperparameters(const RunOptions &options);

// Returns the value of every hyperparameter of the run, including defaults.
Expected<std::map<QString, double>> validateHyperparameters(const RunOptions &options);

// For example "Adam", or "Own rule" for a custom update rule.
QString formatMethodName(const RunOptions &options);

} // namespace downhill
