// The default command: opens the main window.
#include "app/commands/command.h"
#include "core/base/tr.h"
#include "core/serialization/examples.h"
#include "ui/model/session.h"
#include "ui/shell/mainwindow.h"
#include "ui/shell/preferences.h"

#include <QApplication>
#include <QSessionManager>

namespace downhill {
namespace {

Expected<> runWindow(const Arguments &, const CommandInput &input, QIODevice &)
{
    Session session(input.compiledScene ? *input.compiledScene : compileScene(defaultScene()).value(),
                    Theme(preferences::loadTheme()));
    MainWindow window(session);
    if (input.content) {
        if (auto result = window.fileActions().loadContent(*input.content, input.path, input.isModified);
            !result)
            return result;
        if (input.pageIndex > 0)
            window.lessonActions().player().setPageIndex(input.pageIndex);
    } else {
        session.playback().restart();
    }
#ifndef QT_NO_SESSIONMANAGER
    // Qt's default restart command passes -session, which Downhill does not accept.
    QObject::connect(qGuiApp, &QGuiApplication::saveStateRequest, &window, [](QSessionManager &manager) {
        manager.setRestartCommand({QCoreApplication::applicationFilePath()});
    });
#endif
    window.show();
    window.offerRecovery();
    QApplication::exec();
    return {};
}

} // namespace

Command makeWindowCommand()
{
    return {{}, Tr::tr("Open the window."), {}, runWindow, Command::Runtime::Gui};
}

} // namespace downhill
