// Message boxes that never interpret their text as markup.
#pragma once

#include <QMessageBox>

#include <optional>

namespace downhill {

QMessageBox::StandardButton showQuestion(QWidget &window, const QString &text, const QString &detail,
                                         QMessageBox::StandardButtons buttons,
                                         QMessageBox::StandardButton defaultButton = QMessageBox::NoButton);

// Does not block.
void showMessage(QWidget &window, const QString &text, const QString &detail);

// Returns the index of the clicked choice, or nullopt for Cancel. The first choice is the default button, so
// it must not be destructive.
std::optional<int> showChoiceDialog(QWidget &window, const QString &text, const QString &detail,
                                    const QStringList &choices);

} // namespace downhill
