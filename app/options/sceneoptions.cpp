// Applies the common options to a scene.
#include "app/options/commandinput.h"
#include "app/options/optionreader.h"
#include "app/options/terminal.h"
#include "core/base/limits.h"
#include "core/base/tr.h"
#include "core/dataimport/datatable.h"
#include "core/optimizer/optiondescriptor.h"
#include "core/scene/slider.h"
#include "core/serialization/fileio.h"

namespace downhill {
namespace {

class SceneOptionReader : OptionReader
{
public:
    SceneOptionReader(Scene scene, const Arguments &arguments)
        : OptionReader(arguments), m_scene(std::move(scene))
    {
    }

    Expected<Scene> applyAll()
    {
        applyFunctionOptions();
        applyFitOptions();
        applyViewOptions();
        applyRates();
        for (RunOptions &run : m_scene.runs)
            applyRunOptions(run);
        readOption("start", m_scene.start);
        readOption("steps", m_scene.criteria.maxSteps, 0, limit::maxStepCount);
        readOption("tol", m_scene.criteria.tolerance);
        return makeResult(m_scene);
    }

private:
    void applyFunctionOptions()
    {
        setErrorIf(isSet("formula") && isSet("model"),
                   Tr::tr("--formula and --model are mutually exclusive."));
        setErrorIf(!isSet("formula") && !isSet("model") && m_scene.formula.isEmpty(),
                   Tr::tr("No objective was given. Use --formula, --model or a file, or see --help."));
        readOption("formula", m_scene.formula);
        readOption("model", m_scene.formula);
        if (isSet("formula"))
            m_scene.fit.reset();
        for (const auto &[name, value] : unwrapResult(parseAssignments("set")))
            setSliderValue(m_scene.sliders[name], value);
    }

    void requireFit(const char *option)
    {
        setErrorIf(isSet(option) && !m_scene.fit, Tr::tr("--%1 requires --model.").arg(option));
    }

    void applyFitOptions()
    {
        if (isSet("model") && !m_scene.fit) {
            setErrorIf(!isSet("data") && !isSet("target"),
                       Tr::tr("--model requires --data, or --target with --over."));
            m_scene.fit.emplace();
        }
        for (const char *option : {"target", "over", "data", "loss", "standardise"})
            requireFit(option);
        for (const char *option : {"columns", "decimal"})
            setErrorIf(isSet(option) && !isSet("data"), Tr::tr("--%1 requires --data.").arg(option));
        setErrorIf(isSet("data") && (isSet("target") || isSet("over")),
                   Tr::tr("--data cannot be combined with --target or --over."));
        if (hasFailed() || !m_scene.fit)
            return;

        FitOptions &fit = *m_scene.fit;
        setErrorIf(isSet("target") && !isSet("over") && fit.target.isEmpty(),
                   Tr::tr("--target requires an interval: --over A,B."));
        readOption("target", fit.target);
        if (isSet("target"))
            fit.data.reset();
        if (isSet("over")) {
            const Point bounds = unwrapResult(parseList("over"));
            setErrorIf(bounds.size() != 2, Tr::tr("--over requires two numbers, as in --over -3,3."));
            setErrorIf(fit.data != nullptr, Tr::tr("--over requires --target, but this is a fit to data."));
            if (!hasFailed())
                fit.targetInterval = {bounds[0], bounds[1]};
        }
        if (isSet("data"))
            fit.data = std::make_shared<DataSet>(unwrapResult(readData(getValue("data"))));
        readOption("loss", fit.loss, listEnumNames<Loss>());
        setErrorIf(isSet("loss") && !fit.data && fit.loss != Loss::Squared,
                   Tr::tr("--target supports only --loss squared. Other losses require --data."));
        fit.standardize = fit.standardize || isSet("standardise");
    }

    Expected<DataSet> readData(const QString &path)
    {
        const auto addContext = [&](Error error) {
            if (error.inputId == InputId::Columns && !isSet("columns"))
                error.message += ' ' + Tr::tr("Use --columns X,Y.");
            if (error.inputId == InputId::DecimalSeparator)
                error.message += ' ' + Tr::tr("Use --decimal point or --decimal comma.");
            return prependFileName(path, error);
        };
        std::optional<DecimalSeparator> separator;
        if (isSet("decimal"))
            separator = DecimalSeparator(unwrapResult(parseChoice("decimal", {"point", "comma"})));
        const auto extractSamples = [&](const DataTable &table) {
            auto samples = table.findColumns(getValue("columns")).and_then([&](const auto &columns) {
                return table.extractDataSet(columns, separator);
            });
            if (samples && !table.describeSkippedRows().isEmpty())
                printError(prependFileName(path, {table.describeSkippedRows()}).message);
            return samples;
        };
        return readFileContents(path).and_then([&](const QByteArray &bytes) {
            return DataTable::parse(bytes).and_then(extractSamples).transform_error(addContext);
        });
    }

    void applyViewOptions()
    {
        ViewOptions &view = m_scene.view;
        if (isSet("formula") || isSet("model") || isSet("target") || isSet("data") || isSet("standardise") ||
            isSet("view"))
            view.x = view.y = std::nullopt;
        if (m_scene.fit && m_scene.start.empty())
            view.layout = PlotLayout::Overlay;
        if (!isSet("view"))
            return;
        const Point bounds = unwrapResult(parseList("view"));
        setErrorIf(bounds.size() != 2 && bounds.size() != 4,
                   Tr::tr("--view requires two or four numbers: X0,X1 or X0,X1,Y0,Y1."));
        if (bounds.size() >= 2)
            view.x = Interval{bounds[0], bounds[1]};
        if (bounds.size() >= 4)
            view.y = Interval{bounds[2], bounds[3]};
    }

    // Replaces the runs with one copy of the first run for each rate.
    void applyRates()
    {
        if (m_scene.runs.empty())
            m_scene.runs.emplace_back();
        if (!isSet("rate"))
            return;
        RunOptions run = m_scene.runs.front();
        m_scene.runs.clear();
        for (const double rate : unwrapResult(parseAllLists("rate"))) {
            run.learningRate = rate;
            run.styleIndex = int(m_scene.runs.size());
            m_scene.runs.push_back(run);
        }
    }

    void applyRunOptions(RunOptions &run)
    {
        if (isSet("method") || isSet("rule")) {
            run.customRule.clear();
            run.hyperparameters.clear();
        }
        setErrorIf(isSet("rule") && getValue("rule").trimmed().isEmpty(), Tr::tr("--rule is empty."));
        if (isSet("method"))
            run.method = getValue("method").toLower();
        readOption("rule", run.customRule);
        for (const auto &[name, value] : unwrapResult(parseAssignments("with")))
            run.hyperparameters[name] = value;
        for (const OptionDescriptor *option : listOptionsInDisplayOrder()) {
            if (isSet(option->commandLine.name))
                option->setValue(run, readRunOption(*option));
        }
        if (isSet("start"))
            run.start.reset();
    }

    QVariant readRunOption(const OptionDescriptor &option)
    {
        const char *name = option.commandLine.name;
        if (option.requiresSamples)
            requireFit(name);
        if (const auto &range = option.integerRange)
            return unwrapResult(parseInteger(name, qint64(range->low), qint64(range->high)));
        if (option.hasType<double>())
            return unwrapResult(parseDouble(name));
        return option.hasType<bool>() ? QVariant(true) : getValue(name);
    }

    Scene m_scene;
};

} // namespace

Expected<Scene> applyOptions(Scene scene, const Arguments &arguments)
{
    return SceneOptionReader(std::move(scene), arguments).applyAll();
}

} // namespace downhill
