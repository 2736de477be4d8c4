// Truncates user text that a message or label quotes, without splitting a surrogate pair.
#pragma once

#include <QString>

namespace downhill {

inline QString elideText(const QString &text, qsizetype maxLength)
{
    return text.size() > maxLength ? text.left(maxLength - text[maxLength].isLowSurrogate()) + u'…' : text;
}

} // namespace downhill
