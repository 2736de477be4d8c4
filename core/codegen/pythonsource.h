// Generators for the parts of a Python script.
#pragma once

#include "core/printer/pythongenerator.h"
#include "core/scene/compiledscene.h"

namespace downhill::python {

// What the generated functions need from the rest of the script.
struct Dependencies
{
    QStringList snippets;
    bool usesMathModule = false;
    bool usesHessian = false;

    // Adds the snippet `name` and those that it calls. Returns the name of its main function.
    QString addSnippet(const QString &name);

    // As generatePython(), and records the modules that the code uses.
    PythonCode generateCode(const Graph &graph, std::span<const NodeId> roots, const QStringList &names);
};

// Returns the contents of resources/python/<name>.py.
QString loadSnippet(const QString &name);

// Maps `names` to identifiers that shadow neither the script's own names nor `usedNames`.
QStringList makeIdentifiers(const QStringList &names, const QStringList &usedNames = {});

QString formatComment(const QString &text); // wraps long text
QStringList indentLines(QStringList lines);
QString formatFunction(const QString &signature, const QStringList &body);

// Defines the formula's parameters, f(point), gradient(point) and, if `dependencies` uses it, hessian(point).
// For a fit, they read the arrays xs, ys and weights.
QStringList generateObjective(const CompiledScene &compiledScene, Dependencies &dependencies);

// Defines name(x, alpha, steps), which returns the final iterate.
QString generateMethod(const QString &name, const StepProgram &program, Dependencies &dependencies);

} // namespace downhill::python
