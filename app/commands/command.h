// The command interface. To add a command, define its factory in a new file, declare it here and list it in
// commandregistry.cpp. Help and option parsing are derived from that list.
#pragma once

#include "app/options/commandinput.h"

#include <QIODevice>

namespace downhill {

struct Command
{
    // Console needs only QtCore, Offscreen renders without a display, and Gui needs a display.
    enum class Runtime { Console, Offscreen, Gui };

    QString name; // empty for the window command
    QString summary;
    std::vector<Option> options; // in addition to the common options

    // Executes the command. On invalid input, returns an error before writing anything to `out`.
    Expected<> (*run)(const Arguments &arguments, const CommandInput &input, QIODevice &out) = nullptr;
    Runtime runtime = Runtime::Console;
};

Command makeWindowCommand();
Command makeTraceCommand();
Command makeSweepCommand();
Command makeBasinsCommand();
Command makeExportCommand();

std::vector<Command> listCommands(); // the window command is first
QString formatHelp(const Command &command);

Option makeFormatOption();

// Returns the formatter that --format selects.
template <typename Formatter>
Expected<Formatter> selectFormatter(const Arguments &arguments, Formatter table, Formatter csv,
                                    Formatter json)
{
    return arguments.parseChoice("format", {"table", "csv", "json"}).transform([&](int index) {
        return std::array{table, csv, json}[index];
    });
}

} // namespace downhill
