#include "core/serialization/jsonwriter.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <array>
#include <charconv>
#include <cmath>

namespace downhill {

static void appendDigits(QByteArray &text, auto value)
{
    std::array<char, 32> digits;
    text.append(QByteArrayView(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr));
}

QByteArray quoteJsonString(const QString &text)
{
    return QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
}

void appendNumber(QByteArray &text, double value, const char *fallback)
{
    if (std::isfinite(value))
        appendDigits(text, value + 0.0); // −0 becomes 0
    else
        text += fallback;
}

void appendInteger(QByteArray &text, int value)
{
    appendDigits(text, value);
}

void appendArray(QByteArray &text, std::span<const double> values)
{
    text += '[';
    for (size_t i = 0; i < values.size(); ++i)
        appendNumber(i > 0 ? text += ", " : text, values[i]);
    text += ']';
}

} // namespace downhill
