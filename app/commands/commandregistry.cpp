// The command registry, and the help text generated from it.
#include "app/commands/command.h"
#include "app/options/terminal.h"
#include "core/base/tr.h"

namespace downhill {
namespace {

QString formatHelpEntry(const QString &term, const QString &description)
{
    constexpr int termWidth = 26;
    const QString prefix = "  " + term;
    return (prefix.size() < termWidth ? prefix.leftJustified(termWidth)
                                      : prefix + '\n' + QString(termWidth, ' ')) +
           wrapText(description, termWidth) + '\n';
}

QString formatHelpSection(const QString &title, const std::vector<Option> &options)
{
    QString text = '\n' + title + '\n';
    for (const Option &option : options) {
        const QString shortForm = option.alias.size() == 1 ? '-' + option.alias + ", " : QString();
        text +=
            formatHelpEntry((shortForm + "--" + option.name + ' ' + option.valueName).trimmed(), option.help);
    }
    return options.empty() ? QString() : text;
}

} // namespace

std::vector<Command> listCommands()
{
    return {makeWindowCommand(), makeTraceCommand(), makeSweepCommand(), makeBasinsCommand(),
            makeExportCommand()};
}

Option makeFormatOption()
{
    return {"format", "table|csv|json", Tr::tr("The output format (default: table).")};
}

QString formatHelp(const Command &command)
{
    const bool isTopLevel = command.name.isEmpty();
    const QString summary =
        isTopLevel ? Tr::tr("Visualizes gradient descent on any function.") : command.summary;
    QString text = Tr::tr("Usage: downhill %1 [FILE] [options]").arg(isTopLevel ? "[COMMAND]" : command.name);
    text += "\n\n" + wrapText(summary) + '\n' +
            wrapText(Tr::tr("FILE is a .downhill scene or lesson. Options override its values.")) + '\n';
    if (isTopLevel) {
        text += '\n' + Tr::tr("Commands (each has its own --help):") + '\n';
        for (const Command &entry : listCommands())
            text += formatHelpEntry(entry.name.isEmpty() ? Tr::tr("(none)") : entry.name, entry.summary);
    }
    text += formatHelpSection(Tr::tr("Options of this command:"), command.options);
    for (const auto &[title, options] : commonOptions())
        text += formatHelpSection(title, options);
    return text + '\n' + Tr::tr("Example:") +
           "\n  downhill trace --formula \"x^2 + 9y^2\" --start -5,2.5 --rate 0.01,0.08\n";
}

} // namespace downhill
