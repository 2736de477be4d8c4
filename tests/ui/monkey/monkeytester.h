// Sends random input events to the main window, and answers its menus and dialogs at random. File dialogs are
// answered with paths in a temporary directory. `seed` determines the choices, but not the timing of
// background jobs.
#pragma once

#include "tests/support/windowfixture.h"

#include <QTemporaryDir>
#include <QTimer>

class QFileDialog;
class QMenu;

namespace downhill {

class MonkeyTester
{
public:
    // `log` receives a description of each action before it is performed.
    MonkeyTester(int seed, std::function<void(const QString &)> log);

    void performAction();
    WindowFixture &fixture() { return *m_fixture; } // replaced if an action closes the window

private:
    void logAction(const QString &description);
    int drawIndex(qsizetype count);
    template <typename T>
    T pickRandom(const QList<T> &choices);
    template <typename Widget>
    Widget *pickWidget(); // null if the target window has none
    QPoint pickPoint(QWidget &widget);
    void pickTargetWindow();

    void enterText(QWidget &field, const QString &text);
    void typeFormula();
    void typeNumber();
    void typeText();
    template <typename Widget>
    void dragOnWidget();
    void scrollWheel();
    void clickWidget();
    void changeComboBox();
    void pressKey();
    void pressShortcut();
    void triggerMenuAction();
    void openLessonOrExample();
    void editRule();

    bool answerPrompt(); // returns false if no popup, message box or file dialog is open
    void answerMenu(QMenu &menu);
    void answerFileDialog(QFileDialog &dialog);

    int m_seed;
    std::uint64_t m_drawCount = 0;
    std::function<void(const QString &)> m_log;
    bool m_hasActed = false;
    QTemporaryDir m_directory;
    std::unique_ptr<WindowFixture> m_fixture;
    QPointer<QWidget> m_targetWindow; // the main window or one of its dialogs
    QTimer m_promptTimer;             // answers prompts that run a nested event loop
};

} // namespace downhill
