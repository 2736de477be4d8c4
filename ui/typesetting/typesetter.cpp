#include "ui/typesetting/typesetter.h"

#include "core/base/tr.h"
#include "ui/typesetting/mathshapes.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <map>
#include <ranges>

namespace downhill {
namespace {

// Lengths are in ems, following TeX's conventions.
constexpr double letterAscent = 0.72;
constexpr double letterDescent = 0.22;
constexpr double maxRowWidth = 250; // wider than any screen; longer rows are elided

// Caches the sizes and styles of one font, and the text layouts measured with them.
struct FontCache
{
    QFont baseFont;
    std::map<std::tuple<int, bool, bool>, QFont> fonts; // by pixel size, italic and bold
    std::map<std::tuple<int, MathBox::Kind, QString>, MathLayout> textLayouts;

    const QFont &getFont(int size, bool italic, bool bold)
    {
        const auto [entry, inserted] = fonts.try_emplace({size, italic, bold}, baseFont);
        if (inserted) {
            entry->second.setHintingPreference(QFont::PreferNoHinting); // keeps widths proportional to size
            entry->second.setPixelSize(size);
            entry->second.setItalic(italic);
            entry->second.setBold(bold);
        }
        return entry->second;
    }
};

class Typesetter
{
public:
    Typesetter(FontCache &fonts, int size, bool inScript = false)
        : m_fonts(fonts), m_fontSize(size), m_inScript(inScript)
    {
    }

    MathLayout layOutBox(const MathBox &box) const
    {
        using enum MathBox::Kind;
        switch (box.kind) {
        case Row: {
            MathLayout row;
            for (const MathBox &child : box.children) {
                if (row.width > em(maxRowWidth)) {
                    row.append(layOutText("…"));
                    break;
                }
                row.append(layOutBox(child));
            }
            return row;
        }
        case Operator:
        case Relation:
            return layOutOperator(box);
        case Gap:
            return {box.text.isEmpty() ? em(0.03) : em(m_inScript ? 0.1 : 0.2) * int(box.text.size())};
        case Fraction:
            return layOutFraction(box);
        case Power:
        case Subscript:
            return layOutScript(box);
        case Root:
            return layOutRadical(box);
        case Fence:
            return addDelimiters(layOutBox(box.children[0]), box.text[0], box.text[1]);
        case Cases:
            return layOutCases(box);
        default:
            return layOutText(box.text, box.kind);
        }
    }

private:
    double em(double length) const { return length * m_fontSize; }

    Typesetter makeScaled(double factor, bool inScript) const
    {
        const int minSize = std::max(1, qRound(0.55 * m_fonts.baseFont.pixelSize())); // for nested scripts
        return {m_fonts, std::max(minSize, qRound(em(factor))), inScript || m_inScript};
    }

    MathLayout layOutText(const QString &characters, MathBox::Kind kind = MathBox::Kind::Upright) const
    {
        const auto [entry, inserted] = m_fonts.textLayouts.try_emplace({m_fontSize, kind, characters});
        if (inserted)
            entry->second = measureText(characters, kind);
        return entry->second;
    }

    MathLayout measureText(QString characters, MathBox::Kind kind) const
    {
        // Few fonts position a combining circumflex correctly, so it is drawn as a path.
        const bool hasHat = characters.endsWith(QChar(0x302));
        characters.chop(hasHat);
        const QFont &font =
            m_fonts.getFont(m_fontSize, kind == MathBox::Kind::Italic, kind == MathBox::Kind::Bold);
        const QFontMetricsF metrics(font);
        MathLayout result{metrics.horizontalAdvance(characters), em(letterAscent), em(letterDescent)};
        QPointF origin;
        if (font.italic() && !characters.isEmpty()) { // italic correction on both sides
            origin.rx() = std::max(0.0, -metrics.leftBearing(characters.front()));
            result.width += origin.x() + std::max(0.0, -metrics.rightBearing(characters.back()));
        }
        result.textRuns.push_back({origin, std::make_shared<const MathLayout::TextRun>(characters, font)});
        if (hasHat) {
            const QPointF peak(result.width / 2 + em(0.07),
                               metrics.tightBoundingRect(characters).top() - em(0.22));
            QPainterPath hat;
            hat.addPolygon(
                QPolygonF({peak + QPointF(em(-0.16), em(0.14)), peak, peak + QPointF(em(0.14), em(0.14))}));
            result.shapes = createStrokeOutline(hat, em(ruleThickness));
        }
        return result;
    }

