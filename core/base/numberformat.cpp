#include "core/base/numberformat.h"

#include "core/base/tr.h"

#include <QLocale>
#include <QStringList>

#include <cmath>
#include <ranges>

namespace downhill {
namespace {

QString shortenExponent(QString text)
{
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-");
}

} // namespace

QString formatNumber(double value, int digits)
{
    if (std::isnan(value))
        return Tr::tr("undefined");
    if (std::isinf(value))
        return value > 0 ? "∞" : "−∞";
    constexpr double maxInteger = 1e7; // up to here, 12346 is more readable than 1.235e4 and no longer
    const double magnitude = std::abs(value);
    const bool useInteger = magnitude >= std::pow(10.0, digits) - 0.5 && magnitude < maxInteger;
    const QString text =
        useInteger ? QString::number(value, 'f', 0) : QString::number(value + 0.0, 'g', digits);
    return shortenExponent(text).replace('-', QChar(0x2212));
}

QString formatPoint(PointView point, int digits)
{
    QStringList coordinates;
    for (const double value : point)
        coordinates << formatNumber(value, digits);
    return coordinates.size() == 1 ? coordinates.first() : "(" + coordinates.join(", ") + ")";
}

double roundToSignificantDigits(double value, int digits)
{
    return QString::number(value, 'g', digits).toDouble();
}

double snapToZero(double value, double tolerance)
{
    return std::abs(value) < tolerance ? 0 : value;
}

Point snapToZero(PointView point, double tolerance)
{
    return {std::from_range,
            point | std::views::transform([=](double value) { return snapToZero(value, tolerance); })};
}

QString formatCount(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString formatRoundTrip(double value)
{
    const bool useFixedNotation = std::abs(value) >= 1e-4 && std::abs(value) < 1e15;
    return shortenExponent(
        QString::number(value + 0.0, useFixedNotation ? 'f' : 'g', QLocale::FloatingPointShortest));
}

} // namespace downhill
