#include "core/parser/normalizedsource.h"

#include "core/base/elidetext.h"
#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/formula/functions.h"
#include "core/formula/names.h"

#include <QHash>
#include <QRegularExpression>

namespace downhill::parser {
namespace {

// Each row maps space-separated aliases to their replacement.
QHash<QString, QString> makeReplacementTable(std::initializer_list<std::pair<QString, QString>> rows)
{
    QHash<QString, QString> table;
    for (const auto &[aliases, replacement] : rows) {
        for (const QString &alias : aliases.split(' '))
            table[alias] = replacement;
    }
    return table;
}

const auto symbolReplacements = makeReplacementTable({
    {"− – — ‐ ‑ ‒ ﹣ ˗", "-"},
    {"× · ⋅ ∙ • ∗ ✕ ⨯ ⊙", "*"},
    {"÷ ∕ ⁄", "/"},
    {"≤ ⩽ ≦", "<="},
    {"≥ ⩾ ≧", ">="},
    {"≠", "!="},
    {"≔", ":="},
    {"∧", "&&"},
    {"∨", " or "},
    {"∣ │", "|"},
    {"∥", "‖"},
    {"↦ ⟶", "→"},
    {"⟵", "←"},
    {"ˆ", "^"},
    {"∞", " inf "},
    {"∆", "Δ"},
    {"\u0445", "x"}, // Cyrillic homoglyphs
    {"\u0443", "y"},
    {"\u0302", "hat"},
    {"ŷ", "yhat"},
    {"ƒ", "f"},
    {"\u2062 $", " "},
});

const auto commandReplacements = makeReplacementTable({
    {"left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr left. right.", ""},
    {"displaystyle textstyle rm", ""},
    {", ; : ! ( ) [ ] quad qquad", " "},
    {"cdot times ast odot", "*"},
    {"div", "/"},
    {"le leq leqslant", "<="},
    {"ge geq geqslant", ">="},
    {"lt", "<"},
    {"gt", ">"},
    {"ne neq", "!="},
    {"land wedge", "&&"},
    {"lor vee", " or "},
    {"{ lbrace", "{"},
    {"} rbrace", "}"},
    {"vert mid", "|"},
    {"| Vert lVert rVert", "‖"},
    {"lvert left|", sentinel::openBar},
    {"rvert right|", sentinel::closeBar},
    {"lfloor", "⌊"},
    {"rfloor", "⌋"},
    {"lceil", "⌈"},
    {"rceil", "⌉"},
    {"frac dfrac tfrac cfrac", sentinel::fraction},
    {"sqrt", sentinel::radical},
    {"begin{cases} begin{dcases}", sentinel::openCases},
    {"end{cases} end{dcases}", sentinel::closeCases},
    {"\\", sentinel::caseSeparator},
    {"infty", " inf "},
    {"leftarrow gets", "←"},
    {"to mapsto", "→"},
    {"nabla", "∇"},
    {"varepsilon", "ε"},
    {"vartheta", "θ"},
    {"varphi", "φ"},
});

class Normalizer
{
public:
    explicit Normalizer(const QString &original) { m_source.original = original; }

    NormalizedSource normalize()
    {
        // Wikipedia wraps each formula, including its signature, in {\displaystyle …}.
        static const QRegularExpression wrapperPattern(
            R"(^\s*+\{\s*+\\(?:display|text)style((?:[^{}]++|\{(?1)\})*+)\}\s*+$)");
        const QString &original = m_source.original;
        const auto wrapperMatch = wrapperPattern.match(original);
        m_offset = wrapperMatch.hasMatch() ? int(wrapperMatch.capturedStart(1)) : 0;
        const qsizetype end = wrapperMatch.hasMatch() ? wrapperMatch.capturedEnd(1) : original.size();
        while (m_offset < end) {
            if (original[m_offset] == '\\')
                normalizeCommand();
            else if (original[m_offset] == '#')
                m_offset =
                    int(std::find(original.begin() + m_offset, original.end(), '\n') - original.begin());
            else
                normalizeCharacter();
        }
        return std::move(m_source);
    }

private:
    void appendText(const QString &replacement, SourceRange origin)
    {
        m_source.text += replacement;
        m_source.sourceMap.insert(m_source.sourceMap.end(), replacement.size(), origin);
    }

    void normalizeCommand()
    {
        static const QRegularExpression commandPattern(
            R"(\\(?:(?:operatorname|math(?:rm|it|bf|cal)|boldsymbol|text|textrm|mbox)\s*\{([\w $<>=.,+-]*)\})"
            R"(|hat\s*\{([A-Za-z])\})"
            R"(|((?:left|right)[|.]|(?:begin|end)\{d?cases\}|[A-Za-z]+|[ -~])|))");
        const auto match = commandPattern.match(m_source.original, m_offset, QRegularExpression::NormalMatch,
                                                QRegularExpression::AnchorAtOffsetMatchOption);
        const SourceRange origin{m_offset, std::max(1, int(match.capturedLength()))};
        m_offset += origin.length;
        const QString name = match.captured(3);
        if (match.hasCaptured(1))
            appendText(' ' + match.captured(1).replace('$', ' ') + ' ', origin);
        else if (match.hasCaptured(2))
            appendText(' ' + match.captured(2) + "hat", origin);
        else if (name == " ")
            appendText(name, origin);
        else if (commandReplacements.contains(name))
            appendText(commandReplacements[name], origin);
        else if (!findGreekLetter(name).isNull())
            appendText(findGreekLetter(name), origin);
        else if (findFunction(name))
            appendText(' ' + name + ' ', origin);
        else
            m_source.rejectRange(origin, Tr::tr("The LaTeX command %1 is not supported."));

        // TeX accepts single characters as arguments: \frac12 is 1/2.
        const int argumentCount = name.endsWith("frac") ? 2 : name == "sqrt" ? 1 : 0;
        for (int i = 0; i < argumentCount; ++i) {
            while (QStringView(m_source.original).mid(m_offset).startsWith(' '))
                ++m_offset;
            if (m_offset < m_source.original.size() && m_source.original[m_offset].isDigit()) {
                appendText('{' + m_source.original.mid(m_offset, 1) + '}', {m_offset, 1});
                ++m_offset;
            }
        }
    }

