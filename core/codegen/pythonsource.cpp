#include "core/codegen/pythonsource.h"

#include "core/scene/captions.h"

#include <QFile>
#include <QRegularExpression>

namespace downhill::python {
namespace {

// A file of resources/python. A search method's snippet is named after the method's id.
struct Snippet
{
    QStringList definitions;  // its global names, with its main function first
    QStringList dependencies; // the snippets that it calls
};

const std::map<QString, Snippet> &getSnippetTable()
{
    static const std::map<QString, Snippet> table{
        {"backtracking", {{"backtracking_step"}}},
        {"bfgs", {{"bfgs_step"}, {"find_step_length"}}},
        {"central_differences", {{"central_differences"}}},
        {"conjugate", {{"conjugate_step"}, {"find_step_length"}}},
        {"find_step_length", {{"find_step_length", "limit_initial_step", "Trial"}}},
        {"line-search", {{"line_search_step"}, {"find_step_length"}}},
        {"neighbours", {{"compass_step"}}},
        {"newton", {{"newton_step"}}},
        {"random_bits", {{"random_bits", "splitmix64"}}},
        {"report", {{"report"}}},
        {"sample_batches", {{"sample_batches"}, {"random_bits"}}},
        {"sample_gaussian", {{"sample_gaussian"}, {"random_bits"}}}};
    return table;
}

} // namespace

QString Dependencies::addSnippet(const QString &name)
{
    const Snippet &snippet = getSnippetTable().at(name);
    for (const QString &dependency : snippet.dependencies)
        addSnippet(dependency);
    if (!snippets.contains(name))
        snippets << name;
    return snippet.definitions.first();
}

PythonCode Dependencies::generateCode(const Graph &graph, std::span<const NodeId> roots,
                                      const QStringList &names)
{
    const std::vector<bool> isReachable = graph.findReachableNodes(roots);
    for (NodeId id = 0; id < graph.size(); ++id)
        usesMathModule |= isReachable[id] && graph[id].op == Op::Erf; // NumPy has no erf
    return generatePython(graph, roots, names);
}

QString loadSnippet(const QString &name)
{
    QFile file(":/python/" + name + ".py");
    [[maybe_unused]] const bool exists = file.open(QIODevice::ReadOnly | QIODevice::Text);
    Q_ASSERT(exists);
    return QString::fromUtf8(file.readAll()).trimmed();
}

QStringList makeIdentifiers(const QStringList &names, const QStringList &usedNames)
{
    // The names in generated code, then the built-ins that the script uses.
    QStringList reserved =
        QString("f gradient hessian point rows xs ys weights table steps initial_alpha batches "
                "abs bool float int len list max min next print range slice")
            .split(' ');
    for (const auto &[name, snippet] : getSnippetTable())
        reserved += snippet.definitions;
    return makePythonIdentifiers(names, reserved + usedNames);
}

QString formatComment(const QString &text)
{
    static const QRegularExpression linePattern(R"((.{1,100}|\S+)(?: |$))");
    return sanitizeLine(text).replace(linePattern, "# \\1\n").trimmed();
}

QStringList indentLines(QStringList lines)
{
    for (QString &line : lines)
        line.prepend("    ");
    return lines;
}

QString formatFunction(const QString &signature, const QStringList &body)
{
    return "def " + signature + ":\n" + indentLines(body).join('\n');
}

} // namespace downhill::python
