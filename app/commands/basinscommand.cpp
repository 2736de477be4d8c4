// downhill basins: maps the basins of attraction on a grid of starting points.
#include "app/commands/command.h"
#include "core/analysis/basins.h"
#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/scene/viewport.h"
#include "core/serialization/csvexport.h"
#include "core/serialization/jsonwriter.h"

namespace downhill {
namespace {

constexpr int defaultBasinGridSize = 256;

std::vector<std::pair<OutcomeKind, double>> collectOutcomeFractions(const BasinMap &map)
{
    std::vector<std::pair<OutcomeKind, double>> fractions;
    for (int kind = 0; kind < outcomeKindCount; ++kind) {
        if (map.outcomeFractions[kind] > 0)
            fractions.emplace_back(OutcomeKind(kind), map.outcomeFractions[kind]);
    }
    return fractions;
}

QByteArray formatBasinsJson(const BasinMap &map, const QStringList &)
{
    QByteArray text = "{\"attractors\": [";
    for (const Attractor &attractor : map.attractors) {
        appendArray(text += text.endsWith('[') ? "\n  {\"point\": " : ",\n  {\"point\": ", attractor.point);
        appendNumber(text += ", \"value\": ", attractor.value);
        appendNumber(text += ", \"verdict\": " + quoteJsonString(outcomeId(attractor.kind)) + ", \"share\": ",
                     attractor.cellFraction);
        text += attractor.isNonIsolated ? ", \"spread\": true}" : "}";
    }
    text += "],\n \"shares\": {";
    for (const auto &[kind, fraction] : collectOutcomeFractions(map))
        appendNumber(text += (text.endsWith('{') ? "" : ", ") + quoteJsonString(outcomeId(kind)) + ": ",
                     fraction);
    return text + "}}\n";
}

// One row per attractor, then one per outcome that has no attractor, so that the fractions sum to 1.
QByteArray formatBasinsCsv(const BasinMap &map, const QStringList &variables)
{
    QByteArray text = "verdict,share,value";
    for (const QString &variable : variables)
        text += ',' + escapeCsvCell(variable);
    for (const Attractor &attractor : map.attractors) {
        appendNumber(text += '\n' + outcomeId(attractor.kind).toUtf8() + ',', attractor.cellFraction);
        appendNumber(text += ',', attractor.value, "");
        for (const double coordinate : attractor.point)
            appendNumber(text += ',', coordinate, "");
    }
    for (const auto &[kind, fraction] : collectOutcomeFractions(map)) {
        if (!std::ranges::contains(map.attractors, kind, &Attractor::kind)) {
            appendNumber(text += '\n' + outcomeId(kind).toUtf8() + ',', fraction);
            text += QByteArray(variables.size() + 1, ',');
        }
    }
    return text + '\n';
}

QByteArray formatBasinsTable(const BasinMap &map, const QStringList &)
{
    const auto formatLine = [](double fraction, OutcomeKind kind) {
        return QString::number(100 * fraction, 'f', 2).rightJustified(7) + "%  " + outcomeId(kind);
    };
    QStringList lines;
    for (const Attractor &attractor : map.attractors) {
        const QString pattern = attractor.isNonIsolated ? Tr::tr("%1 (non-isolated) near %2, where f = %3")
                                                        : Tr::tr("%1 at %2, where f = %3");
        lines << pattern.arg(formatLine(attractor.cellFraction, attractor.kind),
                             formatPoint(attractor.point, 6), formatNumber(attractor.value, 6));
    }
    lines << Tr::tr("Outcomes of %1 start(s):", nullptr, int(map.cells.size()))
                 .arg(formatCount(qint64(map.cells.size())));
    for (const auto &[kind, fraction] : collectOutcomeFractions(map))
        lines << formatLine(fraction, kind);
    return lines.join('\n').toUtf8() + '\n';
}

Expected<BasinMap> computeBasins(const Arguments &arguments, const CompiledScene &compiledScene)
{
    const Scene &scene = compiledScene.scene;
    const auto size = arguments.isSet("size") ? arguments.parseInteger("size", 1, limit::maxBasinSize)
                                              : defaultBasinGridSize;
    if (!size)
        return std::unexpected(size.error());
    if (arguments.isSet("rate") && scene.runs.size() > 1)
        return makeOptionError("rate",
                               Tr::tr("A basin map takes one learning rate, not %1.").arg(scene.runs.size()));

    const Slice slice = compiledScene.slice();
    const BasinGrid grid{slice, computeViewport(compiledScene), int(*size), slice.isPlane() ? int(*size) : 1};
    if (auto map =
            computeBasinMap(*compiledScene.optimizers[0], scene.runs[0].learningRate, scene.criteria, grid))
        return *std::move(map);
    return makeError(Tr::tr("The runs converge to more than the limit of %1 points. Reduce --size or --view.")
                         .arg(formatCount(maxStationaryPointCount)));
}

Expected<> runBasins(const Arguments &arguments, const CommandInput &input, QIODevice &out)
{
    const auto format = selectFormatter(arguments, formatBasinsTable, formatBasinsCsv, formatBasinsJson);
    if (!format)
        return std::unexpected(format.error());
    return computeBasins(arguments, *input.compiledScene).transform([&](const BasinMap &map) {
        out.write((*format)(map, input.compiledScene->objective->variables()));
    });
}

} // namespace

Command makeBasinsCommand()
{
    return {
        "basins",
        Tr::tr("Print the basins of attraction of the first run, on a grid over the view."),
        {{"size", "N",
          Tr::tr("Start at the centers of N×N cells, or N in 1-D (default: %1).").arg(defaultBasinGridSize)},
         makeFormatOption()},
        runBasins};
}

} // namespace downhill
