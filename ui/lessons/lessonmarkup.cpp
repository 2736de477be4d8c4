#include "ui/lessons/lessonmarkup.h"

#include "core/formula/names.h"

#include <QHash>
#include <QRegularExpression>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextList>

namespace downhill {
namespace {

// Replaces LaTeX commands such as \alpha by Unicode symbols. Unknown commands are unchanged.
QString replaceLatexCommands(const QString &text)
{
    static const QRegularExpression command(R"(\\([A-Za-z]+))");
    static const QHash<QString, QString> symbols{
        {"nabla", "∇"}, {"partial", "∂"}, {"cdot", "·"}, {"times", "×"}, {"le", "≤"},   {"ge", "≥"},
        {"ne", "≠"},    {"approx", "≈"},  {"pm", "±"},   {"to", "→"},    {"gets", "←"}, {"infty", "∞"}};
    QString result;
    qsizetype position = 0;
    for (const QRegularExpressionMatch &match : command.globalMatch(text)) {
        const QChar greek = findGreekLetter(match.captured(1));
        result += text.sliced(position, match.capturedStart() - position) +
                  (greek.isNull() ? symbols.value(match.captured(1), match.captured()) : QString(greek));
        position = match.capturedEnd();
    }
    return result + text.sliced(position);
}

class MarkupWriter
{
public:
    MarkupWriter(QTextCursor &cursor, const Theme &theme, double pixelSize)
        : m_cursor(cursor), m_theme(theme), m_pixelSize(pixelSize)
    {
        m_baseFormat.setFont(theme.font(pixelSize));
        m_baseFormat.setForeground(theme.text);
    }

    void addParagraph(const QString &text, bool isListItem);

private:
    void addSpans(const QString &text, const QTextCharFormat &format);
    void addMath(const QString &text, QTextCharFormat format);
    void addLeftToRight(const std::function<void()> &insertContent);

