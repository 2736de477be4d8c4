// A document's file path and modified state.
//
// While a lesson is open, the lesson is what is saved, and scene edits count as modifications only if they
// introduce a formula, data or an update rule. The viewport is saved but never counts as a modification.
#pragma once

#include "core/serialization/scenefile.h"

#include <QDateTime>
#include <QObject>

namespace downhill {

class Document;

class DocumentFile : public QObject
{
    Q_OBJECT

public:
    explicit DocumentFile(Document &document);

    // Empty if there is none, or if the document has changed from a scene to a lesson or the reverse.
    QString path() const;
    bool isModified() const { return m_isModified; }
    SceneFile content() const;            // invalid text is replaced by the last valid text
    SceneFile contentForAutosave() const; // content(), with unsaved page edits as an extra page

    // Whether another writer has modified the file since open() or save().
    bool hasChangedOnDisk() const;

    // An error names the file and leaves the document unchanged. The window keeps painting during the I/O.
    Expected<> open(const QString &path);
    Expected<> save(const QString &path);

    // Replaces the document and clears its undo stack. Set `isUnsaved` if `content` is not stored at `path`.
    Expected<> loadContent(const SceneFile &content, const QString &path = {}, bool isUnsaved = false);

    void markSaved();

signals:
    void changed(); // of path() or isModified()

private:
    void resetDocument(const SceneFile &content, CompiledScene compiledScene, const QString &path);
    void setPath(const QString &path);
    void markSavedAs(const Scene &scene, std::shared_ptr<const Lesson> lesson);
    bool differsFromSaved() const;
    bool hasUnsavedPageEdits() const;

    Document &m_document;
    QString m_path;
    QDateTime m_lastModified;
    QString m_title;
    QString m_description;
    Scene m_savedScene;
    std::shared_ptr<const Lesson> m_savedLesson;
    bool m_isUnsaved = false;
    bool m_isModified = false;
};

} // namespace downhill
