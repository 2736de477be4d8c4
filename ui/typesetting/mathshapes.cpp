#include "ui/typesetting/mathshapes.h"

namespace downhill {

QPainterPath createStrokeOutline(const QPainterPath &path, double thickness)
{
    QPainterPathStroker stroker;
    stroker.setWidth(thickness);
    stroker.setCapStyle(Qt::FlatCap);
    stroker.setJoinStyle(Qt::RoundJoin);
    return stroker.createStroke(path);
}

QPainterPath createBracketPath(QChar kind, double top, double bottom, int fontSize)
{
    const auto em = [fontSize](double length) { return length * fontSize; };
    const double middle = (top + bottom) / 2;
    const double controlOffset = (bottom - top) / 4;
    QPainterPath path;
    if (kind == '(') { // a crescent, thickest at the middle
        path.moveTo(em(0.36), top);
        path.cubicTo(em(-0.02), top + controlOffset, em(-0.02), bottom - controlOffset, em(0.36), bottom);
        path.lineTo(em(0.38), bottom - em(0.02));
        path.cubicTo(em(0.09), bottom - controlOffset, em(0.09), top + controlOffset, em(0.38),
                     top + em(0.02));
        path.closeSubpath();
        return path;
    }
    if (kind == '{') {
        path.moveTo(em(0.42), top);
        path.quadTo(em(0.24), top, em(0.24), top + em(0.22));
        path.lineTo(em(0.24), middle - em(0.2));
        path.quadTo(em(0.24), middle, em(0.06), middle);
        path.quadTo(em(0.24), middle, em(0.24), middle + em(0.2));
        path.lineTo(em(0.24), bottom - em(0.22));
        path.quadTo(em(0.24), bottom, em(0.42), bottom);
    } else {
        path.moveTo(em(kind == u'⌈' ? 0.36 : 0.14), top);
        path.lineTo(em(0.14), top);
        path.lineTo(em(0.14), bottom);
        path.lineTo(em(kind == u'⌊' ? 0.36 : 0.14), bottom);
    }
    return createStrokeOutline(path, em(ruleThickness));
}

} // namespace downhill
