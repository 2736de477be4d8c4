// Undoable edits of the open lesson. A rejected edit changes nothing.
#pragma once

#include "core/base/error.h"
#include "core/lessons/lesson.h"

#include <functional>

class QWidget;

namespace downhill {

class Document;
class Session;

Lesson createLessonFromScene(const Document &document);

// Calls `modify` with the lesson and its current page. `undoText` and `mergeKey` are as in Document.
using PageVisitor = std::function<void(Lesson &, LessonPage &)>;
Expected<> editPage(Document &document, const QString &undoText, const PageVisitor &modify,
                    const QString &mergeKey = {});

// Inserts the current scene after the current page, or creates a lesson if none is open.
Expected<> addPage(Document &document);
Expected<> updatePage(Document &document); // stores the current scene in the current page
Expected<> movePage(Document &document, int offset);
Expected<> deletePage(Document &document);

// If the scene differs from the current page's, asks whether to store it in the lesson. Returns false if the
// user cancels, or after reporting that the edit was rejected.
bool maybeStoreScene(Session &session, QWidget &window);

} // namespace downhill
