// Word segmentation of a run of letters into names and functions, by dynamic programming.
#include "core/base/tr.h"
#include "core/formula/names.h"
#include "core/parser/identifierlexer.h"

#include <ranges>

namespace downhill::parser {

// Up to this many undeclared letters are read as a product; exactly this many, as in mgh, also add a note. A
// longer run is probably a word.
constexpr int maxProductLetterCount = 3;

bool IdentifierLexer::isFunctionSegment(int begin, int end) const
{
    return matchFunction(sliceText(begin, end)) || findFunctionEnd(begin, end) > end;
}

std::vector<int> IdentifierLexer::segmentAtGreekLetters() const
{
    std::vector<int> boundaries{m_wordBegin};
    for (int offset = m_wordBegin + 1; offset < m_wordEnd; ++offset) {
        if (m_text[offset] > '~' || m_text[offset - 1] > '~') // the only non-ASCII letters are Greek
            boundaries.push_back(offset);
    }
    boundaries.push_back(m_wordEnd);
    return boundaries;
}

// Favors long segments, and at equal length declared names, then functions: psin is p·sin, not ψ·n.
int IdentifierLexer::scoreSegment(int begin, int end) const
{
    const QString word = sliceText(begin, end);
    const int lengthScore = 4 * (end - begin) * (end - begin);
    if (isDeclaredStem(word))
        return lengthScore + 2;
    if (isFunctionSegment(begin, end))
        return lengthScore + 1;
    return word.size() == 1 || !findGreekLetter(word).isNull() || matchConstant(word) ? lengthScore : 0;
}

std::vector<int> IdentifierLexer::segmentIdentifier()
{
    if (isDeclaredStem(m_word))
        return {m_wordBegin, m_wordEnd};
    const int length = m_wordEnd - m_wordBegin;
    std::vector<int> bestScores(length + 1);
    std::vector<int> segmentEnds(length);
    for (int begin = length - 1; begin >= 0; --begin) {
        for (int end = begin + 1; end <= std::min(length, begin + maxKnownWordLength); ++end) {
            const int score = scoreSegment(m_wordBegin + begin, m_wordBegin + end);
            if (score > 0 && score + bestScores[end] >= bestScores[begin]) {
                bestScores[begin] = score + bestScores[end];
                segmentEnds[begin] = end;
            }
        }
    }
    std::vector<int> boundaries{m_wordBegin};
    while (boundaries.back() < m_wordEnd)
        boundaries.push_back(m_wordBegin + segmentEnds[boundaries.back() - m_wordBegin]);
    return boundaries.size() > 2 && isSingleName(boundaries) ? std::vector{m_wordBegin, m_wordEnd}
                                                             : boundaries;
}

// Returns whether the letters are a single name rather than a product. Rejects a likely typo.
bool IdentifierLexer::isSingleName(const std::vector<int> &boundaries)
{
    int unknownCount = 0; // single Latin letters that are not variables
    QString lastFunction;
    int trailingCount = 0; // segments after `lastFunction`
    bool hasVariable = false;
    for (const auto [begin, end] : boundaries | std::views::pairwise) {
        const QString segment = sliceText(begin, end);
        if (!isDeclaredStem(segment) && isFunctionSegment(begin, end)) {
            lastFunction = segment;
            trailingCount = 0;
            hasVariable = false;
            continue;
        }
        ++trailingCount;
        if (segment.size() > 1 || segment[0] > '~' || QString("xyzXYZ").contains(segment) ||
            isDeclaredStem(segment))
            hasVariable = true;
        else
            ++unknownCount;
    }

    const bool isCalled = peekNonSpace(m_wordEnd) == '(' && trailingCount > 0;
    const QString suggestion = suggestFunctionName(m_word);
    const bool endsInMinOrMax = trailingCount == 0 && (lastFunction == "min" || lastFunction == "max");
    if (endsInMinOrMax && peekNonSpace(m_wordEnd) != '(' && m_context.dialect == Dialect::Model)
        return true; // a parameter such as Vmax
    const bool hasTwoLetters = m_word.size() == 2;
    const bool resemblesWord = unknownCount >= maxProductLetterCount;
    if (!lastFunction.isEmpty()) {
        const bool hasInvalidSuffix =
            trailingCount > 0 && !hasVariable && (isCalled || isFollowedByBareArgument());
        if (hasInvalidSuffix || (resemblesWord && !suggestion.isEmpty()))
            throwUnknownFunction(wordRange(), suggestion.isEmpty() ? lastFunction : suggestion);
    } else if (isCalled) {
        if (suggestion.isEmpty() ? resemblesWord : !hasTwoLetters || !hasVariable)
            throwUnknownFunction(wordRange(), suggestion);
    } else if (!suggestion.isEmpty() && !hasVariable && isFollowedByBareArgument() &&
               (!hasTwoLetters || m_word == "In")) {
        throwUnknownFunction(wordRange(), suggestion);
    }
    return checkUnknownLetters(unknownCount, isCalled);
}

// Whether a space and then a digit or a single letter follow: true for "sinn x", false for "sint cost".
bool IdentifierLexer::isFollowedByBareArgument() const
{
    static const QRegularExpression pattern(R"( +(?:\d|\p{L}(?!\p{L})))");
    return m_context.matchAnchored(pattern, m_wordEnd, m_textEnd).hasMatch();
}

// Returns true if `count` unknown letters are too many for a product, so that the word is a single name.
// Throws instead if such a name is not allowed, as in any dialect but Dialect::Model.
bool IdentifierLexer::checkUnknownLetters(int count, bool isCalled)
{
    if (count == maxProductLetterCount)
        m_context.addNote(wordRange(), Tr::tr("%1 is read as a product of its letters."));
    if (count <= maxProductLetterCount)
        return false;
    if (isCalled)
        throwUnknownFunction(wordRange(), {});
    if (m_context.dialect != Dialect::Model || m_word.endsWith('x'))
        m_source.rejectRange(wordRange(), Tr::tr("%1 is not a known name. Put * between letters to multiply "
                                                 "them, or declare a variable, as in f(%1) = …"));
    m_context.addNote(wordRange(), Tr::tr("%1 is read as one name."));
    return true;
}

} // namespace downhill::parser
