// The error type of every operation that can fail on invalid input or I/O.
#pragma once

#include <QString>

#include <expected>

namespace downhill {

// The input that an error refers to, so that the window can mark its field and the command line its option.
enum class InputId {
    None,
    Formula,
    Slider,
    Start,
    View,
    Steps,
    Tolerance,
    Rate,
    Method,
    Rule,
    Hyperparameter,
    Schedule,
    Clip,
    Noise,
    Difference,
    Batch,
    Target,
    TargetInterval,
    Data,
    Columns,
    DecimalSeparator,
    Loss,
    Output
};

struct Error
{
    QString message; // translated, for the user
    InputId inputId = InputId::None;
    int position = -1; // in the original text, in UTF-16 code units; -1 if there is no location
    int length = 0;
};

// Dereferencing an error is undefined behavior. Where success is an invariant, call value(), which throws.
template <typename T = void>
using Expected = std::expected<T, Error>;

inline std::unexpected<Error> makeError(QString message, InputId inputId = InputId::None)
{
    return std::unexpected(Error{std::move(message), inputId});
}

// A transform_error() argument that attributes the error to `inputId`.
inline auto attributeTo(InputId inputId)
{
    return [inputId](Error error) {
        error.inputId = inputId;
        return error;
    };
}

} // namespace downhill
