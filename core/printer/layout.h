// Lays out a syntax tree as a MathBox, preserving its structure and using minimal parentheses.
#pragma once

#include "core/formula/syntaxtree.h"
#include "core/printer/mathbox.h"

namespace downhill {

struct LayoutOptions
{
    int digits = 0; // significant digits; 0 for full precision

    // Optionally replaces each name with a box. With `isNumeric` the boxes are values, so products get an
    // explicit dot and negative values get parentheses.
    std::function<MathBox(const QString &)> substituteName;
    bool isNumeric = false;
};

MathBox layOutSyntax(const SyntaxTree &syntax, const LayoutOptions &options = {});

// Returns text that parses back to the same function: "2x + 5".
QString toPlainText(const SyntaxTree &syntax);

// Lays out f(x, y), eliding the middle of a long variable list.
MathBox makeSignatureBox(const QString &name, QStringList variables);

} // namespace downhill
