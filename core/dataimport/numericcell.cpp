#include "core/dataimport/numericcell.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

std::optional<double> parseFiniteDouble(std::string_view text)
{
    bool ok = false;
    const double value = QByteArrayView(text).toDouble(&ok);
    return ok && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// One to three digits without a leading 0, then groups of three, all with the same separator.
bool hasValidDigitGrouping(std::string_view integerPart, std::string_view groupSeparators)
{
    const size_t first = integerPart.find_first_of(groupSeparators);
    if (first == 0 || first > 3 || integerPart[0] == '0' || (integerPart.size() - first) % 4 != 0)
        return false;
    for (size_t i = first; i < integerPart.size(); ++i) {
        if ((i - first) % 4 == 0 ? integerPart[i] != integerPart[first]
                                 : (integerPart[i] < '0' || integerPart[i] > '9'))
            return false;
    }
    return true;
}

std::optional<double> parseWithSeparator(std::string_view text, char decimalSeparator)
{
    const std::string_view groupSeparators = decimalSeparator == '.' ? ", '" : ". '";
    if (text.find_first_of(groupSeparators) != text.npos) {
        const std::string_view digits = text.substr(text[0] == '-' || text[0] == '+');
        const std::string_view integerPart = digits.substr(0, digits.find(decimalSeparator));
        if (digits.find_first_of(groupSeparators, integerPart.size()) != text.npos ||
            !hasValidDigitGrouping(integerPart, groupSeparators))
            return {};
    }
    std::string normalized;
    for (const char c : text) {
        if (!groupSeparators.contains(c))
            normalized += c == decimalSeparator ? '.' : c;
    }
    return parseFiniteDouble(normalized);
}

// Converts digits, signs and spaces to ASCII, and removes a currency symbol.
QByteArray normalizeToAscii(QString text)
{
    for (QChar &c : text) {
        if (c.isDigit())
            c = QChar('0' + c.digitValue());
    }
    static const QRegularExpression currency(R"(^([-−]?)\p{Sc}\s*|\p{Sc}$)");
    text = text.simplified().replace(currency, "\\1").trimmed();
    return text.replace(u'−', u'-').replace(u'–', u'-').replace(u'’', u'\'').toUtf8();
}

} // namespace

NumericCell parseNumericCell(std::string_view cell)
{
    QByteArray ascii;
    if (std::ranges::any_of(cell, [](unsigned char c) { return c < ' ' || c > '~' || c == '$'; })) {
        ascii = normalizeToAscii(QString::fromUtf8(cell.data(), qsizetype(cell.size())));
        cell = {ascii.constData(), size_t(ascii.size())};
    }
    if (cell.ends_with(',')) // an item of a list such as "1, 2, 3", split at spaces
        return {};
    // Fast path: a dot can be a group separator only if it is fourth from the end.
    const bool mayBeGrouped = cell.size() > 4 && cell[cell.size() - 4] == '.';
    if (!mayBeGrouped && cell.find_first_of(", '") == cell.npos) {
        const auto number = parseFiniteDouble(cell);
        return {number, cell.contains('.') ? std::nullopt : number};
    }
    return {parseWithSeparator(cell, '.'), parseWithSeparator(cell, ',')};
}

} // namespace downhill
