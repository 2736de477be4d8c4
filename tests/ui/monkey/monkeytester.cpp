#include "tests/ui/monkey/monkeytester.h"

#include "core/base/random.h"
#include "core/serialization/builtinlessons.h"
#include "tests/support/files.h"
#include "ui/panels/formulaedit.h"
#include "ui/shell/preferences.h"
#include "ui/widgets/numberfield.h"

#include <QtWidgets>

namespace downhill {
namespace {

QStringList listSampleInputs(const QString &fieldName)
{
    if (fieldName == "Formula")
        return QString(
                   "x^2;a x^2 + y^2;ln(xy);tan x;1/x;exp(x^2);sin(1/x);floor(x);|x|+|y|;x^2-y^2;x^(2/3);7;"
                   "x+y+z^2;J(w,b) = (w-1)^2 + k b^2;sqrt(1-x²-y²);x<0 ? -x : x^2;1e300 x y;0/0;b x + c;"
                   "a sin(b x);a+bx+cx^2+dx^3;a;f(p,q,r,s) = p q + r^2 + s^4;|x|+;sinn(x;;<b>%1</b>")
            .split(';');
    if (fieldName == "Update rule")
        return {"x = x - alpha*sign(g)",
                "v = beta*v + g\nx = x - alpha*v",
                "x = x - k*g/gnorm",
                "x = 0/0",
                "init v = 1; at = x - v; v = alpha*g; x = x - v",
                "x = x -",
                "v = g",
                ""};
    return {"1/(1+n)", "0.9^n", "0", "-1", "1/n", "sin x", "|x|", "1/x", "ln x", "(", "", "**a** $x^$ <i>"};
}

QString describeWidget(const QWidget &widget)
{
    const QString name = widget.accessibleName().left(30);
    return QString("%1 “%2”").arg(widget.metaObject()->className(),
                                  name.isEmpty() ? widget.property("text").toString() : name);
}

QList<QAction *> collectEnabledActions(QMenu &menu)
{
    emit menu.aboutToShow();
    QList<QAction *> commands;
    for (QAction *action : menu.actions()) {
        if (action->isEnabled() && action->isVisible() && !action->isSeparator())
            commands << (action->menu() ? collectEnabledActions(*action->menu()) : QList{action});
    }
    return commands;
}

std::unique_ptr<WindowFixture> createSmallWindow()
{
    return std::make_unique<WindowFixture>(defaultScene(), QSize(1024, 700));
}

} // namespace

MonkeyTester::MonkeyTester(int seed, std::function<void(const QString &)> log)
    : m_seed(seed), m_log(std::move(log)), m_fixture(createSmallWindow())
{
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    preferences::clearRecentFiles();
    writeFile(m_directory.filePath("line.csv"), "x,y\n1,2\n2,4.5\n3,5\n5,11\n");
    writeFile(m_directory.filePath("classes.csv"), "-2;0;7\n-1;0;7\n0,5;1;7\n1;0;7\n3;1;7\n");
    writeFile(m_directory.filePath("truncated.downhill"), R"({"downhill": 1, "scene": {)");

    // Restart the timer first, because an answer may open a nested prompt before it returns.
    m_promptTimer.callOnTimeout([this] {
        m_promptTimer.start();
        // A job that finishes during a prompt can open another dialog above it.
        auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget());
        if (!answerPrompt() && dialog && QThread::currentThread()->loopLevel() > 0)
            dialog->reject();
    });
    m_promptTimer.start(20);
}

void MonkeyTester::performAction()
{
    using Action = void (MonkeyTester::*)();
    static const QList<std::pair<Action, int>> weights{{&MonkeyTester::typeFormula, 3},
                                                       {&MonkeyTester::typeNumber, 4},
                                                       {&MonkeyTester::typeText, 1},
                                                       {&MonkeyTester::dragOnWidget<Plot>, 4},
                                                       {&MonkeyTester::dragOnWidget<QSlider>, 2},
                                                       {&MonkeyTester::scrollWheel, 1},
                                                       {&MonkeyTester::clickWidget, 10},
                                                       {&MonkeyTester::changeComboBox, 3},
                                                       {&MonkeyTester::pressKey, 2},
                                                       {&MonkeyTester::triggerMenuAction, 4},
                                                       {&MonkeyTester::pressShortcut, 5},
                                                       {&MonkeyTester::openLessonOrExample, 1},
                                                       {&MonkeyTester::editRule, 1}};
    QList<Action> actions;
    for (const auto &[action, weight] : weights)
        actions << QList<Action>(weight, action);

    pickTargetWindow();
    // An action that finds no target logs nothing, and another is drawn.
    for (m_hasActed = false; !m_hasActed;)
        (this->*pickRandom(actions))();
    do
        QCoreApplication::processEvents();
    while (answerPrompt());
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    if (!m_fixture->window.isVisible()) {
        logAction("open a new window");
        m_fixture.reset();
        m_fixture = createSmallWindow();
    }
}

