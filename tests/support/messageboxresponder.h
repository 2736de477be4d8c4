// Clicks a button of the next modal message box, and records the box's text.
#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QMessageBox>
#include <QTimer>

namespace downhill {

class MessageBoxResponder : public QTimer
{
public:
    explicit MessageBoxResponder(QMessageBox::StandardButton button)
    {
        startPolling([button](const QMessageBox &box) { return box.button(button); });
    }

    explicit MessageBoxResponder(const QString &text)
    {
        startPolling([text](const QMessageBox &box) {
            for (QAbstractButton *button : box.buttons()) {
                if (button->text().remove('&') == text)
                    return button;
            }
            qFatal("No button has the text %s", qUtf8Printable(text));
        });
    }

    QString messageText;

private:
    void startPolling(const std::function<QAbstractButton *(const QMessageBox &)> &selectButton)
    {
        callOnTimeout([this, selectButton] {
            if (const auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget())) {
                stop();
                messageText = box->text();
                selectButton(*box)->click();
            }
        });
        start(std::chrono::milliseconds(5));
    }
};

} // namespace downhill
