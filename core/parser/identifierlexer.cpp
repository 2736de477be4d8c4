#include "core/parser/identifierlexer.h"

#include "core/base/tr.h"
#include "core/parser/formula.h"

#include <numbers>
#include <ranges>

namespace downhill::parser {

constexpr auto subscriptPattern = R"(\d*(?: ?_ ?(?:\{ *[\p{L}\d]+ *\}|\d+|\p{L}[\p{L}\d]*))*)";

QString namePattern()
{
    return QString(R"(\p{L}++)") + subscriptPattern;
}

const Function *matchFunction(const QString &word)
{
    // In Asin(wx), A is an amplitude.
    if (word.size() > 1 && word[0] == 'A' && word[1].isLower() && findFunction(word.mid(1)))
        return nullptr;
    return findFunction(word.toLower());
}

std::optional<Token> matchConstant(const QString &word, SourceRange range)
{
    if (word == u"π" || word.compare("pi", Qt::CaseInsensitive) == 0)
        return Token{Token::Kind::Constant, "pi", range, std::numbers::pi};
    if (word == "e")
        return Token{Token::Kind::Constant, "e", range, std::numbers::e};
    if (word == "inf")
        return Token{Token::Kind::Constant, "inf", range, qInf()};
    if (word == "undefined" || word == "nan" || word == "NaN")
        return Token{Token::Kind::Constant, "undefined", range, qQNaN()};
    return std::nullopt;
}

IdentifierLexer::IdentifierLexer(ParseContext &context, int offset, int end, Tokens &tokens)
    : m_context(context), m_source(context.source), m_text(m_source.text), m_tokens(tokens), m_textEnd(end),
      m_wordBegin(offset), m_wordEnd(offset)
{
    while (m_wordEnd < end && m_text[m_wordEnd].isLetter())
        m_word += m_text[m_wordEnd++];
}

int IdentifierLexer::lex()
{
    if (const auto nextOffset = lexQualifiedName())
        return *nextOffset;
    if (!isDeclaredStem(m_word) && lexKeyword())
        return m_wordEnd;
    const std::vector<int> boundaries =
        m_context.dialect == Dialect::Rule ? segmentAtGreekLetters() : segmentIdentifier();
    int nextOffset = m_wordEnd;
    for (const auto [begin, end] : boundaries | std::views::pairwise)
        nextOffset = lexSegment(begin, end);
    return nextOffset;
}

QChar IdentifierLexer::peekNonSpace(int offset) const
{
    while (offset < m_textEnd && m_text[offset].isSpace())
        ++offset;
    return offset < m_textEnd ? m_text[offset] : QChar();
}

bool IdentifierLexer::isDeclaredStem(const QString &word) const
{
    return std::ranges::any_of(m_context.declaredNames, [&](const QString &name) {
        return name.startsWith(word) && (name.size() == word.size() || !name[word.size()].isLetter());
    });
}

void IdentifierLexer::throwUnknownFunction(SourceRange range, const QString &suggestion) const
{
    if (suggestion.isEmpty())
        m_source.rejectRange(range, Tr::tr("%1 is not a function. For a product, put * before the bracket."));
    m_source.rejectRange(range, Tr::tr("%1 is not a function. Did you mean %2?"), suggestion);
}

// Lexes library-qualified names such as np.exp and math.pi.
std::optional<int> IdentifierLexer::lexQualifiedName()
{
    if (m_source.charAt(m_wordEnd) != '.')
        return std::nullopt;
    static const QRegularExpression pattern(R"((?:(?:np|numpy|math|Math|torch|nn|functional|F|tf|jax|jnp|)"
                                            R"(sp|sympy|scipy|special)\.)+([A-Za-z][\w.]*))");
    const auto match = m_context.matchAnchored(pattern, m_wordBegin, m_textEnd);
    if (!match.hasMatch())
        return std::nullopt;
    const QString name = match.captured(1).toLower();
    const SourceRange range = m_source.mapRange(m_wordBegin, match.capturedEnd());
    if (const Function *function = findFunction(name))
        m_tokens.push_back({Token::Kind::Function, function->name(), range});
    else if (const auto constant = matchConstant(name, range))
        m_tokens.push_back(*constant);
    else
        m_source.rejectRange(range, Tr::tr("%1 is not a function that Downhill supports."));
    return match.capturedEnd();
}

bool IdentifierLexer::lexKeyword()
{
    if (m_word == "not")
        throwParseError(wordRange(), Tr::tr("“not” is not supported. Use the opposite comparison."));
    const bool expectsOperand = m_tokens.empty() || (m_tokens.back().kind == Token::Kind::Symbol &&
                                                     !QString(")]}|&").contains(m_tokens.back().text));
    if (m_word.toLower() == "if" && expectsOperand && QStringView(u"([").contains(peekNonSpace(m_wordEnd)))
        m_tokens.push_back({Token::Kind::Function, "where", wordRange()}); // spreadsheet IF(c, a, b)
    else if (m_word == "if" || m_word == "else" || m_word == "and" || m_word == "or")
        m_tokens.push_back({Token::Kind::Symbol, m_word, wordRange()});
    else if (m_word == "for" || m_word == "otherwise")
        m_tokens.push_back({Token::Kind::Symbol, m_word == "for" ? "if" : "else", wordRange()});
    else
        return false;
    return true;
}

// Returns the end of a function name that continues past the letters, such as log10, or else `end`.
int IdentifierLexer::findFunctionEnd(int begin, int end) const
{
    int nameEnd = end;
    while (end == m_wordEnd && nameEnd < std::min(m_textEnd, begin + maxKnownWordLength) &&
           m_text[nameEnd].isLetterOrNumber())
        ++nameEnd;
    const bool hasSuffix = nameEnd > end && m_source.charAt(nameEnd) != '.';
    return hasSuffix && matchFunction(sliceText(begin, nameEnd)) ? nameEnd : end;
}

int IdentifierLexer::lexSegment(int begin, int end)
{
    static const QRegularExpression subscriptRegex(QString(R"(\[\d+\]|)") + subscriptPattern);
    const int segmentEnd =
        end == m_wordEnd ? int(m_context.matchAnchored(subscriptRegex, end, m_textEnd).capturedEnd()) : end;
    const QString name = canonicalizeName(sliceText(begin, segmentEnd));
    if (!m_context.declaredNames.contains(name)) {
        const int functionEnd = findFunctionEnd(begin, end);
        if (const Function *function = matchFunction(sliceText(begin, functionEnd))) {
            checkTrailingDigits(begin, functionEnd, *function);
            m_tokens.push_back(
                {Token::Kind::Function, function->name(), m_source.mapRange(begin, functionEnd)});
            return functionEnd;
        }
        const auto constant = matchConstant(sliceText(begin, end), m_source.mapRange(begin, end));
        if (constant && (segmentEnd == end || constant->text != "e")) { // e1 is a name
            m_tokens.push_back(*constant);
            return end;
        }
    }
    lexName(name, begin, segmentEnd);
    return segmentEnd;
}

void IdentifierLexer::lexName(const QString &name, int begin, int end)
{
    const bool isCalled = peekNonSpace(end) == '(' && !m_context.declaredNames.contains(name);
    const SourceRange range = m_source.mapRange(begin, end);
    if (isCalled && name == "sigma" && m_context.dialect != Dialect::Rule && m_text[end] == '(') {
        m_context.addNote(range, Tr::tr("%1(…) is read as the sigmoid. For a product, write %1*(…)."));
        return m_tokens.push_back({Token::Kind::Function, "sigmoid", range});
    }
    if (isCalled && m_context.dialect == Dialect::Rule) {
        if (name == "f" || (name == "g" && m_text[end] == '('))
            m_source.rejectRange(
                range, Tr::tr("%1 is a number here, not a function. To evaluate g elsewhere, write at = …"));
        const QString suggestion = suggestFunctionName(name);
        const bool isWord = name.size() > 2 && splitSubscript(name).stem.size() > 1 && name != "gnorm";
        if (isWord && (!suggestion.isEmpty() || m_text[end] == '('))
            throwUnknownFunction(range, suggestion);
    } else if (isCalled && QStringList{"f", "g", "h", "gamma", "Gamma", "zeta"}.contains(name)) {
        m_context.addNote(range, Tr::tr("%1(…) is read as the product %1*(…)."));
    }
    m_tokens.push_back({Token::Kind::Name, name, range});
}

// sin2x is sin(2x), but sin2(x) could mean a power and log2x a base.
void IdentifierLexer::checkTrailingDigits(int begin, int end, const Function &function) const
{
    static const QRegularExpression pattern(R"((\d+)(\(|\p{L}))");
    const auto match = m_context.matchAnchored(pattern, end, m_textEnd);
    const QString digits = match.captured(1);
    const bool isLog = function.name() == "log";
    if (match.captured(2) != "(" && !(isLog && (digits == "2" || digits == "10")))
        return;
    const QString message = isLog ? Tr::tr("%1%2 is ambiguous. Write log_%2(x) for a base, or log(%2x).")
                                  : Tr::tr("%1%2 is ambiguous. Write %1^%2(x) for a power, or %1(%2x).");
    throwParseError(m_source.mapRange(begin, match.capturedEnd(1)),
                    message.arg(sliceText(begin, end), digits));
}

} // namespace downhill::parser
