// downhill sweep: prints the outcome of the first run at each of a range of learning rates.
#include "app/commands/command.h"
#include "core/analysis/sweep.h"
#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/serialization/jsonwriter.h"

#include <cmath>

namespace downhill {
namespace {

Expected<std::vector<double>> parseRates(const Arguments &arguments)
{
    const QStringList parts = arguments.getValue("rates").split(':');
    if (parts.size() != 3)
        return makeOptionError("rates", Tr::tr("Expected LOW:HIGH:COUNT, as in --rates 0.01:2:400."));
    std::vector<double> numbers;
    for (const QString &part : parts) {
        const auto number = parseNumber(part);
        if (!number)
            return std::unexpected(prependOptionName("rates", part, number.error()));
        numbers.push_back(*number);
    }
    const Interval range{numbers[0], numbers[1]};
    const double count = numbers[2];
    if (range.low <= 0 || range.high < range.low)
        return makeOptionError(
            "rates", Tr::tr("LOW (%1) must be positive and at most HIGH (%2).").arg(parts[0], parts[1]));
    const int minCount = range.length() > 0 ? 2 : 1; // both ends are included
    if (count != std::floor(count) || count < minCount || count > limit::maxSweepRateCount)
        return makeOptionError(
            "rates", Tr::tr("COUNT (%1) must be an integer of at least %2 and at most %3.")
                         .arg(parts[2], formatCount(minCount), formatCount(limit::maxSweepRateCount)));
    return makeLogspace(range, int(count));
}

QByteArray formatSweepJson(const Sweep &sweep)
{
    QByteArray text = "{\"rates\": [";
    for (const Sweep::Entry &entry : sweep.entries) {
        appendNumber(text += text.endsWith('[') ? "\n  {\"rate\": " : ",\n  {\"rate\": ", entry.rate);
        appendInteger(text += ", \"verdict\": " + quoteJsonString(outcomeId(entry.kind)) + ", \"steps\": ",
                      entry.stepCount);
        text += '}';
    }
    appendNumber(text += "],\n \"best_rate\": ", sweep.bestRate.value_or(NAN));
    appendNumber(text += ", \"stable_below\": ", sweep.maxConvergedRate.value_or(NAN));
    return text + "}\n";
}

QByteArray formatSweepCsv(const Sweep &sweep)
{
    QByteArray text = "rate,verdict,steps\n";
    for (const Sweep::Entry &entry : sweep.entries) {
        appendNumber(text, entry.rate);
        appendInteger(text += ',' + outcomeId(entry.kind).toUtf8() + ',', entry.stepCount);
        text += '\n';
    }
    return text;
}

QByteArray formatSweepTable(const Sweep &sweep)
{
    const auto formatLine = [](const QString &rate, const QString &steps, const QString &outcome) {
        return rate.rightJustified(12) + steps.rightJustified(10) + "  " + outcome + '\n';
    };
    QString text = formatLine(Tr::tr("rate"), Tr::tr("steps"), Tr::tr("verdict"));
    for (const Sweep::Entry &entry : sweep.entries)
        text +=
            formatLine(QString::number(entry.rate), QString::number(entry.stepCount), outcomeId(entry.kind));
    text += sweep.bestRate ? Tr::tr("The best learning rate is %1. The largest that converges is %2.")
                                 .arg(formatNumber(*sweep.bestRate), formatNumber(*sweep.maxConvergedRate))
                           : Tr::tr("None of these learning rates converges within the step limit.");
    return text.toUtf8() + '\n';
}

Expected<> runSweep(const Arguments &arguments, const CommandInput &input, QIODevice &out)
{
    const Optimizer &optimizer = *input.compiledScene->optimizers.front();
    const Scene &scene = input.compiledScene->scene;
    const auto format = selectFormatter(arguments, formatSweepTable, formatSweepCsv, formatSweepJson);
    if (!format)
        return std::unexpected(format.error());
    return parseRates(arguments).transform([&](const std::vector<double> &rates) {
        out.write((*format)(sweepRates(optimizer, scene.effectiveStart(0), rates, scene.criteria).value()));
    });
}

} // namespace

Command makeSweepCommand()
{
    return {"sweep",
            Tr::tr("Print the outcome of the first run at each of many learning rates."),
            {{"rates", "LOW:HIGH:COUNT", Tr::tr("The learning rates, log-spaced, including both ends.")},
             makeFormatOption()},
            runSweep};
}

} // namespace downhill
