#include "ui/widgets/messageboxes.h"

#include <QPushButton>

namespace downhill {
namespace {

class PlainTextMessageBox : public QMessageBox
{
public:
    PlainTextMessageBox(QWidget &window, const QString &text, const QString &detail, StandardButtons buttons)
        : QMessageBox(NoIcon, "Downhill", {}, buttons, &window)
    {
        // Avoids setInformativeText(), which ignores the text format and interprets markup.
        setTextFormat(Qt::PlainText);
        setText(text + "\n\n" + detail);
    }
};

} // namespace

QMessageBox::StandardButton showQuestion(QWidget &window, const QString &text, const QString &detail,
                                         QMessageBox::StandardButtons buttons,
                                         QMessageBox::StandardButton defaultButton)
{
    PlainTextMessageBox box(window, text, detail, buttons);
    box.setDefaultButton(defaultButton);
    return QMessageBox::StandardButton(box.exec());
}

void showMessage(QWidget &window, const QString &text, const QString &detail)
{
    auto *box = new PlainTextMessageBox(window, text, detail, QMessageBox::Ok);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

std::optional<int> showChoiceDialog(QWidget &window, const QString &text, const QString &detail,
                                    const QStringList &choices)
{
    PlainTextMessageBox box(window, text, detail, QMessageBox::Cancel);
    QList<QPushButton *> buttons;
    for (const QString &choice : choices)
        buttons << box.addButton(choice, QMessageBox::AcceptRole);
    box.setDefaultButton(buttons.constFirst());
    box.exec();
    const int choiceIndex = int(buttons.indexOf(box.clickedButton()));
    return choiceIndex < 0 ? std::nullopt : std::optional(choiceIndex);
}

} // namespace downhill
