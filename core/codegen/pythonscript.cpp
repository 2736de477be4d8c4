#include "core/codegen/pythonscript.h"

#include "core/base/numberformat.h"
#include "core/codegen/pythonsource.h"
#include "core/diagnostics/outcometext.h"
#include "core/optimizer/method.h"
#include "core/scene/captions.h"
#include "core/serialization/fileio.h"
#include "core/serialization/jsonwriter.h"

namespace downhill {
namespace {

constexpr auto scriptHeader = R"("""Runs of gradient descent, exported from Downhill. It needs only NumPy.

Each run takes as many steps as in Downhill. Its final iterate can differ by rounding error, which a chaotic
run amplifies.
"""
%1import typing

import numpy as np

np.seterr(all="ignore")  # a run may overflow, or leave the domain of f


)";

QString makeFunctionName(const RunOptions &options, int runIndex, const QStringList &usedNames)
{
    const QString id = !options.customRule.isEmpty()     ? "custom_rule"
                       : isPlainGradientDescent(options) ? "descend"
                                                         : options.method;
    const QString uniqueId = usedNames.contains(id) ? id + '_' + QString::number(runIndex + 1) : id;
    return python::makeIdentifiers({uniqueId}, usedNames).first();
}

// Samples are emitted as a string, because Python needs gigabytes to compile a list of a million numbers.
Expected<> writeSamples(QIODevice &out, const FitSamples &samples, const TaskContext &task)
{
    const bool isWeighted = !samples.weights.empty();
    const DataSet &points = *samples.points;
    QByteArray text = isWeighted
                          ? "# Gauss-Legendre quadrature of the integral: node, target value, weight.\n"
                          : "# The data: x, y.\n";
    constexpr int rowsPerWrite = 4096;
    text += "table = \"\"\"\n";
    for (int row = 0; row < samples.count(); ++row) {
        appendNumber(text, points.x[row]);
        appendNumber(text += ' ', points.y[row], "nan");
        if (isWeighted)
            appendNumber(text += ' ', samples.weights[row]);
        text += '\n';
        if ((row + 1) % rowsPerWrite == 0) {
            if (auto result = writeBytes(out, std::exchange(text, {}), task); !result)
                return result;
            task.reportProgress(double(row) / samples.count());
        }
    }
    const QString footer = QString("\"\"\"\n%1 = np.array(table.split(), dtype=float).reshape(-1, %2).T\n")
                               .arg(isWeighted ? "xs, ys, weights" : "xs, ys", isWeighted ? "3" : "2");
    return writeBytes(out, text + footer.toUtf8() + '\n');
}

} // namespace

Expected<> writePythonScript(QIODevice &out, const CompiledScene &compiledScene, std::span<const RunPtr> runs,
                             const TaskContext &task)
{
    const Scene &scene = compiledScene.scene;
    const Formula &formula = *compiledScene.formula;
    QStringList usedNames = python::makeIdentifiers(formula.variables + formula.parameters);
    std::map<OptimizerPtr, QString> names; // runs that differ only in rate or start share a function
    python::Dependencies dependencies;
    QStringList methods;
    QStringList calls;
    for (int i = 0; i < runs.size(); ++i) {
        const RunOptions &options = scene.runs[i];
        QString &name = names[compiledScene.optimizers[i]];
        if (name.isEmpty()) {
            name = makeFunctionName(options, i, usedNames);
            usedNames << name;
            methods << python::generateMethod(name, compiledScene.optimizers[i]->program(), dependencies);
        }
        QByteArray start;
        appendArray(start, scene.effectiveStart(i));
        calls << python::formatComment(formatRunCaption(options) + ". " + formatHeadline(*runs[i]) + '.')
              << QString("report(%1, %2, start=%3, alpha=%4, steps=%5)")
                     .arg(QString::number(i + 1), name, QString::fromLatin1(start),
                          formatRoundTrip(options.learningRate), QString::number(runs[i]->lastStep()));
    }
    QStringList parts = python::generateObjective(compiledScene, dependencies) + methods;
    dependencies.addSnippet("report");
    for (const QString &name : dependencies.snippets)
        parts << python::loadSnippet(name);
    const QString definitions = parts.join("\n\n\n") + "\n\n\n";
    const QString header = QString(scriptHeader).arg(dependencies.usesMathModule ? "import math\n" : "");
    const FitSamples *samples = compiledScene.objective->samples();
    return writeBytes(out, (header + definitions).toUtf8())
        .and_then([&] { return samples ? writeSamples(out, *samples, task) : Expected<>(); })
        .and_then([&] { return writeBytes(out, calls.join('\n').toUtf8() + '\n'); });
}

} // namespace downhill
