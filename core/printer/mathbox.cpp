#include "core/printer/mathbox.h"

#include "core/base/numberformat.h"
#include "core/formula/names.h"

#include <cmath>

namespace downhill {
namespace {

using BoxKind = MathBox::Kind;

bool isAtomic(const MathBox &box, bool isPowerAtomic)
{
    if (box.kind == BoxKind::Power)
        return isPowerAtomic;
    if (box.kind != BoxKind::Row)
        return box.kind != BoxKind::Fraction;
    const bool isCall =
        box.children.size() == 2 && box.children[1].kind == BoxKind::Fence && box.children[0].text != u"−";
    return isCall || (box.children.size() == 1 && isAtomic(box.children[0], isPowerAtomic)) ||
           (!box.plainText.isNull() && !box.plainText.startsWith('-'));
}

QString formatPlainOperand(const MathBox &box, bool isPowerAtomic)
{
    return isAtomic(box, isPowerAtomic) ? toPlainText(box) : '(' + toPlainText(box) + ')';
}

QString formatPlainCases(const std::vector<MathBox> &children)
{
    QString text = "(";
    for (size_t i = 0; i < children.size(); ++i)
        text += toPlainText(children[i]) + (i % 2 == 1 ? " : " : i + 1 < children.size() ? " ? " : "");
    return text + (children.size() % 2 == 0 ? "undefined)" : ")");
}

} // namespace

MathBox &MathBox::operator<<(MathBox next)
{
    if (next.kind == Kind::Row && next.plainText.isNull())
        std::ranges::move(next.children, std::back_inserter(children));
    else
        children.push_back(std::move(next));
    return *this;
}

MathBox makeTextBox(MathBox::Kind kind, const QString &text, const QString &plainText)
{
    return {kind, text, plainText};
}

MathBox makeBox(MathBox::Kind kind, MathBox first, MathBox second)
{
    MathBox box{kind};
    box.children.push_back(std::move(first));
    box.children.push_back(std::move(second));
    return box;
}

MathBox addDelimiters(MathBox content, const QString &delimiters)
{
    MathBox box{BoxKind::Fence, delimiters};
    box.children.push_back(std::move(content));
    return box;
}

MathBox makeCommaList(std::vector<MathBox> items)
{
    MathBox row;
    for (MathBox &item : items) {
        if (&item != items.data())
            row << makeTextBox(BoxKind::Upright, ",") << makeTextBox(BoxKind::Gap, " ", " ");
        row << std::move(item);
    }
    return row;
}

MathBox makeTimesBox()
{
    return makeTextBox(BoxKind::Upright, "\u2009·\u2009", "*");
}

MathBox makeNameBox(const QString &name)
{
    const auto makeWordBox = [](const QString &text) {
        if (text.size() == 4 && text.endsWith("hat"))
            return makeTextBox(BoxKind::Italic, text.left(1) + QChar(0x302));
        return makeTextBox(text.size() == 1 && text[0].isLetter() ? BoxKind::Italic : BoxKind::Upright, text);
    };
    const auto [stem, subscript] = splitSubscript(name);
    MathBox box = makeWordBox(stem);
    if (!subscript.isEmpty())
        box = makeBox(BoxKind::Subscript, box, makeWordBox(subscript));
    box.plainText = name;
    return box;
}

MathBox makeNumberBox(double value, int digits)
{
    const QString roundTripText = formatRoundTrip(value);
    const QString displayText = digits > 0 || !std::isfinite(value)
                                    ? formatNumber(value, digits)
                                    : QString(roundTripText).replace('-', u'−');
    const QString plainText = digits > 0 ? displayText : roundTripText;
    const QStringList parts = displayText.split('e');
    if (parts.size() != 2 || !std::isfinite(value))
        return {BoxKind::Upright, displayText, plainText};
    const MathBox power = makeBox(BoxKind::Power, {BoxKind::Upright, "10"}, {BoxKind::Upright, parts[1]});
    return {BoxKind::Row, {}, plainText, {{BoxKind::Upright, parts[0] + "\u200a×\u200a"}, power}};
}

QString toPlainText(const MathBox &box)
{
    if (!box.plainText.isNull())
        return box.plainText;
    const std::vector<MathBox> &children = box.children;
    switch (box.kind) {
    case BoxKind::Row: {
        QString text;
        for (const MathBox &child : children)
            text += toPlainText(child);
        return text;
    }
    case BoxKind::Operator:
    case BoxKind::Relation:
        return ' ' + box.text + ' ';
    case BoxKind::Fraction:
        return formatPlainOperand(children[0], true) + '/' + formatPlainOperand(children[1], true);
    case BoxKind::Power:
        return toPlainText(children[0]) + '^' + formatPlainOperand(children[1], false);
    case BoxKind::Subscript:
        return toPlainText(children[0]) + '_' + formatPlainOperand(children[1], false);
    case BoxKind::Root:
        return children.size() == 1
                   ? "sqrt(" + toPlainText(children[0]) + ')'
                   : "root(" + toPlainText(children[0]) + ", " + toPlainText(children[1]) + ')';
    case BoxKind::Fence:
        return box.text == "||" ? "abs(" + toPlainText(children[0]) + ')'
                                : box.text[0] + toPlainText(children[0]) + box.text[1];
    case BoxKind::Cases:
        return formatPlainCases(children);
    default:
        return box.text;
    }
}

} // namespace downhill
