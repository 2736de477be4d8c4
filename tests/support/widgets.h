// Finds widgets by accessible name, sends them input, and counts their events.
#pragma once

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QTabBar>
#include <QTest>

namespace downhill {

template <typename Widget = QWidget>
QList<Widget *> findVisibleChildren(const QWidget &parent)
{
    QList<Widget *> widgets = parent.findChildren<Widget *>();
    widgets.removeIf([](const QWidget *widget) { return !widget->isVisible(); });
    return widgets;
}

// Returns the first visible descendant whose accessible name or text is `name`, or null.
template <typename Widget = QWidget>
Widget *findNamedChild(const QWidget &parent, const QString &name)
{
    for (Widget *widget : findVisibleChildren<Widget>(parent)) {
        if (widget->accessibleName() == name || widget->property("text") == name)
            return widget;
    }
    return nullptr;
}

// Selects the item in the popup, as a user would. `index` comes from findText() or findData().
inline void selectComboItem(QComboBox &box, int index)
{
    if (index < 0)
        qFatal("The combo box %s has no such item", qUtf8Printable(box.accessibleName()));
    box.setFocus();
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(index, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
}

// `title` omits the mnemonic's ampersand.
inline void selectTab(QTabBar &tabBar, const QString &title)
{
    for (int index = 0; index < tabBar.count(); ++index) {
        if (tabBar.tabText(index).remove('&') == title)
            return tabBar.setCurrentIndex(index);
    }
    qFatal("No tab has the title %s", qUtf8Printable(title));
}

// Sends the events to the QWindow, so that shortcuts and keyboard focus apply.
inline void typeInWindow(QWindow *window, const QString &text)
{
    for (const QChar character : text)
        QTest::keyClick(window, character.toLatin1());
}

// Selects the text of `field`, whose window must be active, and types over it.
inline void replaceText(QWidget *field, const QString &text)
{
    QWindow *window = field->window()->windowHandle();
    field->setFocus();
    QTest::keyClick(window, Qt::Key_A, Qt::ControlModifier);
    if (text.isEmpty())
        QTest::keyClick(window, Qt::Key_Backspace);
    typeInWindow(window, text);
}

inline QImage grabImage(QWidget *widget)
{
    return widget->grab().toImage();
}

inline void acceptFileDialog(QDialog &dialog, const QString &path)
{
    dialog.findChild<QLineEdit *>("fileNameEdit")->setText(path);
    dialog.accept();
}

// Returns false if `target` rejects the drag.
inline bool dropFile(QWidget &target, const QString &path)
{
    QMimeData mimeData;
    mimeData.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    QApplication::sendEvent(&target, &enter);
    return enter.isAccepted() && QApplication::sendEvent(&target, &drop);
}

// Like QSignalSpy, for events of one type.
struct EventCounter : QObject
{
    EventCounter(QObject &target, QEvent::Type eventType) : type(eventType)
    {
        target.installEventFilter(this);
    }

    bool eventFilter(QObject *, QEvent *event) override
    {
        count += event->type() == type;
        return false;
    }

    QEvent::Type type;
    int count = 0;
};

} // namespace downhill