void MonkeyTester::logAction(const QString &description)
{
    m_hasActed = true;
    m_log(description);
}

int MonkeyTester::drawIndex(qsizetype count)
{
    return int(randomBits(m_seed, 0, m_drawCount++) % count);
}

template <typename T>
T MonkeyTester::pickRandom(const QList<T> &choices)
{
    return choices.isEmpty() ? T() : choices[drawIndex(choices.size())];
}

template <typename Widget>
Widget *MonkeyTester::pickWidget()
{
    QList<Widget *> widgets = findVisibleChildren<Widget>(*m_targetWindow);
    widgets.removeIf([this](const QWidget *widget) {
        return !widget->isEnabled() || widget->size().isEmpty() || widget->window() != m_targetWindow;
    });
    return pickRandom(widgets);
}

// Scrolls `widget` into view and returns a point on it, in window coordinates.
QPoint MonkeyTester::pickPoint(QWidget &widget)
{
    for (QWidget *ancestor = widget.parentWidget(); ancestor; ancestor = ancestor->parentWidget()) {
        if (auto *area = qobject_cast<QScrollArea *>(ancestor))
            area->ensureWidgetVisible(&widget);
    }
    const QPoint position = qobject_cast<QAbstractButton *>(&widget)
                                ? QPoint(std::min(10, widget.width() / 2), widget.height() / 2)
                                : QPoint{drawIndex(widget.width()), drawIndex(widget.height())};
    const QPoint windowPosition = widget.mapTo(widget.window(), position);
    const QSize size = widget.window()->windowHandle()->size();
    return {std::clamp(windowPosition.x(), 1, size.width() - 1),
            std::clamp(windowPosition.y(), 1, size.height() - 1)};
}

void MonkeyTester::pickTargetWindow()
{
    const QList<QDialog *> dialogs = findVisibleChildren<QDialog>(m_fixture->window);
    m_targetWindow = QApplication::activeModalWidget();
    if (!m_targetWindow)
        m_targetWindow = dialogs.isEmpty() || drawIndex(3) > 0 ? &m_fixture->window
                                                               : static_cast<QWidget *>(pickRandom(dialogs));
    if (m_targetWindow != &m_fixture->window && drawIndex(6) == 0) {
        logAction("close " + describeWidget(*m_targetWindow));
        m_targetWindow->close();
        return pickTargetWindow();
    }
    m_targetWindow->activateWindow();
    QCoreApplication::processEvents();
    if (!m_targetWindow || !m_targetWindow->isVisible() ||
        (QApplication::activeModalWidget() && !m_targetWindow->isModal()))
        pickTargetWindow();
}

void MonkeyTester::enterText(QWidget &field, const QString &text)
{
    logAction(QString("type “%1” in %2").arg(text, describeWidget(field)));
    const QPointer<QWidget> guard = &field;
    const auto sendKey = [&](Qt::Key key, const QString &keyText, Qt::KeyboardModifiers modifiers = {}) {
        if (guard)
            QTest::sendKeyEvent(QTest::Click, guard, key, keyText, modifiers);
    };
    field.setFocus();
    sendKey(Qt::Key_A, {}, Qt::ControlModifier);
    if (text.isEmpty())
        sendKey(Qt::Key_Backspace, {});
    const qsizetype chunkSize = drawIndex(3) == 0 ? 1 : text.size(); // simulates typing or pasting
    for (qsizetype position = 0; position < text.size(); position += chunkSize)
        sendKey(text[position] == '\n' ? Qt::Key_Return : Qt::Key_A, text.mid(position, chunkSize));
    if (drawIndex(3) == 0)
        sendKey(pickRandom<Qt::Key>({Qt::Key_Return, Qt::Key_Tab, Qt::Key_Escape}), {});
}

