#include "core/optimizer/method.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/optimizer/searchmethod.h"
#include "core/parser/updaterule.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace downhill {
namespace {

// The lower bound is "from" (inclusive) or "above"; the upper bound is "to" (inclusive) or "below".
Hyperparameter parseHyperparameter(const QJsonObject &json)
{
    Hyperparameter hyperparameter{.name = json["name"].toString(),
                                  .help = json["help"].toString(),
                                  .defaultValue = json["default"].toDouble(NAN),
                                  .isLowInclusive = !json.contains("above"),
                                  .isHighInclusive = !json.contains("below"),
                                  .sliderRange = {json["slider"][0].toDouble(), json["slider"][1].toDouble()},
                                  .isLogarithmic = json["logarithmic"].toBool()};
    hyperparameter.range = {json[hyperparameter.isLowInclusive ? "from" : "above"].toDouble(-INFINITY),
                            json[hyperparameter.isHighInclusive ? "to" : "below"].toDouble(INFINITY)};
    return hyperparameter;
}

// Does not validate: the files are compiled in, and a test checks each.
Method parseMethod(const QString &id, const QJsonObject &json)
{
    using enum Method::RateKind;
    const QString rateKind = json["rate"]["kind"].toString();
    Method method{.id = id,
                  .name = json["name"].toString(),
                  .summary = json["summary"].toString(),
                  .variant = json["variant"].toString(),
                  .citation = json["citation"].toString(),
                  .rule = json["rule"].toVariant().toStringList().join('\n'),
                  .searchMethod = findSearchMethod(id),
                  .rateKind = rateKind == "step length"     ? StepLength
                              : rateKind == "dimensionless" ? Dimensionless
                                                            : GradientMultiplier,
                  .rateFactor = json["rate"]["factor"].toDouble(1),
                  .menuOrder = json["order"].toInt(INT_MAX)};
    for (const QJsonValueRef hyperparameter : json["hyperparameters"].toArray())
        method.hyperparameters.push_back(parseHyperparameter(hyperparameter.toObject()));
    return method;
}

std::vector<Method> loadMethods()
{
    std::vector<Method> builtInMethods;
    for (const QFileInfo &entry : QDir(":/methods").entryInfoList(QDir::Files)) {
        if (QFile file(entry.filePath()); file.open(QFile::ReadOnly))
            builtInMethods.push_back(
                parseMethod(entry.baseName(), QJsonDocument::fromJson(file.readAll()).object()));
    }
    std::ranges::stable_sort(builtInMethods, {}, &Method::menuOrder);
    return builtInMethods;
}

// In interval notation: "[0, 1)".
QString formatRange(const Hyperparameter &hyperparameter)
{
    const auto [low, high] = hyperparameter.range;
    return (hyperparameter.isValidValue(low) ? '[' : '(') + formatNumber(low) + ", " + formatNumber(high) +
           (hyperparameter.isValidValue(high) ? ']' : ')');
}

template <typename Item>
QString joinNames(const std::vector<Item> &items, QString Item::*name)
{
    return (items | std::views::transform(name) | std::ranges::to<QStringList>()).join(", ");
}

} // namespace

bool Hyperparameter::isValidValue(double value) const
{
    return std::isfinite(value) && range.contains(value) && (isLowInclusive || value > range.low) &&
           (isHighInclusive || value < range.high);
}

const std::vector<Method> &methods()
{
    static const std::vector<Method> builtInMethods = loadMethods();
    return builtInMethods;
}

const Method *findMethod(const QString &id)
{
    const auto found = std::ranges::find(methods(), id, &Method::id);
    return found == methods().end() ? nullptr : &*found;
}

bool isPlainGradientDescent(const RunOptions &options)
{
    return options.customRule.isEmpty() && options.method == gradientDescentId;
}

bool isDerivativeFree(const RunOptions &options)
{
    const SearchMethod *searchMethod = findSearchMethod(options.method);
    return options.customRule.isEmpty() && searchMethod && !searchMethod->usesGradient;
}

Expected<std::vector<Hyperparameter>> resolveHyperparameters(const RunOptions &options)
{
    const Method *method = findMethod(options.method);
    if (!method)
        return makeError(Tr::tr("Unknown method “%1”. The methods are %2.")
                             .arg(options.method, joinNames(methods(), &Method::id)),
                         InputId::Method);
    if (options.customRule.isEmpty())
        return method->hyperparameters;

    const auto rule = parseUpdateRule(options.customRule).transform_error(attributeTo(InputId::Rule));
    if (!rule)
        return std::unexpected(rule.error());
    std::vector<Hyperparameter> hyperparameters;
    for (const QString &name : rule->hyperparameters) {
        const auto known = std::ranges::find(method->hyperparameters, name, &Hyperparameter::name);
        const Hyperparameter unknown{.name = name, .defaultValue = NAN, .sliderRange = {0, 1}};
        hyperparameters.push_back(known != method->hyperparameters.end() ? *known : unknown);
        hyperparameters.back().range = {-INFINITY, INFINITY}; // a method's bounds are for its own rule
    }
    return hyperparameters;
}

Expected<std::map<QString, double>> validateHyperparameters(const RunOptions &options)
{
    const auto hyperparameters = resolveHyperparameters(options);
    if (!hyperparameters)
        return std::unexpected(hyperparameters.error());

    const auto reject = [](const QString &message) { return makeError(message, InputId::Hyperparameter); };
    const QString methodName = formatMethodName(options);
    for (const QString &name : options.hyperparameters | std::views::keys) {
        if (hyperparameters->empty())
            return reject(Tr::tr("Unknown hyperparameter %1: %2 has none.").arg(name, methodName));
        if (!std::ranges::contains(*hyperparameters, name, &Hyperparameter::name))
            return reject(Tr::tr("Unknown hyperparameter %1: %2 has only %3.")
                              .arg(name, methodName, joinNames(*hyperparameters, &Hyperparameter::name)));
    }
    std::map<QString, double> values = options.hyperparameters;
    for (const Hyperparameter &hyperparameter : *hyperparameters) {
        const auto [entry, isDefault] = values.try_emplace(hyperparameter.name, hyperparameter.defaultValue);
        const auto &[name, value] = *entry;
        if (isDefault && std::isnan(value))
            return reject(
                Tr::tr("The rule uses %1, which has no value. Give it one, as in --with %1=0.5.").arg(name));
        if (!hyperparameter.isValidValue(value))
            return reject(Tr::tr("Invalid value %1 for %2: it must be in %3.")
                              .arg(formatRoundTrip(value), name, formatRange(hyperparameter)));
    }
    return values;
}

QString formatMethodName(const RunOptions &options)
{
    if (!options.customRule.isEmpty())
        return Tr::tr("Own rule");
    const Method *method = findMethod(options.method);
    return method ? method->name : options.method;
}

} // namespace downhill
