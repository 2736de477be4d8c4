// A font-independent layout tree for mathematics. It can be typeset or converted to plain text.
#pragma once

#include <QString>

#include <vector>

namespace downhill {

struct MathBox
{
    enum class Kind {
        Row,
        Upright, // Upright through Gap are text leaves
        Italic,
        Bold,
        Operator, // + and −, with surrounding space; a line may break before one
        Relation, // =, < and the like; spaced and broken like Operator
        Gap,      // a thin space
        Fraction, // numerator, denominator
        Power,    // base, exponent
        Subscript,
        Root,  // radicand, optional degree
        Fence, // one child between the two characters of `text`
        Cases, // condition, value, …; an unpaired last value is "otherwise"
    };

    Kind kind = Kind::Row;
    QString text;
    QString plainText; // if not null, overrides toPlainText() for this box
    std::vector<MathBox> children;

    MathBox &operator<<(MathBox next); // appends to a row, flattening a nested row
    bool operator==(const MathBox &) const = default;
};

// Returns a row of `boxes`, flattening nested rows.
MathBox joinBoxes(auto... boxes)
{
    return std::move((MathBox() << ... << std::move(boxes)));
}

MathBox makeTextBox(MathBox::Kind kind, const QString &text, const QString &plainText = {});
MathBox makeBox(MathBox::Kind kind, MathBox first, MathBox second);
MathBox addDelimiters(MathBox content, const QString &delimiters = "()");
MathBox makeCommaList(std::vector<MathBox> items);
MathBox makeTimesBox();                              // a centered dot
MathBox makeNameBox(const QString &name);            // theta0 is θ with a subscript
MathBox makeNumberBox(double value, int digits = 0); // 0 `digits` for full precision; 3e-7 is 3 × 10⁻⁷

// For a box laid out from a formula, the text parses back to the same function.
QString toPlainText(const MathBox &box);

} // namespace downhill