    MathLayout layOutOperator(const MathBox &box) const
    {
        const double fullSpacing = box.kind == MathBox::Kind::Relation ? 0.27 : 0.2;
        const double spacing = em(m_inScript && !box.text[0].isLetter() ? 0.04 : fullSpacing);
        MathLayout result;
        result.append(layOutText(box.text), spacing);
        result.width += spacing;
        return result;
    }

    MathLayout layOutFraction(const MathBox &box) const
    {
        const Typesetter inner = makeScaled(0.9, false);
        const MathLayout numerator = inner.layOutBox(box.children[0]);
        const MathLayout denominator = inner.layOutBox(box.children[1]);
        MathLayout result{std::max(numerator.width, denominator.width) + em(0.4)};
        result.addAtOffset(
            numerator, {(result.width - numerator.width) / 2, em(-mathAxisHeight - 0.1) - numerator.descent});
        result.addAtOffset(denominator, {(result.width - denominator.width) / 2,
                                         em(-mathAxisHeight + 0.14) + denominator.ascent});
        result.shapes.addRect(em(0.1), em(-mathAxisHeight - ruleThickness / 2), result.width - em(0.2),
                              em(ruleThickness));
        return result;
    }

    MathLayout layOutScript(const MathBox &box) const
    {
        MathLayout result = layOutBox(box.children[0]);
        const MathLayout script = makeScaled(0.7, true).layOutBox(box.children[1]);
        if (box.kind == MathBox::Kind::Subscript) {
            result.addAtOffset(script, {result.width, em(0.18)});
        } else {
            // In x₁², the superscript is directly above the subscript.
            const MathBox &base = box.children[0];
            const double x =
                base.kind == MathBox::Kind::Subscript ? layOutBox(base.children[0]).width : result.width;
            result.addAtOffset(
                script, {x + em(0.02), -std::max(result.ascent - em(0.33), script.descent + em(0.22))});
        }
        result.width += em(0.04);
        return result;
    }

    MathLayout layOutRadical(const MathBox &box) const
    {
        const MathLayout content = layOutBox(box.children[0]);
        const double top = -content.ascent - em(0.1);
        const double bottom = content.descent - em(0.08);
        const double hookY = bottom - std::min(em(0.6), 0.45 * (bottom - top));
        MathLayout result;
        if (box.children.size() > 1) {
            const MathLayout degree = makeScaled(0.55, true).layOutBox(box.children[1]);
            result.addAtOffset(degree, {0, hookY - em(0.14)});
        }
        const double left = std::max(0.0, result.width - em(0.3)) + em(0.05);
        result.addAtOffset(content, {left + em(0.62), 0});
        result.width += em(0.1);
        const QPointF hookEnd(left + em(0.12), hookY);
        const QPointF vertex(left + em(0.3), bottom);
        QPainterPath radical;
        radical.addPolygon(QPolygonF(
            {{left, hookY + em(0.07)}, hookEnd, vertex, {left + em(0.56), top}, {result.width, top}}));
        result.shapes.addPath(createStrokeOutline(radical, em(ruleThickness)));
        result.ascent = std::max(result.ascent, em(0.05) - top);
        result.width += em(0.06);
        return result;
    }

    MathLayout addDelimiters(MathLayout content, QChar opening, QChar closing) const
    {
        MathLayout left;
        MathLayout right;
        if ((opening == '(' || opening == u'‖') && content.height() < em(1.45)) {
            left = layOutText(opening);
            right = layOutText(closing);
        } else {
            const double width = opening == '|' ? 0.28 : opening == '{' ? 0.55 : 0.4;
            left = right = {em(width), content.ascent + em(0.04), content.descent + em(0.04)};
            left.shapes = createBracketPath(opening, -left.ascent, left.descent, m_fontSize);
            right.shapes = QTransform(-1, 0, 0, 1, right.width, 0).map(left.shapes).toReversed();
        }
        left.append(std::move(content));
        if (!closing.isNull())
            left.append(right);
        return left;
    }

