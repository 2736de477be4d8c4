// The file commands: open, save, examples, recent files, crash recovery and the prompt for unsaved changes.
#pragma once

#include "ui/model/autosavemanager.h"
#include "ui/model/documentfile.h"

class QMenu;

namespace downhill {

class Session;
class Toast;

class FileActions : public QObject
{
    Q_OBJECT

public:
    FileActions(Session &session, QWidget &window);

    DocumentFile &file() { return m_file; }

    // Forwards to DocumentFile::loadContent(). Does not prompt, so call maybeSave() first.
    Expected<> loadContent(const SceneFile &content, const QString &path = {}, bool isUnsaved = false);

    void maybeLoadContent(const SceneFile &content); // prompts first, and reports an error
    void showGallery();
    void showOpenDialog();
    void open(const QString &path);
    void openExample(const SceneDocument &example);
    bool save();
    bool saveAs();
    void populateRecentFilesMenu(QMenu &menu);
    void offerRecovery(Toast &toast);

    // Prompts to save if the document is modified. Returns true if it is unmodified, saved or discarded.
    bool maybeSave();

signals:
    void aboutToOpen(); // emitted before the document is replaced

private:
    bool confirmSaveContent();
    bool showSaveDialog();
    bool saveTo(const QString &path);
    void onDocumentOpened();
    void updateWindowTitle();
    QString defaultDirectory() const;

    Session &m_session;
    QWidget &m_window;
    DocumentFile m_file;
    AutosaveManager m_autosave;
};

} // namespace downhill
