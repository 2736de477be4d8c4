// Suggests a function name for a mistyped word, by edit distance.
#include "core/parser/identifierlexer.h"

#include <QMap>

#include <numeric>

namespace downhill::parser {
namespace {

// Restricted Damerau–Levenshtein (optimal string alignment) distance: a transposition is one edit.
int computeEditDistance(const QString &a, const QString &b)
{
    std::vector<std::vector<int>> cost(a.size() + 1, std::vector<int>(b.size() + 1));
    std::iota(cost[0].begin(), cost[0].end(), 0);
    for (int i = 1; i <= a.size(); ++i) {
        cost[i][0] = i;
        for (int j = 1; j <= b.size(); ++j) {
            cost[i][j] = std::min(
                {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost.back().back();
}

} // namespace

QString suggestFunctionName(const QString &word)
{
    const QString lowercase = word.toLower();
    static const QMap<QString, QString> knownCorrections{{"in", "ln"}, {"lg", "log10"}, {"tg", "tan"}};
    if (knownCorrections.contains(lowercase))
        return knownCorrections[lowercase];
    if (word.size() > maxKnownWordLength)
        return {};
    QString suggestion;
    int minDistance = word.size() > 5 ? 3 : 2; // accepts one edit, or two in a long word
    for (const Function &function : builtinFunctions()) {
        for (const QString &alias : function.aliases) {
            const int distance = computeEditDistance(lowercase, alias);
            if (distance < minDistance && alias.size() > 2) { // too many words are one edit from ln
                minDistance = distance;
                suggestion = alias;
            }
        }
    }
    return suggestion;
}

} // namespace downhill::parser