    MathLayout layOutCases(const MathBox &box) const
    {
        const Typesetter inner = makeScaled(0.9, false);
        std::vector<std::pair<MathLayout, MathLayout>> rows;
        double valueWidth = 0;
        for (const auto branch : box.children | std::views::chunk(2)) { // the last may have no condition
            MathLayout condition = inner.layOutText(branch.size() == 1 ? Tr::tr("otherwise") : Tr::tr("if"));
            if (branch.size() == 2)
                condition.append(inner.layOutBox(branch.front()), em(0.3));
            rows.emplace_back(inner.layOutBox(branch.back()), std::move(condition));
            valueWidth = std::max(valueWidth, rows.back().first.width);
        }
        MathLayout table;
        for (const auto &[value, condition] : rows) {
            const double y =
                table.descent + em(table.width > 0 ? 0.2 : 0) + std::max(value.ascent, condition.ascent);
            table.addAtOffset(value, {0, y});
            table.addAtOffset(condition, {valueWidth + em(0.7), y});
        }
        MathLayout centered;
        const double ascent = table.descent / 2 + em(mathAxisHeight);
        centered.addAtOffset(std::move(table), {0, -ascent});
        centered.ascent = ascent;
        return addDelimiters(std::move(centered), '{', {});
    }

    FontCache &m_fonts;
    int m_fontSize;  // pixels
    bool m_inScript; // scripts use reduced spacing
};

} // namespace

void MathLayout::addAtOffset(MathLayout part, QPointF offset)
{
    for (PositionedText &positioned : part.textRuns)
        textRuns.push_back({positioned.origin + offset, std::move(positioned.textRun)});
    if (!part.shapes.isEmpty())
        shapes.addPath(part.shapes.translated(offset));
    width = std::max(width, offset.x() + part.width);
    ascent = std::max(ascent, part.ascent - offset.y());
    descent = std::max(descent, part.descent + offset.y());
}

void MathLayout::paint(QPainter &painter, QPointF origin, const QColor &color) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(origin);
    painter.setPen(color);
    const QRectF clip = painter.clipBoundingRect();
    for (const auto &[position, textRun] : textRuns) {
        const int size = textRun->font.pixelSize();
        if (painter.hasClipping() &&
            (position.x() - size > clip.right() || position.y() + size < clip.top() ||
             position.y() - 2 * size > clip.bottom()))
            continue; // outside the clip rectangle
        painter.setFont(textRun->font);
        painter.drawText(position, textRun->text);
    }
    QPainterPath filled = shapes;
    filled.setFillRule(Qt::WindingFill);
    painter.fillPath(filled, color);
    painter.restore();
}

MathLayout typesetMath(const MathBox &box, const QFont &font)
{
    FontCache fonts{font};
    return Typesetter(fonts, font.pixelSize()).layOutBox(box);
}

MathLayout typesetWrappedMath(const MathBox &box, const QFont &font, double width, bool stacked)
{
    // Splits the row into sides before each relation, and each side into terms before each operator. A side
    // is wrapped between terms only if it does not fit on a line of its own.
    FontCache fonts{font};
    const MathBox row = joinBoxes(box);
    std::vector<std::vector<MathLayout>> sides(1, std::vector<MathLayout>(1));
    for (const MathBox &child : row.children) {
        if (child.kind == MathBox::Kind::Relation)
            sides.emplace_back(1);
        else if (child.kind == MathBox::Kind::Operator)
            sides.back().emplace_back();
        sides.back().back().append(Typesetter(fonts, font.pixelSize()).layOutBox(child));
    }

    MathLayout result;
    MathLayout line;
    bool isFirstLine = true;
    const auto startLine = [&](double lineIndent) {
        result.addAtOffset(line,
                           {0, isFirstLine ? 0 : result.descent + 0.35 * font.pixelSize() + line.ascent});
        isFirstLine = false;
        line = {lineIndent};
    };
    const double indent = std::min(sides[0][0].width, width / 4);
    for (const auto &[i, side] : std::views::enumerate(sides)) {
        const double sideWidth =
            std::ranges::fold_left(side | std::views::transform(&MathLayout::width), 0.0, std::plus());
        if (i > 1 && (stacked || line.width + sideWidth > width))
            startLine(indent);
        for (const MathLayout &term : side) {
            if (&term != side.data() && line.width + term.width > width)
                startLine(indent + font.pixelSize());
            line.append(term);
        }
    }
    startLine(0);
    return result;
}

} // namespace downhill
