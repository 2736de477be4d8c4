// Adds a default suffix to a path from a file dialog. QFileDialog::setDefaultSuffix() treats any dot as a
// suffix, and the GTK dialog confirms overwriting before the suffix is added.
#pragma once

#include <QStringList>

#include <optional>

class QWidget;

namespace downhill {

// Appends `suffix` unless `selectedPath` has one of `knownSuffixes`. Returns nullopt if the extended path
// exists and the user declines to overwrite it.
std::optional<QString> confirmSavePath(QWidget &window, const QString &selectedPath, const QString &suffix,
                                       const QStringList &knownSuffixes);

} // namespace downhill
