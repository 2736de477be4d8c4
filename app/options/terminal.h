// Formats text for a terminal, and prints to stderr.
#pragma once

#include <QString>

namespace downhill {

// Wraps `text` at spaces to 80 columns. Every line starts at column `indent`; the caller indents the first.
QString wrapText(const QString &text, int indent = 0);

// Replaces control characters other than newline with spaces, to prevent terminal escape injection.
QByteArray stripControlCharacters(QString text);

// Prints `message` to stderr, prefixed with the program name.
void printError(const QString &message);

} // namespace downhill
