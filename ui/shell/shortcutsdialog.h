// The keyboard shortcuts dialog. It is generated from the menu bar, so the two cannot disagree.
#pragma once

class QMenuBar;
class QWidget;

namespace downhill {

void showShortcutsDialog(const QMenuBar &menuBar, QWidget &window);

} // namespace downhill
