#include "core/parser/parsecontext.h"

#include "core/base/tr.h"
#include "core/parser/desugarer.h"

namespace downhill::parser {

void ParseContext::addNote(const QString &text)
{
    constexpr int maxNoteCount = 4; // the notes share one label below the input field
    if (notes.size() < maxNoteCount && !notes.contains(text))
        notes.append(text);
}

QRegularExpressionMatch ParseContext::matchAnchored(const QRegularExpression &pattern, int offset,
                                                    int end) const
{
    // The text has no surrogates. Validating its UTF-16 at every token would take quadratic time.
    return pattern.match(source.text.left(end), offset, QRegularExpression::NormalMatch,
                         QRegularExpression::AnchorAtOffsetMatchOption |
                             QRegularExpression::DontCheckSubjectStringMatchOption);
}

SyntaxTree ParseContext::parseRange(int begin, int end)
{
    Tokens tokens = tokenize(*this, begin, end);
    if (dialect != Dialect::Rule)
        resolveAmbiguities(*this, tokens, begin, end);
    nameTokens = tokens;
    std::erase_if(nameTokens, [](const Token &token) { return token.kind != Token::Kind::Name; });

    const Tokens tree = buildTokenTree(*this, tokens);
    const SourceRange range = source.mapRange(std::max(0, begin - 1), end);
    if (tree.empty())
        throwParseError(range, Tr::tr("A formula is missing here."));
    return buildSyntaxTree(Desugarer(*this).desugar({tree, range}), range);
}

} // namespace downhill::parser
