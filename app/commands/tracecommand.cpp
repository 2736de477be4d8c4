// downhill trace: prints every step and the outcome of each run.
#include "app/commands/command.h"
#include "app/options/terminal.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"
#include "core/optimizer/method.h"
#include "core/printer/layout.h"
#include "core/scene/fittedmodel.h"
#include "core/scene/viewport.h"
#include "core/serialization/csvexport.h"
#include "core/serialization/jsonwriter.h"

#include <charconv>
#include <cmath>

namespace downhill {
namespace {

// Write errors are ignored here, because main() checks the stream when the command ends.
class TracePrinter
{
public:
    TracePrinter(const CompiledScene &compiledScene, QIODevice &out)
        : m_compiledScene(compiledScene), m_runs(computeRuns(compiledScene)), m_out(out)
    {
    }

    void printCsv() { std::ignore = writeStepsCsv(m_out, m_compiledScene, m_runs); }

    void printTable()
    {
        QString header = QString("n").rightJustified(indexWidth);
        const auto appendHeading = [&](const QString &title) {
            header += ' ' + title.rightJustified(numberWidth - 1);
        };
        const QString valueName = m_compiledScene.scene.fit ? Tr::tr("loss") : m_compiledScene.formula->name;
        std::ranges::for_each(variables(), appendHeading);
        appendHeading(valueName);
        for (const QString &variable : variables())
            appendHeading(QString("∂%1/∂%2").arg(valueName, variable));
        appendHeading(Tr::tr("step length"));

        for (int i = 0; i < m_runs.size(); ++i) {
            const Run &run = *m_runs[i];
            const RunOptions &options = m_compiledScene.scene.runs[i];
            const QStringList title = QStringList{formatMethodName(options),
                                                  Tr::tr("rate %1").arg(formatRoundTrip(run.learningRate))} +
                                      describeActiveOptions(options);
            printLine((i > 0 ? "\n" : "") +
                      Tr::tr("Run %1: %2").arg(QString::number(i + 1), title.join(", ")));
            printLine(header);
            std::ignore =
                writeEachStep(m_out, run, [&](QByteArray &text, int n) { appendTableRow(text, run, n); });
            printLine(wrapText(formatHeadline(run) + ". " + explainRun(i)));
            if (const Objective *fit = findFit(i))
                printLine(describeModel(*fit, finalPoint(i)));
        }
    }

    void printJson()
    {
        m_out.write("{\"variables\": " + formatJsonStrings(variables()) + ", \"runs\": [");
        for (int i = 0; i < m_runs.size(); ++i) {
            const Run &run = *m_runs[i];
            m_out.write((i > 0 ? ",\n {" : "\n {") + formatJsonSummary(i) + ", \"steps\": [");
            std::ignore = writeEachStep(m_out, run, [&](QByteArray &text, int n) {
                appendInteger(text += n > 0 ? ",\n  {\"n\": " : "\n  {\"n\": ", n);
                appendArray(text += ", \"point\": ", run.point(n));
                appendNumber(text += ", \"value\": ", run.value(n));
                appendArray(text += ", \"gradient\": ", run.gradient(n));
                text += '}';
            });
            m_out.write("]}");
        }
        m_out.write("]}\n");
    }

private:
    static constexpr int indexWidth = 7;
    static constexpr int numberWidth = 15;
    static constexpr int digitCount = 7; // with a sign and an exponent, fits numberWidth

    void printLine(const QString &text) { m_out.write(stripControlCharacters(text + '\n')); }
    const QStringList &variables() const { return m_compiledScene.objective->variables(); }

    QString explainRun(int runIndex)
    {
        return (formatExplanation(*m_runs[runIndex]) + ' ' +
                m_betterOptimumFinder.describeBetterOptimum(m_compiledScene, runIndex, *m_runs[runIndex]))
            .trimmed();
    }

    PointView finalPoint(int runIndex) const { return m_runs[runIndex]->point(m_runs[runIndex]->lastStep()); }

    // Returns null unless the objective is a fit and the run's final point is finite.
    const Objective *findFit(int runIndex) const
    {
        const Objective *objective = m_compiledScene.objective.get();
        return objective->model() && isFinite(finalPoint(runIndex)) ? objective : nullptr;
    }

