// Lays out a MathBox as text runs and vector paths, which are resolution-independent.
#pragma once

#include "core/printer/mathbox.h"

#include <QFont>
#include <QPainterPath>

#include <memory>
#include <vector>

class QPainter;

namespace downhill {

constexpr double mathAxisHeight = 0.26; // the height of a minus sign above the baseline, in ems

// The origin is the left end of the baseline, and y increases downward.
struct MathLayout
{
    struct TextRun
    {
        QString text;
        QFont font;
    };
    struct PositionedText
    {
        QPointF origin;
        std::shared_ptr<const TextRun> textRun;
    };

    double width = 0;
    double ascent = 0;
    double descent = 0;
    std::vector<PositionedText> textRuns;
    QPainterPath shapes; // filled: fraction bars, radicals and tall brackets

    double height() const { return ascent + descent; }
    void addAtOffset(MathLayout part, QPointF offset); // extends the bounds to contain `part`
    void append(MathLayout part, double gap = 0) { addAtOffset(std::move(part), {width + gap, 0}); }
    void paint(QPainter &painter, QPointF origin, const QColor &color) const;
};

// `font` must be upright and have a pixel size, as Theme::mathFont() returns.
MathLayout typesetMath(const MathBox &box, const QFont &font);

// Wraps to `width`, breaking before operators and relations. `stacked` aligns the equals signs vertically.
MathLayout typesetWrappedMath(const MathBox &box, const QFont &font, double width, bool stacked);

} // namespace downhill
