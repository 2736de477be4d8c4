#include "core/base/numberformat.h"
#include "core/codegen/pythonsource.h"
#include "core/printer/layout.h"
#include "core/scene/captions.h"

namespace downhill::python {
namespace {

class ObjectiveWriter
{
public:
    ObjectiveWriter(const CompiledScene &compiledScene, Dependencies &dependencies)
        : m_compiledScene(compiledScene), m_dependencies(dependencies)
    {
        const QStringList sampleNames{"x", "y"};
        m_names = m_sampleLoss ? makeIdentifiers(m_formula.variables, sampleNames) + sampleNames
                               : makeIdentifiers(m_formula.variables + m_formula.parameters);
    }

    QStringList write()
    {
        QStringList parts{generatePreamble() + generateFunction("f", {m_root})};
        const std::vector<NodeId> gradient = buildGradient(m_graph, m_root, m_dimension);
        parts << generateFunction("gradient", gradient);
        if (m_dependencies.usesHessian) {
            std::vector<NodeId> entries;
            for (const NodeId partial : gradient)
                entries.append_range(buildGradient(m_graph, partial, m_dimension));
            parts << generateFunction("hessian", entries) + QString(".reshape(%1, %1)").arg(m_dimension);
        }
        return parts;
    }

private:
    QString generatePreamble() const
    {
        const QString formula = toPlainText(m_formula.syntax);
        if (m_sampleLoss)
            return formatComment("The model: " + formula) + '\n' +
                   formatComment(formatObjectiveCaption(m_compiledScene)) + '\n';
        QString text =
            formatComment(m_formula.name + '(' + m_formula.variables.join(", ") + ") = " + formula) + '\n';
        for (int i = 0; i < m_formula.parameters.size(); ++i)
            text += m_names[m_dimension + i] + " = np.float64(" +
                    formatRoundTrip(m_compiledScene.scene.sliders.at(m_formula.parameters[i]).value) + ")\n";
        return m_formula.parameters.isEmpty() ? text : text + "\n\n";
    }

    QString generateFunction(const QString &name, const std::vector<NodeId> &roots) const
    {
        const bool hasData = m_compiledScene.objective->sampleCount() > 0;
        const bool acceptsMiniBatch = hasData && name == "gradient";
        QStringList body{m_names.mid(0, m_dimension).join(", ") +
                         (m_dimension == 1 ? " = point[0]" : " = point")};
        if (m_sampleLoss)
            body << (acceptsMiniBatch ? "x, y = xs[rows], ys[rows]" : "x, y = xs, ys");
        auto [lines, results] = m_dependencies.generateCode(m_graph, roots, m_names);
        body += lines;
        for (QString &result : results) {
            if (m_sampleLoss)
                result = hasData ? "np.mean(" + result + ')' : "np.sum(weights * (" + result + "))";
        }
        constexpr int maxInlineListLength = 70;
        if (name == "f")
            body << "return " + results.first();
        else if (const QString list = results.join(", "); list.size() < maxInlineListLength)
            body << "return np.array([" + list + "], dtype=float)";
        else
            body << "return np.array([" << indentLines(results.join(",\n").split('\n')) << "], dtype=float)";
        const QString rowsParameter =
            acceptsMiniBatch ? ", rows: typing.Union[slice, list] = slice(None)" : "";
        return formatFunction(QString("%1(point: np.ndarray%2) -> %3")
                                  .arg(name, rowsParameter, name == "f" ? "float" : "np.ndarray"),
                              body);
    }

    const CompiledScene &m_compiledScene;
    Dependencies &m_dependencies;
    const Formula &m_formula = *m_compiledScene.formula;
    const SampleLoss *m_sampleLoss = m_compiledScene.objective->sampleLoss(); // null unless it is a fit
    int m_dimension = m_compiledScene.objective->dimension();
    Graph m_graph = m_sampleLoss ? m_sampleLoss->graph : m_formula.graph;
    NodeId m_root = m_sampleLoss ? m_sampleLoss->value : m_formula.root;
    QStringList m_names; // of the graph's inputs
};

} // namespace

QStringList generateObjective(const CompiledScene &compiledScene, Dependencies &dependencies)
{
    return ObjectiveWriter(compiledScene, dependencies).write();
}

} // namespace downhill::python