    static QString describeModel(const Objective &fit, PointView parameters)
    {
        const QString model = toPlainText(buildFittedModel(fit, parameters, 6));
        const DataSet *data = fit.samples()->data();
        const bool isLogistic = fit.sampleLoss()->kind == Loss::Logistic;
        if (!data || (data->xName == "x" && !isLogistic))
            return Tr::tr("The model is %1").arg(model);
        return (isLogistic ? Tr::tr("With x as %1, the logit of %2 is %3")
                           : Tr::tr("With x as %1, the model of %2 is %3"))
            .arg(data->xName, data->yName, model);
    }

    static void appendTableRow(QByteArray &text, const Run &run, int n)
    {
        const auto appendPadded = [&](std::string_view cell, int width) {
            text.append(width - qsizetype(cell.size()), ' ').append(cell.data(), qsizetype(cell.size()));
        };
        std::array<char, 32> digits;
        char *const first = digits.data();
        char *const last = first + digits.size();
        const auto appendCell = [&](double value) {
            if (std::isnan(value))
                return appendPadded("undefined", numberWidth);
            // Adding 0 turns −0 into 0.
            char *end = std::to_chars(first, last, value + 0.0, std::chars_format::general, digitCount).ptr;
            appendPadded({first, end}, numberWidth);
        };
        appendPadded({first, std::to_chars(first, last, n).ptr}, indexWidth);
        std::ranges::for_each(run.point(n), appendCell);
        appendCell(run.value(n));
        std::ranges::for_each(run.gradient(n), appendCell);
        if (n > 0)
            appendCell(run.stepLength(n));
        text += '\n';
    }

    static QByteArray formatJsonStrings(const QStringList &texts)
    {
        QByteArrayList items;
        for (const QString &text : texts)
            items << quoteJsonString(text);
        return '[' + items.join(", ") + ']';
    }

    QByteArray formatJsonSummary(int runIndex)
    {
        const RunOptions &options = m_compiledScene.scene.runs[runIndex];
        const RunOutcome &outcome = m_runs[runIndex]->outcome;
        QByteArray text =
            "\"method\": " + quoteJsonString(options.customRule.isEmpty() ? options.method : "rule");
        if (!options.customRule.isEmpty())
            text += ", \"rule\": " + quoteJsonString(options.customRule);
        appendNumber(text += ", \"rate\": ", options.learningRate);
        text += ", \"options\": " + formatJsonStrings(describeActiveOptions(options));
        text += ", \"verdict\": " + quoteJsonString(outcomeId(outcome.kind));
        if (outcome.period)
            appendInteger(text += ", \"period\": ", *outcome.period);
        if (outcome.maxStableRate)
            appendNumber(text += ", \"stable_below\": ", *outcome.maxStableRate);
        if (const Objective *fit = findFit(runIndex)) {
            text += ", \"model\": " +
                    quoteJsonString(toPlainText(buildFittedModel(*fit, finalPoint(runIndex), 10)));
            if (const auto parameters = convertToDataUnits(*fit, finalPoint(runIndex)))
                appendArray(text += ", \"parameters\": ", *parameters);
        }
        text += ", \"headline\": " + quoteJsonString(formatHeadline(*m_runs[runIndex]));
        return text + ", \"explanation\": " + quoteJsonString(explainRun(runIndex));
    }

    const CompiledScene &m_compiledScene;
    std::vector<RunPtr> m_runs;
    QIODevice &m_out;
    BetterOptimumFinder m_betterOptimumFinder;
};

Expected<> runTrace(const Arguments &arguments, const CommandInput &input, QIODevice &out)
{
    return selectFormatter(arguments, &TracePrinter::printTable, &TracePrinter::printCsv,
                           &TracePrinter::printJson)
        .transform([&](auto print) { std::invoke(print, TracePrinter(*input.compiledScene, out)); });
}

} // namespace

Command makeTraceCommand()
{
    return {
        "trace", Tr::tr("Print the iterates and the outcome of each run."), {makeFormatOption()}, runTrace};
}

} // namespace downhill
