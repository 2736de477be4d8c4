// Writes a figure as SVG or PDF: vector paths, markers and text, with the objective's shading as an image.
#pragma once

#include "ui/export/figure.h"

class QPageSize;
class QPdfWriter;

namespace downhill {

constexpr int dotsPerInch = 96;

Expected<> writeSvg(QIODevice &out, Figure &figure);
Expected<> writePdf(QIODevice &out, Figure &figure);

// The pages have no margins and a resolution of `dotsPerInch`, so one unit is one pixel of the other formats.
Expected<> writePdfDocument(QIODevice &out, const QPageSize &pageSize, const QString &title,
                            const std::function<Expected<>(QPdfWriter &)> &paintPages);

} // namespace downhill
