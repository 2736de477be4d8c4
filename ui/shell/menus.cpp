#include "ui/shell/menus.h"

#include "core/base/tr.h"
#include "core/serialization/examples.h"
#include "ui/export/exportactions.h"
#include "ui/fit/dataimporter.h"
#include "ui/model/fitcommands.h"
#include "ui/model/runcommands.h"
#include "ui/model/session.h"
#include "ui/panels/detailtabs.h"
#include "ui/plots/plotgrid.h"
#include "ui/plots/viewcommands.h"
#include "ui/shell/appearance.h"
#include "ui/shell/fileactions.h"
#include "ui/shell/lessonactions.h"
#include "ui/shell/shortcutsdialog.h"
#include "ui/shell/workspace.h"

#include <QActionGroup>
#include <QApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QUndoStack>

namespace downhill {
namespace {

// A top-level menu whose shortcuts stay active while the menu bar is hidden. `keys` are separated by "; ".
class CommandMenu : public QMenu
{
public:
    CommandMenu(QMainWindow &mainWindow, const QString &text) : QMenu(text, mainWindow.menuBar())
    {
        mainWindow.menuBar()->addMenu(this);
    }

    QAction *addCommand(QAction *action, const QString &keys)
    {
        if (!keys.isEmpty()) // "" would parse as one empty shortcut
            action->setShortcuts(QKeySequence::listFromString(keys));
        addAction(action);
        parentWidget()->window()->addAction(action);
        return action;
    }

    QAction *addCommand(const QString &text, const QString &keys, const std::function<void()> &handler)
    {
        auto *action = new QAction(text, this);
        connect(action, &QAction::triggered, this, handler);
        return addCommand(action, keys);
    }