void MonkeyTester::typeFormula()
{
    if (const FormulaEdit *field = pickWidget<FormulaEdit>())
        enterText(field->editor(), pickRandom(listSampleInputs(field->editor().accessibleName())));
}

void MonkeyTester::typeNumber()
{
    if (NumberField *field = pickWidget<NumberField>())
        enterText(*field, pickRandom<QString>({"0", "1", "0,3", "0.01", "1/9", "-2", "3", "30", "20000",
                                               "1e300", "-1e308", "1e-300", "2x", ""}));
}

void MonkeyTester::typeText()
{
    if (QWidget *field = drawIndex(2) == 0 ? static_cast<QWidget *>(pickWidget<QLineEdit>())
                                           : pickWidget<QPlainTextEdit>())
        enterText(*field, pickRandom(listSampleInputs({})));
}

// Sends the events to the QWindow, so that the drag continues if the widget is destroyed.
template <typename Widget>
void MonkeyTester::dragOnWidget()
{
    QWidget *target = pickWidget<Widget>();
    if (!target)
        return;
    logAction("drag on " + describeWidget(*target));
    QWindow *window = m_targetWindow->windowHandle();
    QList<QPoint> path{pickPoint(*target), pickPoint(*target), pickPoint(*target)};
    const Scene &scene = m_fixture->session.scene();
    if (auto *plot = qobject_cast<ObjectivePlot *>(target);
        plot && scene.start.size() > 1 && drawIndex(2) == 0) {
        const QPointF start = plot->createContext().transform().mapToPixel(
            {scene.start[scene.view.horizontal], scene.start[scene.view.vertical]});
        if (QRectF(plot->visibleRegion().boundingRect()).contains(start))
            path[0] = plot->mapTo(m_targetWindow.data(), start.toPoint());
    }
    QTest::mousePress(window, Qt::LeftButton, {}, path[0]);
    QTest::mouseMove(window, path[1]);
    if (drawIndex(4) == 0)
        pressShortcut();
    if (m_targetWindow) {
        QTest::mouseMove(window, path[2]);
        QTest::mouseRelease(window, Qt::LeftButton, {}, path[2]);
    }
}

