// JSON formatting primitives, for output with ordered keys or too large for a QJsonDocument.
#pragma once

#include <QString>

#include <span>

namespace downhill {

QByteArray quoteJsonString(const QString &text);

// Appends the shortest round-trip form of `value`, or `fallback` if it is not finite.
void appendNumber(QByteArray &text, double value, const char *fallback = "null");

void appendInteger(QByteArray &text, int value);

// "[1, 2.5]"
void appendArray(QByteArray &text, std::span<const double> values);

} // namespace downhill
