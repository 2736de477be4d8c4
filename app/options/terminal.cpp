#include "app/options/terminal.h"

#include <QStringList>

#include <cstdio>

namespace downhill {

QString wrapText(const QString &text, int indent)
{
    constexpr int terminalWidth = 80;
    QStringList lines{QString()};
    for (const QString &word : text.split(' ', Qt::SkipEmptyParts)) {
        if (lines.last().isEmpty())
            lines.last() = word;
        else if (indent + lines.last().size() + word.size() < terminalWidth)
            lines.last() += ' ' + word;
        else
            lines << word;
    }
    return lines.join('\n' + QString(indent, ' '));
}

QByteArray stripControlCharacters(QString text)
{
    for (QChar &c : text) {
        if (c.category() == QChar::Other_Control && c != '\n')
            c = ' ';
    }
    return text.toUtf8();
}

void printError(const QString &message)
{
    std::fputs(stripControlCharacters("downhill: " + message + '\n').constData(), stderr);
}

} // namespace downhill
