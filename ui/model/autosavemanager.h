// Autosaves a modified document for crash recovery.
//
// Each window holds a lock file beside its autosave file. An autosave file whose lock is not held was left by
// a crash.
#pragma once

#include "core/serialization/scenefile.h"
#include "ui/jobs/job.h"

#include <QDateTime>
#include <QTimer>

class QLockFile;

namespace downhill {

class Document;
class DocumentFile;

class AutosaveManager : public QObject
{
    Q_OBJECT

public:
    struct RecoveryFile
    {
        SceneFile content;
        QString originalPath; // empty if that file has been saved since the autosave
        QDateTime time;
    };

    AutosaveManager(Document &document, DocumentFile &file, QString directory = defaultDirectory());
    ~AutosaveManager() override; // removes the autosave file on a normal exit

    static QString defaultDirectory();

    // Locks and returns the newest unlocked autosave file. It stays on disk until discardRecoveryFile().
    std::optional<RecoveryFile> claimRecoveryFile();
    void discardRecoveryFile();

    Expected<> flush(); // autosaves synchronously

signals:
    void failed(const QString &message); // not repeated until an autosave has succeeded

private:
    void startAutosave();
    void startRemoval();

    DocumentFile &m_file;
    QString m_directory;
    QString m_basePath; // of this window's files, without the extension
    std::unique_ptr<QLockFile> m_lock;
    QString m_recoveryBasePath;
    std::unique_ptr<QLockFile> m_recoveryLock;
    Expected<> m_lastWriteResult;
    QTimer m_delayTimer;
    JobManager m_jobManager; // not the session's, so that autosaves show no progress and cannot be canceled
    Job m_writeJob{m_jobManager};
};

} // namespace downhill
