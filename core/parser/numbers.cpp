// Parses numeric input: constant expressions and lists of them.
#include "core/base/elidetext.h"
#include "core/base/limits.h"
#include "core/base/tr.h"
#include "core/parser/formula.h"
#include "core/parser/parsecontext.h"

#include <cmath>

namespace downhill {
namespace {

using namespace parser;

Error makeInvalidNumberError(const QString &text)
{
    const QString message = Tr::tr("%1 is not a number. Type one such as 0.3, 3e-4 or 1/9.");
    return {message.arg(elideText(text.simplified(), 30)), InputId::None, 0, int(text.size())};
}

Expected<double> parseConstant(const NormalizedSource &source)
{
    ParseContext context{source};
    if (source.text.trimmed().isEmpty())
        throwParseError(source.fullRange(), Tr::tr("A number is missing."));
    const SyntaxTree syntax = context.parseRange(0, source.text.size());
    if (!context.nameTokens.empty() || syntax.nodes.back().isCondition())
        return std::unexpected(makeInvalidNumberError(source.original));
    Graph graph;
    const double value = graph.constantValue(lowerSyntax(syntax, graph, QStringList())).value();
    if (!std::isfinite(value))
        source.rejectRange(source.fullRange(), Tr::tr("%1 is not a finite number."));
    return value;
}

// Returns the offsets of `separator` at bracket depth `targetDepth`.
std::vector<int> findSeparators(const QString &text, QChar separator, int targetDepth)
{
    std::vector<int> offsets;
    int depth = 0;
    for (int i = 0; i < text.size(); ++i) {
        depth += getBracketDepthDelta(text[i]);
        if (text[i] == separator && depth == targetDepth)
            offsets.push_back(i);
    }
    return offsets;
}

} // namespace

Expected<double> parseNumber(const QString &text)
{
    bool isLiteral = false;
    if (const double value = text.toDouble(&isLiteral); isLiteral && std::isfinite(value))
        return value;
    Expected<double> value = runParser<double>(text, parseConstant);
    if (value)
        return value;
    // If the error is in a word, replace the parser's message, which explains how to name variables.
    const QString invalidText = text.mid(value.error().position, value.error().length);
    const bool isWord = !invalidText.isEmpty() && text.size() <= limit::maxFormulaLength &&
                        std::ranges::all_of(invalidText, [](QChar c) { return c.isLetter(); });
    return std::unexpected(isWord ? makeInvalidNumberError(text) : value.error());
}

Expected<std::vector<double>> parseNumberList(const QString &text)
{
    const QChar separator = text.contains(';') ? ';' : ',';
    std::vector<int> itemEnds = findSeparators(text, separator, 0);
    int begin = 0;
    int listEnd = int(text.size());
    static const QRegularExpression bracketPattern(R"(^\s*\((.*)\)\s*$|^\s*\[(.*)\]\s*$)");
    if (const auto match = bracketPattern.match(text); itemEnds.empty() && match.hasMatch()) {
        const int group = match.lastCapturedIndex();
        if (!findSeparators(match.captured(group), separator, 0).empty()) {
            itemEnds = findSeparators(text, separator, 1); // a point, as in (1, 2)
            begin = match.capturedStart(group);
            listEnd = match.capturedEnd(group);
        }
    }
    if (itemEnds.empty() || separator == ',' ||
        !text.mid(itemEnds.back() + 1, listEnd - itemEnds.back() - 1).trimmed().isEmpty())
        itemEnds.push_back(listEnd);

    std::vector<double> numbers;
    for (const int end : itemEnds) {
        Expected<double> number = parseNumber(text.mid(begin, end - begin));
        if (!number) {
            number.error().position = begin + std::max(0, number.error().position);
            return std::unexpected(number.error());
        }
        numbers.push_back(*number);
        begin = end + 1;
    }
    return numbers;
}

} // namespace downhill
