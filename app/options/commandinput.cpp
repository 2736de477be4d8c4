#include "app/options/commandinput.h"

#include "app/options/terminal.h"
#include "core/base/tr.h"
#include "core/parser/updaterule.h"
#include "core/scene/suggeststart.h"
#include "core/scene/viewport.h"
#include "core/serialization/fileio.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

namespace downhill {
namespace {

// Indexed by InputId.
constexpr std::array optionNames{"",     "formula", "set",        "start", "view",   "steps",
                                 "tol",  "rate",    "method",     "rule",  "with",   "schedule",
                                 "clip", "noise",   "difference", "batch", "target", "over",
                                 "data", "columns", "decimal",    "loss",  "output"};
static_assert(optionNames.size() == std::to_underlying(InputId::Output) + 1);

// Returns the source text of `inputId`, or an empty string if the runs have several different ones.
QString getSourceText(const Scene &scene, InputId inputId)
{
    if (inputId == InputId::Formula)
        return scene.formula;
    if (inputId == InputId::Target)
        return scene.fit->target;
    QStringList texts;
    for (const RunOptions &run : scene.runs)
        texts << (inputId == InputId::Rule       ? run.customRule
                  : inputId == InputId::Schedule ? run.schedule
                                                 : QString());
    texts.removeAll(QString());
    texts.removeDuplicates();
    return texts.size() == 1 ? texts.first() : QString();
}

// Adds the option or file name, the source range and usage hints to `error`.
Error addErrorContext(Error error, const Scene &scene, const Arguments &arguments)
{
    const QString option = error.inputId == InputId::Formula && scene.fit
                               ? "model"
                               : optionNames[std::to_underlying(error.inputId)];
    const QString text = getSourceText(scene, error.inputId);
    if ((option == "set" || option == "with") && !arguments.isSet(option))
        error.message += ' ' + Tr::tr("Use --%1 NAME=NUMBER.").arg(option);
    static const QRegularExpression decimalComma(R"(^-?\d+,\d+$)");
    if ((option == "start" || option == "rate") && arguments.getValue(option).contains(decimalComma))
        error.message += ' ' + Tr::tr("A comma separates numbers here, so write decimals with a point.");
    if (arguments.isSet(option))
        return prependOptionName(option, text, error);
    error = prependOptionName({}, text, error);
    return arguments.filePath().isEmpty() ? error : prependFileName(arguments.filePath(), error);
}

Expected<CompiledScene> compileWithDefaults(Scene scene, const Arguments &arguments)
{
    const auto parsed = parseSceneFormula(scene);
    if (!parsed)
        return std::unexpected(parsed.error());
    const std::shared_ptr<const Formula> &formula = *parsed;
    for (const auto &[name, value] : arguments.parseAssignments("set").value()) { // applyOptions() parsed it
        if (scene.fit || !formula->parameters.contains(name))
            return makeError(formula->variables.contains(name)
                                 ? Tr::tr("%1 is a variable. Use --start for its initial value.").arg(name)
                                 : Tr::tr("The formula has no parameter %1.").arg(name),
                             InputId::Slider);
    }

    const bool hasNewFormula = arguments.isSet("formula") || arguments.isSet("model");
    const bool needsStart =
        !arguments.isSet("start") && hasNewFormula && scene.start.size() != formula->variables.size();
    const bool needsRate = !arguments.isSet("rate") && arguments.filePath().isEmpty();
    if (needsStart) {
        scene.start.assign(formula->variables.size(), 0);
        for (RunOptions &run : scene.runs)
            run.start.reset();
    }
    auto compiledScene = compileScene(scene);
    if (!compiledScene)
        return compiledScene;
    if (needsStart)
        scene.start = suggestStart(*compiledScene->objective);
    if (needsRate)
        scene.runs[0].learningRate = compiledScene->optimizers[0]->suggestRate(scene.start, scene.criteria);
    if (scene.fit && arguments.filePath().isEmpty() && !arguments.isSet("view")) {
        compiledScene->scene.start = scene.start;
        scene.view.equalAxes = canUseEqualAxes(*compiledScene);
    }
    return compileScene(scene, &*compiledScene);
}

// Prints the notes on ambiguous syntax that the window shows below each field.
void printParserWarnings(const Arguments &arguments)
{
    const auto printWarnings = [&](const QString &option, const auto &parse) {
        if (!arguments.isSet(option))
            return;
        const auto result = parse(arguments.getValue(option));
        for (const QString &note : result ? result->notes : QStringList())
            printError(prependOptionName(option, {}, {note}).message);
    };
    printWarnings("formula", parseFormula);
    printWarnings("model", parseModel);
    printWarnings("target", [](const QString &text) { return parseUnivariateFormula(text, "x"); });
    printWarnings("schedule", [](const QString &text) { return parseUnivariateFormula(text, "n"); });
    printWarnings("rule", parseUpdateRule);
}

bool hasCommonOption(const Arguments &arguments)
{
    const auto isSet = [&](const Option &option) { return arguments.isSet(option.name); };
    return std::ranges::any_of(commonOptions(),
                               [&](const auto &group) { return std::ranges::any_of(group.options, isSet); });
}

} // namespace

Expected<CommandInput> loadCommandInput(const Arguments &arguments, bool isWindowCommand)
{
    CommandInput input{.path = arguments.filePath()};
    if (isWindowCommand && input.path.isEmpty() && !hasCommonOption(arguments))
        return input;

    auto content = input.path.isEmpty() ? SceneFile() : loadSceneFile(input.path);
    if (!content && isWindowCommand && !QFileInfo::exists(input.path) && !input.path.contains('.'))
        return makeError(Tr::tr("“%1” is neither a command nor a file. See --help.").arg(input.path));
    if (!content)
        return std::unexpected(content.error());
    auto *lesson = std::get_if<Lesson>(&*content);
    if (auto result = lesson ? validateLessonSize(*lesson) : Expected<>(); !result)
        return std::unexpected(prependFileName(input.path, result.error()));
    if (arguments.isSet("page")) {
        if (!lesson)
            return makeError(Tr::tr("--page requires a lesson file."));
        const auto pageNumber = arguments.parseInteger("page", 1, qint64(lesson->pages.size()));
        if (!pageNumber)
            return std::unexpected(pageNumber.error());
        input.pageIndex = int(*pageNumber) - 1;
    }
    Scene &savedScene =
        lesson ? lesson->pages[input.pageIndex].scene : std::get<SceneDocument>(*content).scene;

    const auto scene = applyOptions(savedScene, arguments);
    if (!scene)
        return std::unexpected(scene.error());
    printParserWarnings(arguments);
    auto compiledScene = compileWithDefaults(*scene, arguments);
    if (!compiledScene)
        return std::unexpected(addErrorContext(compiledScene.error(), *scene, arguments));
    input.isModified = !input.path.isEmpty() && compiledScene->scene != savedScene;
    savedScene = compiledScene->scene;
    input.compiledScene = *std::move(compiledScene);
    input.content = *std::move(content);
    return input;
}

} // namespace downhill
