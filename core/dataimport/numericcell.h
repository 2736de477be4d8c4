// Parses numeric cells with either decimal separator.
#pragma once

#include <optional>
#include <string_view>

namespace downhill {

enum class DecimalSeparator { Dot, Comma };

// The value under each decimal separator: "1,234.5" and "0.5" have only `dotValue`, "1.234,5" only
// `commaValue`, "1,234" both, and "seven" neither.
struct NumericCell
{
    std::optional<double> dotValue;
    std::optional<double> commaValue;

    bool isNumber() const { return dotValue || commaValue; }
    bool isAmbiguous() const { return dotValue && commaValue && *dotValue != *commaValue; }
};

// `cell` is UTF-8. Digits may be grouped by the other separator, spaces or apostrophes. A leading or trailing
// currency symbol is ignored.
NumericCell parseNumericCell(std::string_view cell);

} // namespace downhill
