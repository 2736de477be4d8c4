// Renders lesson markup into a QTextDocument, for screen or print. The text is inserted span by span and
// never parsed as HTML or Markdown, so it cannot produce a link, an image or a file reference.
//
// Syntax: **bold**, *italic*, `code`, $math$ with ^, _ and \alpha, a blank line between paragraphs, and "- "
// before a list item. An unmatched or backslash-escaped delimiter is literal.
#pragma once

#include "ui/theme/theme.h"

class QTextCursor;

namespace downhill {

// Appends paragraphs at `cursor`, which must be at the end of its document. `pixelSize` is the unscaled font
// size.
void appendLessonMarkup(QTextCursor &cursor, const QString &text, const Theme &theme, double pixelSize);

// Escapes the delimiters in `text`, so that appendLessonMarkup() renders them literally.
QString escapeLessonMarkup(QString text);

} // namespace downhill
