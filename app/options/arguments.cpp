#include "app/options/arguments.h"

#include "core/base/elidetext.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/parser/formula.h"

#include <QCommandLineParser>
#include <QRegularExpression>

#include <cmath>
#include <functional>

namespace downhill {
namespace {

// Returns the line of `text` at `position`, elided to fit a terminal, with `length` carets below it.
QString formatCaretDiagnostic(const QString &text, int position, int length)
{
    constexpr qsizetype contextLength = 36;
    const qsizetype errorIndex = std::min<qsizetype>(position, text.size());
    QString before = text.left(errorIndex).section('\n', -1);
    const QString after = elideText(text.mid(errorIndex).section('\n', 0, 0), contextLength);
    if (before.size() > contextLength)
        before = u'…' + before.right(contextLength);
    const qsizetype caretCount = std::max<qsizetype>(1, after.left(length).toUcs4().size());
    return "\n  " + QString(before + after).replace('\t', ' ') + "\n  " +
           QString(before.toUcs4().size(), ' ') + QString(caretCount, '^');
}

// Returns `parse(text)`, with an error attributed to `option`.
auto parseValue(const QString &option, const QString &text, auto parse)
{
    return parse(text).transform_error(std::bind_front(prependOptionName, option, text));
}

} // namespace

Error prependOptionName(const QString &option, const QString &text, const Error &error)
{
    const bool hasPosition = error.position >= 0 && !text.isEmpty();
    return {(option.isEmpty() ? QString() : "--" + option + ": ") + error.message +
            (hasPosition ? formatCaretDiagnostic(text, error.position, error.length) : QString())};
}

Expected<Arguments> Arguments::parse(const QStringList &tokens, const std::vector<Option> &options)
{
    QCommandLineParser parser;
    parser.setSingleDashWordOptionMode(QCommandLineParser::ParseAsLongOptions);
    for (const Option &option : options) {
        QStringList names(option.name);
        if (!option.alias.isEmpty())
            names << option.alias;
        parser.addOption({names, option.help, option.valueName});
    }
    if (!parser.parse(QStringList{"downhill"} + tokens))
        return makeError(Tr::tr("%1 See --help.").arg(parser.errorText()));
    if (const QStringList positional = parser.positionalArguments(); positional.size() > 1)
        return makeError(
            Tr::tr("Expected one file, but got “%1” and “%2”. A formula with spaces needs quotes.")
                .arg(positional[0], positional[1]));

    Arguments arguments;
    arguments.m_filePath = parser.positionalArguments().value(0);
    for (const Option &option : options) {
        if (parser.isSet(option.name))
            arguments.m_values[option.name] =
                option.valueName.isEmpty() ? QStringList() : parser.values(option.name);
    }
    return arguments;
}

QString Arguments::getValue(const QString &option) const
{
    const QStringList values = getValues(option);
    return values.isEmpty() ? QString() : values.last();
}

Expected<double> Arguments::parseDouble(const QString &option) const
{
    return parseValue(option, getValue(option), parseNumber);
}

Expected<std::vector<double>> Arguments::parseList(const QString &option) const
{
    return parseValue(option, getValue(option), parseNumberList);
}

Expected<std::vector<double>> Arguments::parseAllLists(const QString &option) const
{
    std::vector<double> values;
    for (const QString &list : getValues(option)) {
        auto parsed = parseValue(option, list, parseNumberList);
        if (!parsed)
            return parsed;
        values.append_range(*parsed);
    }
    return values;
}

Expected<qint64> Arguments::parseInteger(const QString &option, qint64 minValue, qint64 maxValue) const
{
    // A thousands separator would parse as a decimal separator: 1,000 or 1.000 would be 1.
    static const QRegularExpression thousandsSeparator(R"(,|^[1-9]\d?\d?(?:\.\d{3})+$)");
    if (getValue(option).contains(thousandsSeparator))
        return makeOptionError(option,
                               Tr::tr("Write %1 without thousands separators.").arg(getValue(option)));
    return parseDouble(option).and_then([&](double value) -> Expected<qint64> {
        if (value >= double(minValue) && value <= double(maxValue) && value == std::floor(value))
            return qint64(value);
        return makeOptionError(option,
                               Tr::tr("Expected an integer of at least %2 and at most %3, not %1.")
                                   .arg(getValue(option), formatCount(minValue), formatCount(maxValue)));
    });
}

Expected<int> Arguments::parseChoice(const QString &option, const QStringList &names) const
{
    const int index = isSet(option) ? int(names.indexOf(getValue(option).toLower())) : 0;
    if (index < 0)
        return makeOptionError(option,
                               Tr::tr("“%1” is not one of: %2.").arg(getValue(option), names.join(", ")));
    return index;
}

Expected<std::map<QString, double>> Arguments::parseAssignments(const QString &option) const
{
    std::map<QString, double> values;
    for (const QString &assignment : getValues(option)) {
        const QString name = assignment.section('=', 0, 0).trimmed();
        if (name.isEmpty() || !assignment.contains('='))
            return makeOptionError(option, Tr::tr("“%1” must have the form NAME=NUMBER.").arg(assignment));
        if (assignment.count('=') > 1 && assignment.contains(QRegularExpression(R"([,;]\s*\w+=)")))
            return makeOptionError(option, Tr::tr("Give each NAME=NUMBER its own --%1.").arg(option));
        const auto value = parseValue(option, assignment.section('=', 1), parseNumber);
        if (!value)
            return std::unexpected(value.error());
        values[canonicalizeName(name)] = *value;
    }
    return values;
}

} // namespace downhill
