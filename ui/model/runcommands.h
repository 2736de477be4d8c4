// Undoable run commands shared by buttons and menus.
#pragma once

namespace downhill {

class Session;

void addRun(Session &session); // copies the selected run with an unused rate, and selects the copy
void removeRun(Session &session, int runIndex);
void stepLearningRate(Session &session, int direction); // of the selected run, to the adjacent round value
void randomizeStart(Session &session);                  // within the viewport

} // namespace downhill
