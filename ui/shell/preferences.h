// Persistent user settings that are not part of a scene. Writes are asynchronous; reads wait for pending
// writes.
#pragma once

#include "ui/theme/theme.h"

#include <QStringList>

namespace downhill::preferences {

Theme::Kind loadTheme();
void saveTheme(Theme::Kind kind);

QStringList loadRecentFiles(); // most recent first
void addRecentFile(const QString &path);
void clearRecentFiles();

} // namespace downhill::preferences