    QTextCursor &m_cursor;
    const Theme &m_theme;
    double m_pixelSize;
    QTextCharFormat m_baseFormat;
    QTextList *m_list = nullptr;
    bool m_isBidirectional = false;
};

void MarkupWriter::addParagraph(const QString &text, bool isListItem)
{
    QTextBlockFormat block;
    // A paragraph is right-to-left if over a quarter of its letters are. The first letter cannot decide: it
    // may belong to a formula or a label such as "Predict".
    const qsizetype rightToLeftCount = std::ranges::count_if(
        text, [](QChar c) { return c.direction() == QChar::DirR || c.direction() == QChar::DirAL; });
    const qsizetype letterCount = std::ranges::count_if(text, [](QChar c) { return c.isLetter(); });
    block.setLayoutDirection(4 * rightToLeftCount > letterCount ? Qt::RightToLeft : Qt::LeftToRight);
    m_isBidirectional = rightToLeftCount > 0;
    // A fixed height keeps the line spacing uniform when a line contains math.
    block.setLineHeight(m_theme.scaled(m_pixelSize * 1.38), QTextBlockFormat::FixedHeight);
    if (m_cursor.atStart()) {
        m_cursor.setBlockFormat(block);
        m_cursor.setBlockCharFormat(m_baseFormat);
    } else {
        block.setTopMargin(m_theme.scaled(m_pixelSize * (isListItem ? 0.2 : 0.55)));
        m_cursor.insertBlock(block, m_baseFormat);
    }
    m_cursor.document()->setIndentWidth(m_theme.scaled(m_pixelSize * 1.2));
    if (!isListItem)
        m_list = nullptr;
    else if (m_list)
        m_list->add(m_cursor.block());
    else
        m_list = m_cursor.createList(QTextListFormat::ListDisc);
    addSpans(text, m_baseFormat);
}

void MarkupWriter::addSpans(const QString &text, const QTextCharFormat &format)
{
    // Delimiters must be adjacent to their content, and an opening * must not follow a word character, so "$5
    // or $6", "2 * x * y" and "a*b*c" are literal.
    static const QRegularExpression spanPattern(R"(\\(?<escaped>[\\*`$-]))"
                                                R"(|`(?<code>[^`]+)`)"
                                                R"(|\$(?!\s)(?<math>[^$]+)(?<!\s)\$(?!\d))"
                                                R"(|(?<!\w)\*\*(?!\s)(?<bold>.+?)(?<![\s\\])\*\*)"
                                                R"(|(?<![\w*])\*(?!\s)(?<italic>[^*]+)(?<![\s\\])\*(?!\w))");
    qsizetype position = 0;
    for (const QRegularExpressionMatch &match : spanPattern.globalMatch(text)) {
        m_cursor.insertText(text.sliced(position, match.capturedStart() - position), format);
        position = match.capturedEnd();
        QTextCharFormat spanFormat = format;
        if (match.hasCaptured("escaped")) {
            m_cursor.insertText(match.captured("escaped"), format);
        } else if (match.hasCaptured("code")) {
            spanFormat.setFontFamilies({"DejaVu Sans Mono", "Consolas", "Menlo"});
            addLeftToRight([&] { m_cursor.insertText(match.captured("code"), spanFormat); });
        } else if (match.hasCaptured("math")) {
            spanFormat.setFont(m_theme.mathFont(m_pixelSize * 1.18),
                               QTextCharFormat::FontPropertiesSpecifiedOnly);
            addLeftToRight([&] { addMath(replaceLatexCommands(match.captured("math")), spanFormat); });
        } else if (match.hasCaptured("bold")) {
            spanFormat.setFontWeight(QFont::DemiBold);
            addSpans(match.captured("bold"), spanFormat);
        } else {
            spanFormat.setFontItalic(true);
            addSpans(match.captured("italic"), spanFormat);
        }
    }
    m_cursor.insertText(text.sliced(position), format);
}

// Wraps the content in a Unicode left-to-right isolate. In Arabic or Hebrew text, 1 − 2α would otherwise
// render as 2α − 1.
void MarkupWriter::addLeftToRight(const std::function<void()> &insertContent)
{
    constexpr QChar isolate(0x2066);
    constexpr QChar endIsolate(0x2069);
    if (m_isBidirectional)
        m_cursor.insertText(isolate, m_baseFormat);
    insertContent();
    if (m_isBidirectional)
        m_cursor.insertText(endIsolate, m_baseFormat);
}

void MarkupWriter::addMath(const QString &text, QTextCharFormat format)
{
    static const QRegularExpression tokenPattern(
        R"((?<operator>[_^])(?|\{(?<script>[^{}]*)\}|(?<script>-?(?:\d+|\X))))"
        R"(|\\?(?<function>(?:arc)?(?:sin|cos|tan)h?|exp|ln|log|min|max|sign)|(?<letter>\p{L})|\X)");
    constexpr int maxUnwrappedLength = 24; // only a longer formula may break across lines
    int parenthesisDepth = 0;              // lines do not break inside parentheses
    for (const QRegularExpressionMatch &match : tokenPattern.globalMatch(text)) {
        if (match.hasCaptured("operator")) {
            QTextCharFormat scriptFormat = format;
            const bool isSuperscript = match.captured("operator") == "^";
            scriptFormat.setVerticalAlignment(isSuperscript ? QTextCharFormat::AlignSuperScript
                                                            : QTextCharFormat::AlignSubScript);
            addMath(match.captured("script"), scriptFormat);
            continue;
        }
        QString token = match.hasCaptured("function") ? match.captured("function") : match.captured();
        parenthesisDepth += int(token == "(") - int(token == ")");
        token.replace('-', u'−').replace('*', u'·').replace('\'', u'′');
        if (text.size() <= maxUnwrappedLength || parenthesisDepth > 0)
            token.replace(' ', QChar::Nbsp);
        format.setFontItalic(match.hasCaptured("letter"));
        m_cursor.insertText(token, format);
    }
}

} // namespace

void appendLessonMarkup(QTextCursor &cursor, const QString &text, const Theme &theme, double pixelSize)
{
    static const QRegularExpression paragraphSeparator(R"(\n\h*\r?\n|\n(?=\h*- ))");
    MarkupWriter writer(cursor, theme, pixelSize);
    cursor.beginEditBlock();
    for (const QString &lines : text.split(paragraphSeparator)) {
        const QString paragraph = lines.simplified();
        const bool isListItem = paragraph.startsWith("- ");
        if (!paragraph.isEmpty())
            writer.addParagraph(paragraph.sliced(isListItem ? 2 : 0), isListItem);
    }
    cursor.endEditBlock();
}

QString escapeLessonMarkup(QString text)
{
    static const QRegularExpression delimiter(R"(([\\*`$-]))");
    return text.replace(delimiter, R"(\\1)");
}

} // namespace downhill
