// Builds the menu bar, which defines the window's keyboard shortcuts.
#pragma once

#include <functional>

class QMainWindow;

namespace downhill {

class Appearance;
class DataImporter;
class FileActions;
class LessonActions;
class Session;
class Workspace;

// The menus keep references to the objects that their commands act on.
void addMenus(QMainWindow &window, Session &session, FileActions &fileActions, const DataImporter &importer,
              LessonActions &lessonActions, Appearance &appearance, Workspace &workspace,
              const std::function<void()> &focusFormula);

} // namespace downhill
