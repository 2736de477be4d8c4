// The first parser pass: normalizes Unicode and LaTeX notation to a small alphabet, with a source map back to
// the original text.
#pragma once

#include "core/base/error.h"

#include <vector>

namespace downhill::parser {

struct SourceRange
{
    int position = -1;
    int length = 0;

    SourceRange extendTo(SourceRange last) const
    {
        return {position, last.position + last.length - position};
    }
};

// Control characters, which normalization rejects in the input, represent LaTeX tokens with no plain-text
// form.
namespace sentinel {
constexpr QChar fraction = u'\1';
constexpr QChar radical = u'\2';
constexpr QChar openBar = u'\3';
constexpr QChar closeBar = u'\4';
constexpr QChar openCases = u'\5';
constexpr QChar closeCases = u'\6';
constexpr QChar caseSeparator = u'\7';
} // namespace sentinel

// Unwinds the recursive passes. runParser() catches the Error and returns it.
[[noreturn]] inline void throwParseError(SourceRange range, const QString &message)
{
    throw Error{message, InputId::None, range.position, range.length};
}

struct NormalizedSource
{
    QString original;
    QString text; // ASCII, Greek letters, sentinels and √ ∛ ∜ ⌊ ⌋ ⌈ ⌉ ‖ ← → ∇; no comments
    std::vector<SourceRange> sourceMap; // one range of `original` per character of `text`

    QChar charAt(int index) const { return index < text.size() ? text[index] : QChar(); }
    SourceRange mapRange(int begin, int end) const;
    SourceRange fullRange() const { return mapRange(0, int(text.size())); }
    QString quoteRange(SourceRange range) const; // the original text, elided for use in a message

    // Throws a parse error. In `message`, %1 is the text of `range`, and `arguments` start at %2.
    [[noreturn]] void rejectRange(SourceRange range, const QString &message, const auto &...arguments) const
    {
        throwParseError(range, message.arg(quoteRange(range), arguments...));
    }
};

NormalizedSource normalizeSource(const QString &original);

int getBracketDepthDelta(QChar character); // 1 for an opening bracket, −1 for a closing one, else 0

template <typename T>
Expected<T> runParser(const QString &original, const auto &parse)
{
    try {
        return parse(normalizeSource(original));
    } catch (const Error &error) {
        return std::unexpected(error);
    }
}

} // namespace downhill::parser
