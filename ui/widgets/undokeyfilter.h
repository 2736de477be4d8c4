// Makes a text field pass undo, redo and drops to the window: the document's undo stack records the field's
// edits, and a dropped file must be opened, not inserted as text.
#pragma once

class QWidget;

namespace downhill {

void installUndoKeyFilter(QWidget &field);

} // namespace downhill