    void normalizeCharacter()
    {
        const QString pair = m_source.original.mid(m_offset, 2);
        const bool isSurrogatePair =
            pair.size() == 2 && pair[0].isHighSurrogate() && pair[1].isLowSurrogate();
        const SourceRange origin{m_offset, isSurrogatePair ? 2 : 1};
        const QString original = pair.left(origin.length);
        const char32_t codePoint =
            isSurrogatePair ? QChar::surrogateToUcs4(pair[0], pair[1]) : char32_t(pair[0].unicode());
        m_offset += origin.length;

        if (symbolReplacements.contains(original))
            return appendText(symbolReplacements[original], origin);
        if (QChar::isSpace(codePoint))
            return appendText(QStringView(u"\n\r\u2028").contains(original) ? "\n" : " ", origin);
        if (QChar::category(codePoint) == QChar::Other_Format)
            return;
        if (codePoint >= ' ' && codePoint <= '~')
            return appendText(original, origin);

        // NFKC is applied per character, because on the whole text it would turn x² into x2.
        QString replacement =
            original.normalized(QString::NormalizationForm_KC).replace(u'−', '-').replace(u'⁄', '/');
        checkAlphabet(replacement, codePoint, origin);
        const QChar::Decomposition decomposition = QChar::decompositionTag(codePoint);
        if (decomposition == QChar::Super || decomposition == QChar::Sub) {
            appendScript(decomposition == QChar::Super ? "^{" : "_{", replacement, origin);
        } else if (decomposition == QChar::Fraction) {
            if (!m_source.text.isEmpty() && m_source.text.back().isDigit())
                m_source.rejectRange(origin, Tr::tr("A mixed number is ambiguous. Put + or * before %1."));
            appendText('(' + replacement + ')', origin);
        } else {
            appendText(replacement, origin);
        }
    }

    static void checkAlphabet(const QString &replacement, char32_t codePoint, SourceRange origin)
    {
        if (replacement == "°" || codePoint == u'º') // the ordinal indicator is often typed for a degree sign
            throwParseError(origin, Tr::tr("Angles are in radians. Instead of °, multiply by pi/180."));
        const bool isSupported = std::ranges::all_of(replacement, [](QChar c) {
            return (c > ' ' && c <= '~') || !findGreekName(c).isEmpty() ||
                   QStringView(u"√∛∜⌊⌋⌈⌉‖←→∇").contains(c);
        });
        if (isSupported)
            return;
        QString label = QString::asprintf("U+%04X", unsigned(codePoint));
        if (QChar::isPrint(codePoint))
            label = QString::fromUcs4(&codePoint, 1) + " (" + label + ')';
        const QString message =
            QChar::isLetter(codePoint) && QChar::script(codePoint) > QChar::Script_Greek
                ? Tr::tr("%1 is from another alphabet. Switch to a Latin keyboard layout.")
                : Tr::tr("The character %1 is not allowed in a formula.");
        throwParseError(origin, message.arg(label));
    }

    // Consecutive superscript or subscript characters share one pair of braces.
    void appendScript(const QString &prefix, const QString &replacement, SourceRange origin)
    {
        if (prefix == m_scriptPrefix && m_scriptEnd == m_source.text.size()) {
            m_source.text.chop(1);
            m_source.sourceMap.pop_back();
            if (prefix == "^{" && m_source.text.back().isLetter() && replacement[0].isDigit())
                appendText("^", origin); // Unicode has no nested superscripts, so e⁻ˣ² means e^(−x²)
        } else {
            appendText(prefix, origin);
        }
        appendText(replacement + '}', origin);
        m_scriptPrefix = prefix;
        m_scriptEnd = m_source.text.size();
    }

    NormalizedSource m_source;
    int m_offset = 0;
    QString m_scriptPrefix;
    qsizetype m_scriptEnd = -1;
};

} // namespace

SourceRange NormalizedSource::mapRange(int begin, int end) const
{
    if (begin >= int(sourceMap.size()))
        return {int(original.size()), 0};
    return end > begin ? sourceMap[begin].extendTo(sourceMap[end - 1])
                       : SourceRange{sourceMap[begin].position, 0};
}

QString NormalizedSource::quoteRange(SourceRange range) const
{
    return elideText(original.mid(range.position, range.length).simplified(), 30);
}

NormalizedSource normalizeSource(const QString &original)
{
    if (original.size() > limit::maxFormulaLength)
        throwParseError(
            {limit::maxFormulaLength, int(original.size()) - limit::maxFormulaLength},
            Tr::tr("The text has %1 character(s), and the limit is %2.", nullptr, int(original.size()))
                .arg(formatCount(original.size()), formatCount(limit::maxFormulaLength)));
    return Normalizer(original).normalize();
}

int getBracketDepthDelta(QChar character)
{
    return QStringView(u"([{").contains(character) - QStringView(u")]}").contains(character);
}

} // namespace downhill::parser
