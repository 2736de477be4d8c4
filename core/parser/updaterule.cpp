#include "core/parser/updaterule.h"

#include "core/base/tr.h"
#include "core/parser/formula.h"
#include "core/parser/parsecontext.h"

#include <QHash>

namespace downhill {
namespace {

using namespace parser;

struct Assignment
{
    bool isInit = false;
    QString name;
    QString compoundOperator; // "+" for +=, etc.; empty for =
    SourceRange range;        // of the name
    int begin = 0;            // of the right-hand side, in the normalized text
    int end = 0;
    SyntaxTree syntax;
    Tokens nameTokens;
};

// A semicolon or newline inside brackets does not end a statement.
int findStatementEnd(const QString &text, int begin)
{
    int depth = 0;
    for (int i = begin; i < text.size(); ++i) {
        depth += getBracketDepthDelta(text[i]);
        if (depth <= 0 && (text[i] == ';' || text[i] == '\n'))
            return i;
    }
    // With an unclosed bracket, stop at the first separator, so that the error points to the bracket.
    static const QRegularExpression separator("[;\n]");
    const qsizetype lineEnd = text.indexOf(separator, begin);
    return int(lineEnd < 0 || depth <= 0 ? text.size() : lineEnd);
}

std::vector<Assignment> splitAssignments(const ParseContext &context)
{
    static const QRegularExpression pattern(R"((init\s+)?()" + namePattern() +
                                            R"()\s*(?:([-+*/])?=(?!=)|:=|←|<-))");
    const NormalizedSource &source = context.source;
    std::vector<Assignment> assignments;
    for (int begin = 0; begin < source.text.size(); ++begin) {
        if (source.charAt(begin).isSpace() || source.charAt(begin) == ';')
            continue;
        const int end = findStatementEnd(source.text, begin);
        const auto match = context.matchAnchored(pattern, begin, end);
        if (!match.hasMatch())
            throwParseError(source.mapRange(begin, end),
                            Tr::tr("Each statement must be an assignment, as in x = x - alpha*g."));
        assignments.push_back({match.hasCaptured(1), canonicalizeName(match.captured(2)), match.captured(3),
                               source.mapRange(match.capturedStart(2), match.capturedEnd(2)),
                               int(match.capturedEnd()), end});
        begin = end;
    }
    return assignments;
}

void parseAssignment(ParseContext &context, Assignment &assignment)
{
    assignment.syntax = context.parseRange(assignment.begin, assignment.end);
    assignment.nameTokens = context.nameTokens;
    if (assignment.compoundOperator.isEmpty())
        return;
    using enum SyntaxNode::Kind;
    const int rhs = assignment.syntax.rootIndex();
    const int lhs = assignment.syntax.addNode({Name, {}, assignment.name});
    const qsizetype operatorIndex = QString("+-*/").indexOf(assignment.compoundOperator);
    assignment.syntax.addNode({std::array{Add, Subtract, Multiply, Divide}[operatorIndex], {lhs, rhs}});
    assignment.nameTokens.push_back({Token::Kind::Name, assignment.name, assignment.range});
}

void checkTargets(const std::vector<Assignment> &assignments, SourceRange fullRange)
{
    QStringList seenNames;
    for (const Assignment &assignment : assignments) {
        const QString &name = assignment.name;
        if (name == "pi" || name == "init")
            throwParseError(assignment.range, Tr::tr("%1 is reserved and cannot be assigned.").arg(name));
        if (assignment.isInit && (UpdateRule::fixedInputNames().contains(name) || name == "at"))
            throwParseError(assignment.range,
                            Tr::tr("Only a state can have an init, and %1 is not one.").arg(name));
        if (!assignment.isInit && name != "at")
            continue;
        if (seenNames.contains(name))
            throwParseError(assignment.range,
                            Tr::tr("%1 is assigned twice.").arg(assignment.isInit ? "init " + name : name));
        seenNames.append(name);
    }
    if (!std::ranges::contains(assignments, "x", &Assignment::name))
        throwParseError(fullRange,
                        Tr::tr("The rule never moves x. Add a statement such as x = x - alpha*g."));
}

void classifyNames(UpdateRule &rule, const std::vector<Assignment> &assignments,
                   const QStringList &assignedNames)
{
    QStringList knownNames = UpdateRule::fixedInputNames();
    for (const Assignment &assignment : assignments) {
        for (const Token &token : assignment.nameTokens) {
            if (token.text == "at")
                throwParseError(token.range,
                                Tr::tr("“at” cannot be read. Assign the point to another name first."));
            const bool isAssigned = assignedNames.contains(token.text);
            const bool isFixed = UpdateRule::fixedInputNames().contains(token.text);
            if (assignment.isInit && (isAssigned || isFixed) && token.text != "x" && token.text != "alpha")
                throwParseError(
                    token.range,
                    Tr::tr("An init can use only x, alpha and hyperparameters, not %1.").arg(token.text));
            if (!knownNames.contains(token.text)) {
                (isAssigned ? rule.states : rule.hyperparameters).append(token.text);
                knownNames.append(token.text);
            }
        }
        if (!assignment.isInit)
            knownNames.append(assignment.name);
    }
}

void buildRule(UpdateRule &rule, const std::vector<Assignment> &assignments)
{
    QHash<QString, NodeId> inputs;
    for (const QString &name : rule.inputNames())
        inputs.insert(name, rule.graph.addInput(inputs.size()));
    QHash<QString, NodeId> currentValues = inputs;
    rule.initialStates.assign(rule.states.size(), rule.graph.addConstant(0));

    for (const Assignment &assignment : assignments) {
        const auto resolveName = [&](const QString &name) {
            return (assignment.isInit ? inputs : currentValues).value(name);
        };
        const NodeId result = lowerSyntax(assignment.syntax, rule.graph, resolveName);
        if (assignment.isInit) {
            if (const qsizetype stateIndex = rule.states.indexOf(assignment.name); stateIndex >= 0)
                rule.initialStates[stateIndex] = result;
        } else if (assignment.name == "at") {
            const std::vector<bool> isReachable = rule.graph.findReachableNodes({&result, 1});
            if (isReachable[inputs["g"]] || isReachable[inputs["gnorm"]] || isReachable[inputs["f"]])
                throwParseError(
                    assignment.range,
                    Tr::tr("“at” is where g is evaluated, so it cannot depend on g, gnorm or f."));
            rule.gradientPoint = result;
            rule.gradientPointSyntax = assignment.syntax;
        } else {
            currentValues[assignment.name] = result;
            rule.statements.push_back({assignment.name, result, assignment.syntax});
        }
    }
    rule.nextX = currentValues["x"];
    for (const QString &state : rule.states)
        rule.nextStates.push_back(currentValues[state]);
}

} // namespace

Expected<UpdateRule> parseUpdateRule(const QString &text)
{
    return runParser<UpdateRule>(text, [](const NormalizedSource &source) {
        ParseContext context{source, Dialect::Rule};
        std::vector<Assignment> assignments = splitAssignments(context);
        for (const Assignment &assignment : assignments)
            context.declaredNames.append(assignment.name);
        for (Assignment &assignment : assignments)
            parseAssignment(context, assignment);
        checkTargets(assignments, source.fullRange());

        UpdateRule rule;
        classifyNames(rule, assignments, context.declaredNames);
        buildRule(rule, assignments);
        rule.notes = context.notes;
        return rule;
    });
}

} // namespace downhill
