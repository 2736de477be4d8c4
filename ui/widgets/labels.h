// Labels and tooltips that never interpret their text as markup.
#pragma once

#include <QLabel>

namespace downhill {

QLabel *createPlainLabel(const QString &text = {});
QLabel *createMutedLabel(const QString &text = {});   // secondary text color
QLabel *createNoteLabel(const QString &text = {});    // muted, with word wrap
QLabel *createHeadingLabel(const QString &text = {}); // bold

QFrame *createSeparator(); // horizontal, 1 pixel high

void setTextColor(QWidget &widget, const QColor &color);

// Escapes `text`, since Qt auto-detects markup in tooltips. The tooltip wraps.
QString escapeToolTip(const QString &text);

// Wraps `text` to `width` pixels for custom painting, and elides it after `maxLineCount` lines.
QStringList wrapLines(QString text, const QFont &font, int width, int maxLineCount);

} // namespace downhill
