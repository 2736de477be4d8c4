// Parses the command line into options, and their values into numbers. Each error names its option.
#pragma once

#include "core/base/error.h"

#include <QHash>
#include <QStringList>

#include <map>
#include <vector>

namespace downhill {

struct Option
{
    QString name;
    QString valueName; // shown in the help; empty for a flag
    QString help;
    QString alias = {}; // a short form (shown in the help) or an alternative spelling
};

class Arguments
{
public:
    // `tokens` are the arguments after the command name. An option's value may start with a dash.
    static Expected<Arguments> parse(const QStringList &tokens, const std::vector<Option> &options);

    const QString &filePath() const { return m_filePath; }
    bool isSet(const QString &option) const { return m_values.contains(option); }
    QStringList getValues(const QString &option) const { return m_values.value(option); }
    QString getValue(const QString &option) const; // the last occurrence

    Expected<double> parseDouble(const QString &option) const;
    Expected<std::vector<double>> parseList(const QString &option) const;
    Expected<std::vector<double>> parseAllLists(const QString &option) const; // concatenates all occurrences
    Expected<qint64> parseInteger(const QString &option, qint64 minValue, qint64 maxValue) const;

    // Returns the value's index in `names`, or 0 if the option is not set.
    Expected<int> parseChoice(const QString &option, const QStringList &names) const;

    // Parses each occurrence of `option` as NAME=NUMBER.
    Expected<std::map<QString, double>> parseAssignments(const QString &option) const;

private:
    QString m_filePath;
    QHash<QString, QStringList> m_values;
};

// Prefixes the message with `option`, and appends `text` with carets under the error's source range.
Error prependOptionName(const QString &option, const QString &text, const Error &error);

inline std::unexpected<Error> makeOptionError(const QString &option, const QString &message)
{
    return std::unexpected(prependOptionName(option, {}, {message}));
}

} // namespace downhill