void MonkeyTester::scrollWheel()
{
    if (Plot *plot = pickWidget<Plot>()) {
        const int notchCount = pickRandom<int>({1, -1, 5, -5, 110, -110});
        logAction(QString("scroll by %1 on %2").arg(QString::number(notchCount), describeWidget(*plot)));
        const QPointF position = plot->mapFrom(m_targetWindow.data(), pickPoint(*plot));
        QWheelEvent event(position, plot->mapToGlobal(position), {}, {0, 120 * notchCount}, {},
                          pickRandom<Qt::KeyboardModifiers>({{}, {}, Qt::ControlModifier, Qt::ShiftModifier}),
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(plot, &event);
    }
}

void MonkeyTester::clickWidget()
{
    const int kind = drawIndex(10);
    QWidget *target = kind == 0   ? static_cast<QWidget *>(pickWidget<Plot>())
                      : kind == 1 ? static_cast<QWidget *>(pickWidget<QTabBar>())
                      : kind == 2 ? static_cast<QWidget *>(pickWidget<QAbstractItemView>())
                                  : pickWidget<QAbstractButton>();
    if (!target)
        return;
    logAction("click " + describeWidget(*target));
    const QPoint position = pickPoint(*target);
    QTest::mouseClick(m_targetWindow->windowHandle(), Qt::LeftButton, {}, position);
}

void MonkeyTester::changeComboBox()
{
    QComboBox *box = pickWidget<QComboBox>();
    if (!box || box->count() == 0)
        return;
    const int index = drawIndex(box->count());
    logAction(QString("choose “%1” in %2").arg(box->itemText(index), describeWidget(*box)));
    selectComboItem(*box, index);
}

void MonkeyTester::pressKey()
{
    if (Plot *plot = pickWidget<Plot>(); plot && drawIndex(2) == 0)
        plot->setFocus();
    const Qt::Key key = pickRandom<Qt::Key>(
        {Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down, Qt::Key_Space, Qt::Key_Tab, Qt::Key_Return,
         Qt::Key_Escape, Qt::Key_Delete, Qt::Key_Insert, Qt::Key_N, Qt::Key_Plus, Qt::Key_Minus, Qt::Key_1,
         Qt::Key_PageDown, Qt::Key_PageDown, Qt::Key_PageUp});
    const QWidget *focused = m_targetWindow->focusWidget();
    logAction(QString("press %1 in %2")
                  .arg(QKeySequence(key).toString(), describeWidget(focused ? *focused : *m_targetWindow)));
    QTest::keyClick(m_targetWindow->windowHandle(), key);
}

void MonkeyTester::pressShortcut()
{
    if (!m_targetWindow)
        return;
    const QString keys = "Ctrl+" + pickRandom<QString>({"Z", "Z", "Z", "Z", "Y", "Y", "T", "Shift+T", "J",
                                                        "R", "Up", "End", "0", "1", "2", "3", "PgDown"});
    logAction("press " + keys);
    QTest::keySequence(m_targetWindow->windowHandle(), QKeySequence(keys));
}

void MonkeyTester::triggerMenuAction()
{
    if (m_targetWindow != &m_fixture->window)
        return;
    QList<QAction *> commands;
    for (const QAction *menuAction : m_fixture->window.menuBar()->actions())
        commands << collectEnabledActions(*menuAction->menu());
    QAction *command = pickRandom(commands);
    logAction("menu " + command->text());
    QGuiApplication::clipboard()->setText(pickRandom<QString>({"0\t1\n1\t0\n2\t1\n", "3 4", "words"}));
    command->trigger();
}

void MonkeyTester::openLessonOrExample()
{
    if (m_targetWindow != &m_fixture->window)
        return;
    if (drawIndex(3) == 0) {
        const Lesson &lesson = builtInLessons()[drawIndex(std::ssize(builtInLessons()))];
        logAction("open the lesson " + lesson.title);
        m_fixture->window.lessonActions().open(lesson);
    } else {
        const Example &example = builtInExamples()[drawIndex(std::ssize(builtInExamples()))];
        logAction("open the example " + example.id);
        m_fixture->window.fileActions().openExample(example);
    }
}

// The rule editor is nested too deeply for random clicks to reach it often.
void MonkeyTester::editRule()
{
    const int runNumber = 1 + drawIndex(m_fixture->session.snapshot()->runCount());
    auto *settings = m_fixture->tryFindWidget<QAbstractButton>(QString("Settings of run %1").arg(runNumber));
    if (m_targetWindow != &m_fixture->window || !settings)
        return;
    logAction(QString("open the settings and the rule of run %1").arg(runNumber));
    if (!settings->isChecked())
        settings->click();
    if (auto *edit = m_fixture->tryFindWidget<QAbstractButton>(QString("Edit rule of run %1").arg(runNumber)))
        edit->click();
}

bool MonkeyTester::answerPrompt()
{
    QWidget *popup = QApplication::activePopupWidget();
    QWidget *modal = QApplication::activeModalWidget();
    if (auto *menu = qobject_cast<QMenu *>(popup)) {
        answerMenu(*menu);
    } else if (popup) {
        popup->close();
    } else if (const auto *box = qobject_cast<QMessageBox *>(modal)) {
        QAbstractButton *button = pickRandom(box->buttons());
        logAction(QString("click %1 in “%2”").arg(button->text(), box->text().simplified().left(60)));
        button->click();
    } else if (auto *dialog = qobject_cast<QFileDialog *>(modal)) {
        answerFileDialog(*dialog);
    } else {
        return false;
    }
    return true;
}

void MonkeyTester::answerMenu(QMenu &menu)
{
    QAction *command = pickRandom(collectEnabledActions(menu));
    menu.close();
    if (command) {
        logAction("choose " + command->text());
        command->trigger();
    }
}

void MonkeyTester::answerFileDialog(QFileDialog &dialog)
{
    const QString name = dialog.acceptMode() == QFileDialog::AcceptSave
                             ? pickRandom<QString>({"one", "two"})
                             : pickRandom(QDir(m_directory.path()).entryList({"*.downhill", "*.csv"}));
    logAction(QString("select %1 in “%2”").arg(name, dialog.windowTitle()));
    const QPointer<QDialog> guard = &dialog;
    acceptFileDialog(dialog, m_directory.filePath(name));
    if (guard && guard->isVisible())
        guard->reject();
}

} // namespace downhill
