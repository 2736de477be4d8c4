// Selects the command, parses its options and runs it. The exit status is 0 for any run outcome, 2 for
// invalid input and 1 for other failures.
#include "app/commands/command.h"
#include "app/options/terminal.h"
#include "core/base/tr.h"

#include <QApplication>
#include <QFile>
#include <QLoggingCategory>

namespace downhill {
namespace {

int reportUsageError(const Error &error)
{
    printError(error.message);
    return 2;
}

int reportFailure(const QString &message)
{
    printError(message);
    return 1;
}

Command extractCommand(QStringList &tokens)
{
    const std::vector<Command> commands = listCommands();
    const auto match = std::ranges::find(commands, tokens.value(0), &Command::name);
    if (match == commands.end() || match->name.isEmpty())
        return commands.front();
    tokens.removeFirst();
    return *match;
}

// Without a display, QApplication aborts with a platform plugin error.
bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty);
#else
    return true;
#endif
}

int runProgram(int argc, char **argv, QFile &out)
{
    QCoreApplication::setApplicationName("Downhill");
    QCoreApplication::setApplicationVersion(DOWNHILL_VERSION);
    auto application = std::make_unique<QCoreApplication>(argc, argv);
    installTranslator();
    QStringList tokens = QCoreApplication::arguments().mid(1);
    const Command command = extractCommand(tokens);

    std::vector<Option> options = command.options;
    for (const OptionGroup &group : commonOptions())
        options.append_range(group.options);
    const auto arguments = Arguments::parse(tokens, options);
    if (!arguments)
        return reportUsageError(arguments.error());
    const bool isHelpOrVersion = arguments->isSet("help") || arguments->isSet("version");
    // The window and export commands do not use stdout, which a desktop launcher may not provide.
    if ((isHelpOrVersion || command.runtime == Command::Runtime::Console) &&
        !out.open(stdout, QIODevice::WriteOnly))
        return reportFailure(Tr::tr("Standard output could not be opened: %1").arg(out.errorString()));
    if (isHelpOrVersion) {
        out.write(arguments->isSet("help") ? formatHelp(command).toUtf8()
                                           : "Downhill " DOWNHILL_VERSION "\n");
        return 0;
    }
    const auto input = loadCommandInput(*arguments, command.name.isEmpty());
    if (!input)
        return reportUsageError(input.error());

    // QApplication gets only argv[0], or it would parse a formula such as -style as its own option.
    int qtArgc = 1;
    if (command.runtime != Command::Runtime::Console) {
        if (command.runtime == Command::Runtime::Offscreen)
            qputenv("QT_QPA_PLATFORM", "offscreen");
        if (!hasDisplay())
            return reportFailure(
                Tr::tr("No display is available for the window. The commands need none; see --help."));
        application.reset();
        // Suppresses Qt's warning about a missing runtime directory, which Downhill does not use.
        QLoggingCategory::setFilterRules(
            command.runtime == Command::Runtime::Offscreen ? "default.warning=false" : "");
        application = std::make_unique<QApplication>(qtArgc, argv);
        installTranslator();
        QLoggingCategory::setFilterRules({});
    }
    const Expected<> result = command.run(*arguments, *input, out);
    application.reset();
    if (result)
        return 0;
    return result.error().inputId == InputId::Output ? reportFailure(result.error().message)
                                                     : reportUsageError(result.error());
}

} // namespace
} // namespace downhill

int main(int argc, char **argv)
{
    using namespace downhill;
    QFile out;
    try {
        const int status = runProgram(argc, argv, out);
        if (out.isOpen() && (!out.flush() || std::ferror(stdout)))
            return reportFailure(Tr::tr("Writing to standard output failed."));
        return status;
    } catch (const std::bad_alloc &) {
        return reportFailure(Tr::tr("Out of memory."));
    } catch (const std::exception &exception) {
        return reportFailure(Tr::tr("Internal error: %1").arg(exception.what()));
    }
}
