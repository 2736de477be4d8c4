#include "ui/shell/preferences.h"

#include "core/base/threadpool.h"

#include <QSettings>
#include <QStandardPaths>

#include <algorithm>

namespace downhill::preferences {
namespace {

constexpr int maxRecentFileCount = 8;

QString settingsPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation) + "/preferences.ini";
}

// QSettings blocks on disk writes, so they run off the GUI thread, each after the one before.
std::shared_future<void> lastWrite;

void editSettings(std::function<void(QSettings &)> edit)
{
    lastWrite =
        runAsync([previousWrite = lastWrite, path = settingsPath(), edit = std::move(edit)]() mutable {
            if (previousWrite.valid())
                std::exchange(previousWrite, {}).wait();
            QSettings settings(path, QSettings::IniFormat);
            edit(settings);
        });
}

QVariant readSetting(const char *key)
{
    if (lastWrite.valid())
        lastWrite.wait();
    return QSettings(settingsPath(), QSettings::IniFormat).value(key);
}

} // namespace

Theme::Kind loadTheme()
{
    return Theme::Kind(std::clamp(readSetting("theme").toInt(), 0, int(Theme::Kind::HighContrast)));
}

void saveTheme(Theme::Kind kind)
{
    editSettings([kind](QSettings &settings) { settings.setValue("theme", int(kind)); });
}

QStringList loadRecentFiles()
{
    return readSetting("recent").toStringList();
}

void addRecentFile(const QString &path)
{
    editSettings([path](QSettings &settings) {
        QStringList paths = settings.value("recent").toStringList();
        paths.removeAll(path);
        paths.prepend(path);
        settings.setValue("recent", paths.mid(0, maxRecentFileCount));
    });
}

void clearRecentFiles()
{
    editSettings([](QSettings &settings) { settings.remove("recent"); });
}

} // namespace downhill::preferences
