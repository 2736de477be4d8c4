#include "core/base/numberformat.h"
#include "core/codegen/pythonsource.h"
#include "core/eval/hoisting.h"
#include "core/optimizer/optiondescriptor.h"
#include "core/optimizer/searchmethod.h"
#include "core/optimizer/stepprogram.h"

#include <ranges>

namespace downhill::python {
namespace {

// Constants are emitted as np.float64, because Python's float raises on overflow and division by zero.
class MethodWriter
{
public:
    MethodWriter(const StepProgram &program, Dependencies &dependencies)
        : m_program(program), m_dependencies(dependencies)
    {
    }

    QString write(const QString &name)
    {
        const QString initialRateName = writeLearningRate();
        if (m_program.rule)
            writeRule(*m_program.rule, initialRateName);
        else
            writeSearch(*m_program.searchMethod);
        const QString signature =
            QString("%1(x: np.ndarray, %2: float, steps: int) -> np.ndarray").arg(name, initialRateName);
        m_prologue << "for n in np.arange(steps, dtype=float):" << indentLines(m_loopBody) << "return x";
        return formatFunction(signature, m_prologue);
    }

private:
    // Returns the name of the parameter that holds the initial learning rate.
    QString writeLearningRate()
    {
        Graph graph;
        const NodeId rate = graph.addNode(Op::Multiply, graph.addInput(0),
                                          buildRateFactor(m_options, graph, graph.addInput(1)));
        const bool isAssignedByRule =
            m_program.rule && std::ranges::contains(m_program.rule->statements, QStringLiteral("alpha"),
                                                    &UpdateRule::Statement::name);
        if (rate == graph.addInput(0) && !isAssignedByRule)
            return "alpha";
        appendAssignment(m_loopBody, "alpha", graph, rate, {"initial_alpha", "n"});
        return "initial_alpha";
    }

    void appendAssignment(QStringList &lines, const QString &name, const Graph &graph, NodeId root,
                          const QStringList &inputs)
    {
        const auto [temporaries, results] = m_dependencies.generateCode(graph, {&root, 1}, inputs);
        lines << temporaries
              << name + " = " + (graph.constantValue(root) ? "np.float64(" + results[0] + ')' : results[0]);
    }

    void writeGradient(const QString &pointName)
    {
        GradientSource source{.point = pointName, .estimate = "gradient(" + pointName + ')'};
        for (const OptionDescriptor *option : listActiveOptions(m_options)) {
            if (option->writePython)
                option->writePython(m_options, m_program.objective->sampleCount(), source);
        }
        for (const QString &snippet : source.snippets)
            m_dependencies.addSnippet(snippet);
        m_prologue << source.prologue;
        m_loopBody << "g = " + source.estimate << source.transforms;
    }

    void writeRule(const UpdateRule &rule, const QString &initialRateName)
    {
        QStringList names = rule.inputNames();
        for (const UpdateRule::Statement &statement : rule.statements)
            names << statement.name;
        names.removeDuplicates();
        const QStringList builtInNames{"x", "g", "gnorm", "height", "alpha", "n"};
        const QStringList pythonNames =
            builtInNames + makeIdentifiers(names.mid(UpdateRule::FirstState), builtInNames);
        const auto toPythonName = [&](const QString &name) { return pythonNames[names.indexOf(name)]; };

        for (const auto &[name, value] : std::views::zip(rule.hyperparameters, m_program.ruleHyperparameters))
            m_prologue << toPythonName(name) + " = np.float64(" + formatRoundTrip(value) + ')';
        QStringList initialNames = pythonNames;
        initialNames[UpdateRule::Alpha] = initialRateName;
        for (int i = 0; i < rule.states.size(); ++i)
            appendAssignment(m_prologue, toPythonName(rule.states[i]), rule.graph, rule.initialStates[i],
                             initialNames);

        const auto isUsed = [&](int input) {
            return std::ranges::any_of(rule.statements, [&](const UpdateRule::Statement &statement) {
                return usesInput(rule.graph, {&statement.result, 1}, input);
            });
        };
        // A result that depends on neither x nor g is a scalar, and must be broadcast.
        const auto broadcastIfScalar = [&](const QString &name, NodeId root) {
            if (!usesInput(rule.graph, {&root, 1}, UpdateRule::X) &&
                !usesInput(rule.graph, {&root, 1}, UpdateRule::G))
                m_loopBody << QString("%1 = np.full(%2, %1)").arg(name).arg(m_program.dimension);
        };
        if (rule.gradientPoint) {
            appendAssignment(m_loopBody, "at", rule.graph, *rule.gradientPoint, pythonNames);
            broadcastIfScalar("at", *rule.gradientPoint);
        }
        writeGradient(rule.gradientPoint ? "at" : "x");
        if (isUsed(UpdateRule::GNorm))
            m_loopBody << "gnorm = np.linalg.norm(g)";
        if (isUsed(UpdateRule::F))
            m_loopBody << (m_options.maximize ? "height = -f(x)" : "height = f(x)");

        // Lower each statement separately, so that the script keeps the rule's variable names.
        for (const UpdateRule::Statement &statement : rule.statements) {
            Graph graph;
            // A product's operands are sorted by node id, so this keeps alpha * g in the order written.
            for (const SyntaxNode &node : statement.syntax.nodes) {
                if (node.kind == SyntaxNode::Kind::Name)
                    graph.addInput(int(names.indexOf(node.name)));
            }
            const NodeId result = lowerSyntax(statement.syntax, graph, names);
            appendAssignment(m_loopBody, toPythonName(statement.name), graph, result, pythonNames);
        }
        broadcastIfScalar("x", rule.nextX);
    }

    // The method's properties determine the parameters of its snippet.
    void writeSearch(const SearchMethod &method)
    {
        if (method.usesGradient)
            writeGradient("x");
        QStringList arguments{method.usesGradient ? "x, g" : "x", "alpha",
                              "sign=" + formatRoundTrip(m_program.sign)};
        for (const auto &[name, value] : m_program.hyperparameters)
            arguments << name + '=' + formatRoundTrip(value);
        if (method.lineSearch == LineSearchKind::StrongWolfe)
            arguments << "h=" + formatRoundTrip(m_options.differenceStep);
        if (method.memorySize(m_program.dimension) > 0) {
            m_prologue << "memory = []";
            arguments << "memory=memory";
        }
        m_dependencies.usesHessian |= method.direction == SearchDirection::Newton;
        m_loopBody << "x = " + m_dependencies.addSnippet(method.id) + '(' + arguments.join(", ") + ')';
    }

    const StepProgram &m_program;
    const RunOptions &m_options = m_program.options;
    Dependencies &m_dependencies;
    QStringList m_prologue;
    QStringList m_loopBody;
};

} // namespace

QString generateMethod(const QString &name, const StepProgram &program, Dependencies &dependencies)
{
    return MethodWriter(program, dependencies).write(name);
}

} // namespace downhill::python
