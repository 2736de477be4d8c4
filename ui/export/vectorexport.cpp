#include "ui/export/vectorexport.h"

#include "core/scene/captions.h"
#include "core/serialization/fileio.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace downhill {
namespace {

void paintFigure(QPaintDevice &device, Figure &figure)
{
    QPainter painter(&device);
    painter.fillRect(QRect(QPoint(), figure.size()), figure.backgroundColor());
    figure.paint(painter, figure.finalStep());
}

} // namespace

Expected<> writeSvg(QIODevice &out, Figure &figure)
{
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(dotsPerInch);
    svg.setSize(figure.size());
    svg.setViewBox(QRect(QPoint(), figure.size()));
    // Placeholders, substituted below, because only some Qt releases escape the title and description.
    svg.setTitle("-");
    svg.setDescription("-");
    paintFigure(svg, figure);

    // Qt escapes markup but not the characters that XML forbids, which a column name may contain.
    static const QRegularExpression forbiddenCharacters(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])");
    QString text = QString::fromUtf8(buffer.data()).replace(forbiddenCharacters, " ");

    text.replace("<title>-<", "<title>" + figure.title().toHtmlEscaped() + '<');
    text.replace("<desc>-<", "<desc>" + figure.description().toHtmlEscaped() + '<');

    // Qt 6.4 writes only a font's first family; later releases write all. None appends the generic family
    // that a viewer without these fonts needs.
    const Theme theme;
    for (const auto &[font, genericFamily] :
         {std::pair(theme.font(), "sans-serif"), {theme.mathFont(), "serif"}})
        text.replace(
            QRegularExpression("font-family=\"" + QRegularExpression::escape(font.family()) + "(,[^\"]*)?\""),
            "font-family=\"" + font.families().join(',') + ',' + genericFamily + '"');
    return writeBytes(out, text.toUtf8());
}

Expected<> writePdf(QIODevice &out, Figure &figure)
{
    const QPageSize pageSize(QSizeF(figure.size()) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch);
    return writePdfDocument(out, pageSize, figure.title(), [&](QPdfWriter &pdf) {
        paintFigure(pdf, figure);
        return Expected<>();
    });
}

Expected<> writePdfDocument(QIODevice &out, const QPageSize &pageSize, const QString &title,
                            const std::function<Expected<>(QPdfWriter &)> &paintPages)
{
    QBuffer buffer; // QPdfWriter does not report write errors
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setResolution(dotsPerInch);
    pdf.setPageLayout(QPageLayout(pageSize, QPageLayout::Portrait, {}));
    pdf.setTitle(sanitizeLine(title));
    pdf.setCreator("Downhill");
    return paintPages(pdf).and_then([&] { return writeBytes(out, buffer.data()); });
}

} // namespace downhill