    QAction *addToggle(const QString &text, const QString &keys, const std::function<bool()> &isChecked,
                       const std::function<void(bool)> &setChecked)
    {
        QAction *action = addCommand(text, keys, [=] { setChecked(!isChecked()); });
        action->setCheckable(true);
        connect(this, &QMenu::aboutToShow, action, [=] { action->setChecked(isChecked()); });
        return action;
    }
};

void addFileMenu(QMainWindow &window, Session &session, FileActions &fileActions,
                 const DataImporter &importer)
{
    auto *menu = new CommandMenu(window, Tr::tr("&File"));
    menu->addCommand(Tr::tr("&New"), "Ctrl+N",
                     [&] { fileActions.maybeLoadContent(SceneDocument{.scene = defaultScene()}); });
    menu->addCommand(Tr::tr("E&xamples…"), "Ctrl+E", [&] { fileActions.showGallery(); });
    menu->addCommand(Tr::tr("&Open…"), "Ctrl+O", [&] { fileActions.showOpenDialog(); });
    QMenu *recentMenu = menu->addMenu(Tr::tr("Open &recent"));
    QObject::connect(recentMenu, &QMenu::aboutToShow, &fileActions,
                     [&fileActions, recentMenu] { fileActions.populateRecentFilesMenu(*recentMenu); });
    menu->addSeparator();
    menu->addActions({importer.openAction(), importer.pasteAction()});
    menu->addSeparator();
    menu->addCommand(Tr::tr("&Save"), "Ctrl+S", [&] { fileActions.save(); });
    menu->addCommand(Tr::tr("Save &as…"), "Ctrl+Shift+S", [&] { fileActions.saveAs(); });
    menu->addSeparator();
    const auto *exports = new ExportActions(session, window);
    menu->addActions({exports->exportAction(), exports->copyAction()});
    menu->addSeparator();
    menu->addCommand(Tr::tr("&Quit"), "Ctrl+Q", [&] { window.close(); })->setMenuRole(QAction::QuitRole);
}

void addEditMenu(QMainWindow &window, Session &session, Workspace &workspace,
                 const std::function<void()> &focusFormula)
{
    auto *menu = new CommandMenu(window, Tr::tr("&Edit"));
    const QUndoStack &undoStack = session.document().undoStack();
    menu->addCommand(undoStack.createUndoAction(menu, Tr::tr("&Undo")), "Ctrl+Z")
        ->setIconText(Tr::tr("Undo"));
    menu->addCommand(undoStack.createRedoAction(menu, Tr::tr("&Redo")), "Ctrl+Shift+Z; Ctrl+Y")
        ->setIconText(Tr::tr("Redo"));
    menu->addSeparator();
    menu->addCommand(Tr::tr("Type the &formula"), "Ctrl+L", focusFormula);
    menu->addToggle(
        Tr::tr("F&it a model"), {}, [&] { return session.scene().fit.has_value(); },
        [&](bool checked) { checked ? FitCommands(session).beginFit() : FitCommands(session).endFit(); });
    menu->addCommand(Tr::tr("Move the &start"), "Ctrl+G", [&] { workspace.focusPlotGrid(); });
    menu->addCommand(Tr::tr("Rando&m start"), "Ctrl+R", [&] { randomizeStart(session); });
    menu->addSeparator();
    menu->addCommand(Tr::tr("&Add run"), "Ctrl+T", [&] { addRun(session); });
    menu->addCommand(Tr::tr("Remo&ve run"), "Ctrl+Shift+T",
                     [&] { removeRun(session, session.selectedRunIndex()); });
    menu->addCommand(Tr::tr("Select the &next run"), "Ctrl+J", [&] {
        session.selectRun((session.selectedRunIndex() + 1) % session.snapshot()->runCount());
    });
    menu->addCommand(Tr::tr("&Larger rate"), "Ctrl+Up", [&] { stepLearningRate(session, 1); });
    menu->addCommand(Tr::tr("Smaller ra&te"), "Ctrl+Down", [&] { stepLearningRate(session, -1); });
}

void addThemeCommands(CommandMenu &menu, Session &session, Appearance &appearance)
{
    const QStringList names{Tr::tr("&Light"), Tr::tr("Dar&k"), Tr::tr("High &contrast")};
    auto *group = new QActionGroup(&menu);
    for (int i = 0; i < names.size(); ++i) {
        group->addAction(menu.addToggle(
            names[i], {}, [&, i] { return session.theme().kind == Theme::Kind(i); },
            [&, i](bool) { appearance.setThemeKind(Theme::Kind(i)); }));
    }
    menu.addCommand(Tr::tr("Next &theme"), "Ctrl+K", [&, themeCount = names.size()] {
        appearance.setThemeKind(Theme::Kind((int(session.theme().kind) + 1) % themeCount));
    });
}

void addViewMenu(QMainWindow &window, Session &session, Appearance &appearance, Workspace &workspace)
{
    auto *menu = new CommandMenu(window, Tr::tr("&View"));
    menu->addToggle(
        Tr::tr("&Present"), "F5; F11; Shift+F5", [&] { return session.isPresenting(); },
        [&](bool checked) { appearance.setPresenting(checked); });
    menu->addToggle(
        Tr::tr("&Hide endings"), "Ctrl+Shift+H", [&] { return session.hidesOutcomes(); },
        [&](bool checked) { session.setHidesOutcomes(checked); });
    menu->addSeparator();
    menu->addCommand(Tr::tr("&Fit view"), "Ctrl+0", [&] { fitView(session); });
    menu->addMenu(workspace.plotGrid().overlayMenu());
    menu->addSeparator();
    menu->addToggle(
        Tr::tr("&Side panel"), "Ctrl+B", [&] { return workspace.isSidePanelVisible(); },
        [&](bool checked) { workspace.setSidePanelVisible(checked); });
    menu->addToggle(
        Tr::tr("&Details"), "Ctrl+D", [&] { return workspace.areDetailsVisible(); },
        [&](bool checked) { workspace.setDetailsVisible(checked); });
    const QStringList tabTitles = workspace.detailTabs().titles();
    for (int i = 0; i < tabTitles.size(); ++i) {
        menu->addCommand(tabTitles[i], QString("Ctrl+%1").arg(i + 1), [&, i] {
            workspace.setDetailsVisible(true);
            workspace.detailTabs().setCurrentIndex(i);
        });
    }
    menu->addSeparator();
    addThemeCommands(*menu, session, appearance);
}

void addPlayMenu(QMainWindow &window, Playback &playback, LessonPlayer &player)
{
    auto *menu = new CommandMenu(window, Tr::tr("&Play"));
    // A Space shortcut would intercept the key from the focused button, so MainWindow handles the key.
    menu->addCommand(Tr::tr("&Play or pause") + '\t' + Tr::tr("Space"), {}, [&] { playback.toggle(); });
    menu->addCommand(Tr::tr("Step &on"), ".", [&] { playback.stepBy(1); });
    menu->addCommand(Tr::tr("Step &back"), ",", [&] { playback.stepBy(-1); });
    menu->addCommand(Tr::tr("O&nward (clicker)"), "PgDown", [&] { player.advance(); });
    menu->addCommand(Tr::tr("Bac&kward (clicker)"), "PgUp", [&] { player.goBack(); });
    menu->addCommand(Tr::tr("Back to the &start"), "Ctrl+Home", [&] { playback.seek(0); });
    menu->addCommand(Tr::tr("Go to the &end"), "Ctrl+End", [&] { playback.seek(playback.lastStep()); });
    menu->addSeparator();
    menu->addCommand(Tr::tr("&Faster"), "]", [&] { playback.changeSpeed(1); });
    menu->addCommand(Tr::tr("S&lower"), "[", [&] { playback.changeSpeed(-1); });
}

void addLessonMenu(QMainWindow &window, LessonActions &lessonActions)
{
    auto *menu = new CommandMenu(window, Tr::tr("&Lesson"));
    LessonPlayer &player = lessonActions.player();
    // Adds a command that is enabled only while a lesson is open.
    const auto addLessonCommand = [&](const QString &text, const QString &keys, const auto &handler) {
        QAction *action = menu->addCommand(text, keys, handler);
        action->setEnabled(false);
        player.session().subscribe(action, Change::Lesson,
                                   [action, &player] { action->setEnabled(player.lesson()); });
    };
    menu->addCommand(Tr::tr("&Lessons…"), "Ctrl+Shift+L", [&] { lessonActions.showChooser(); });
    addLessonCommand(Tr::tr("&Close the lesson"), {}, [&] { lessonActions.close(); });
    menu->addSeparator();
    addLessonCommand(Tr::tr("&Next page"), "Ctrl+PgDown", [&] { player.turnPage(1); });
    addLessonCommand(Tr::tr("&Previous page"), "Ctrl+PgUp", [&] { player.turnPage(-1); });
    addLessonCommand(Tr::tr("&Reset the page"), "Ctrl+Shift+R", [&] { player.resetPage(); });
    addLessonCommand(Tr::tr("Show the &hint"), "F3", [&] { player.showHint(); });
    menu->addSeparator();
    menu->addCommand(Tr::tr("&Write a new lesson"), {}, [&] { lessonActions.createLesson(); });
    addLessonCommand(Tr::tr("&Edit the lesson"), "F2", [&] { lessonActions.startEditing(); });
    menu->addCommand(Tr::tr("&Add this scene as a page"), "Ctrl+Shift+A",
                     [&] { lessonActions.addSceneAsPage(); });
    addLessonCommand(Tr::tr("&Update the page with this scene"), {},
                     [&] { lessonActions.storeSceneInPage(); });
}

void addHelpMenu(QMainWindow &window)
{
    auto *menu = new CommandMenu(window, Tr::tr("&Help"));
    menu->addCommand(Tr::tr("&Keyboard shortcuts"), "F1",
                     [&] { showShortcutsDialog(*window.menuBar(), window); });
    QAction *about = menu->addCommand(Tr::tr("&About Downhill"), {}, [&] {
        QMessageBox::about(
            &window, Tr::tr("About Downhill"),
            Tr::tr("Downhill %1 shows gradient descent at work on any function that you type.\n\n"
                   "It is free software, under the GNU General Public License, version 3 or later.")
                .arg(QApplication::applicationVersion()));
    });
    about->setMenuRole(QAction::AboutRole);
}

} // namespace

void addMenus(QMainWindow &window, Session &session, FileActions &fileActions, const DataImporter &importer,
              LessonActions &lessonActions, Appearance &appearance, Workspace &workspace,
              const std::function<void()> &focusFormula)
{
    addFileMenu(window, session, fileActions, importer);
    addEditMenu(window, session, workspace, focusFormula);
    addViewMenu(window, session, appearance, workspace);
    addPlayMenu(window, session.playback(), lessonActions.player());
    addLessonMenu(window, lessonActions);
    addHelpMenu(window);
}

} // namespace downhill
