// Lexes a run of letters: xsinx is x·sin x, 2pit is 2·π·t, and sinn is a typo.
#pragma once

#include "core/formula/functions.h"
#include "core/parser/parsecontext.h"

namespace downhill::parser {

constexpr int maxKnownWordLength = 12; // bounds the searches; no built-in name is longer

QString suggestFunctionName(const QString &word);   // empty if no name is close
const Function *matchFunction(const QString &word); // null if not found
std::optional<Token> matchConstant(const QString &word, SourceRange range = {});

class IdentifierLexer
{
public:
    // Lexes the letters that start at `offset`, reading no further than `end`.
    IdentifierLexer(ParseContext &context, int offset, int end, Tokens &tokens);

    // Appends the tokens and returns their end offset, including any subscript.
    int lex();

private:
    QString sliceText(int begin, int end) const { return m_text.mid(begin, end - begin); }
    SourceRange wordRange() const { return m_source.mapRange(m_wordBegin, m_wordEnd); }
    QChar peekNonSpace(int offset) const;
    bool isDeclaredStem(const QString &word) const;
    int findFunctionEnd(int begin, int end) const;
    [[noreturn]] void throwUnknownFunction(SourceRange range, const QString &suggestion) const;
    std::optional<int> lexQualifiedName();
    bool lexKeyword();
    int lexSegment(int begin, int end);
    void lexName(const QString &name, int begin, int end);
    void checkTrailingDigits(int begin, int end, const Function &function) const;

    // Defined in segmentation.cpp.
    std::vector<int> segmentAtGreekLetters() const;
    std::vector<int> segmentIdentifier();
    int scoreSegment(int begin, int end) const;
    bool isSingleName(const std::vector<int> &boundaries);
    bool isFunctionSegment(int begin, int end) const;
    bool isFollowedByBareArgument() const;
    bool checkUnknownLetters(int count, bool isCalled);

    ParseContext &m_context;
    const NormalizedSource &m_source;
    const QString &m_text;
    Tokens &m_tokens;
    int m_textEnd;
    int m_wordBegin;
    int m_wordEnd;
    QString m_word; // the run of letters
};

} // namespace downhill::parser
