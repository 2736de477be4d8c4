#include "ui/widgets/labels.h"

#include <QRegularExpression>
#include <QTextDocument>
#include <QTextLayout>

namespace downhill {

QLabel *createPlainLabel(const QString &text)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel *createMutedLabel(const QString &text)
{
    QLabel *label = createPlainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel *createNoteLabel(const QString &text)
{
    QLabel *label = createMutedLabel(text);
    label->setWordWrap(true);
    return label;
}

QLabel *createHeadingLabel(const QString &text)
{
    QLabel *label = createPlainLabel(text);
    QFont boldFont; // only the weight is set; the rest is inherited
    boldFont.setWeight(QFont::DemiBold);
    label->setFont(boldFont);
    return label;
}

QFrame *createSeparator()
{
    auto *line = new QFrame;
    line->setFrameStyle(QFrame::HLine | QFrame::Plain);
    line->setForegroundRole(QPalette::Mid);
    line->setFixedHeight(1);
    return line;
}

void setTextColor(QWidget &widget, const QColor &color)
{
    if (widget.palette().color(widget.foregroundRole()) == color)
        return;
    QPalette palette;
    palette.setColor(widget.foregroundRole(), color);
    widget.setPalette(palette);
}

QString escapeToolTip(const QString &text)
{
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QStringList wrapLines(QString text, const QFont &font, int width, int maxLineCount)
{
    text.replace(" = ", "\u00a0=\u00a0"); // no line break at an equals sign
    static const QRegularExpression coordinatePair(R"(\(([^ (),]+), ([^ (),]+)\))");
    text.replace(coordinatePair, "(\\1,\u00a0\\2)"); // nor within a 2-D point
    QStringList lines;
    QTextLayout layout(text, font);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        if (lines.size() + 1 == maxLineCount) {
            lines << QFontMetrics(font).elidedText(text.mid(line.textStart()), Qt::ElideRight, width);
            break;
        }
        lines << text.mid(line.textStart(), line.textLength());
    }
    layout.endLayout();
    return lines;
}

} // namespace downhill
