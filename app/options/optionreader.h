// Reads a sequence of options into variables, and keeps the first error.
#pragma once

#include "app/options/arguments.h"
#include "core/serialization/schema.h"

namespace downhill {

// The command line uses the file format's enumerator names.
template <fileformat::SerializableEnum T>
QStringList listEnumNames()
{
    return {fileformat::schema<T>.begin(), fileformat::schema<T>.end()};
}

class OptionReader : protected Arguments
{
protected:
    explicit OptionReader(const Arguments &arguments) : Arguments(arguments) {}

    bool hasFailed() const { return m_error.has_value(); }

    void setErrorIf(bool condition, const QString &message)
    {
        if (condition && !m_error)
            m_error = Error{message};
    }

    // Returns the value of `result`, or records its error and returns T().
    template <typename T>
    T unwrapResult(Expected<T> result)
    {
        setErrorIf(!result, result.error_or({}).message);
        return std::move(result).value_or(T());
    }

    template <typename T>
    Expected<T> makeResult(T value) const
    {
        return m_error ? Expected<T>(std::unexpect, *m_error) : std::move(value);
    }

    // Each overload leaves its output unchanged if `option` is not set.
    void readOption(const char *option, QString &text) { text = isSet(option) ? getValue(option) : text; }
    void readOption(const char *option, double &value)
    {
        value = isSet(option) ? unwrapResult(parseDouble(option)) : value;
    }
    void readOption(const char *option, Point &values)
    {
        values = isSet(option) ? unwrapResult(parseList(option)) : values;
    }
    template <fileformat::SerializableEnum T>
    void readOption(const char *option, T &choice, const QStringList &names)
    {
        choice = isSet(option) ? T(unwrapResult(parseChoice(option, names))) : choice;
    }
    template <typename T>
    void readOption(const char *option, T &value, qint64 minValue, qint64 maxValue)
    {
        value = isSet(option) ? T(unwrapResult(parseInteger(option, minValue, maxValue))) : value;
    }

private:
    std::optional<Error> m_error;
};

} // namespace downhill
