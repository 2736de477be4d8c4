#include "ui/model/autosavemanager.h"

#include "core/serialization/fileio.h"
#include "ui/model/document.h"
#include "ui/model/documentfile.h"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QUuid>

#include <exception>

namespace downhill {
namespace {

constexpr int autosaveDelayMs = 1000; // roughly the most editing time that a crash can lose

std::unique_ptr<QLockFile> tryAcquireLock(const QString &basePath)
{
    auto lock = std::make_unique<QLockFile>(basePath + ".lock");
    lock->setStaleLockTime(0); // stale only if its process has exited, regardless of age
    // tryLock() cannot tell whether an owner on another host has exited, so also try removeStaleLockFile(),
    // which fails while the owner holds its OS file lock. On a network share without OS locks it succeeds, so
    // an open window's autosave may be offered for recovery. That window rewrites it at its next edit.
    return lock->tryLock(0) || (lock->removeStaleLockFile() && lock->tryLock(0)) ? std::move(lock) : nullptr;
}

void removeAutosave(const QString &basePath)
{
    QFile::remove(basePath + ".downhill");
    QFile::remove(basePath + ".origin");
}

Expected<> writeAutosave(const QString &basePath, const SceneFile &content, const QString &originalPath)
{
    return writeFileAtomically(basePath + ".origin",
                               [&](QIODevice &out) { return writeBytes(out, originalPath.toUtf8()); })
        .and_then([&] { return saveSceneFile(basePath + ".downhill", content); });
}

// Empty if the original was modified after `autosaveTime`, so that recovery cannot overwrite newer content.
QString readOriginalPath(const QString &basePath, const QDateTime &autosaveTime)
{
    const QString path = QString::fromUtf8(readFileContents(basePath + ".origin").value_or(QByteArray()));
    return QFileInfo(path).lastModified() > autosaveTime ? QString() : path;
}

} // namespace

AutosaveManager::AutosaveManager(Document &document, DocumentFile &file, QString directory)
    : m_file(file), m_directory(std::move(directory)),
      m_basePath(m_directory + '/' + QUuid::createUuid().toString(QUuid::WithoutBraces))
{
    m_delayTimer.setSingleShot(true);
    connect(&m_delayTimer, &QTimer::timeout, this, &AutosaveManager::startAutosave);
    const auto scheduleAutosave = [this] {
        if (!m_delayTimer.isActive() && (m_file.isModified() || m_lock))
            m_delayTimer.start(autosaveDelayMs);
    };
    connect(&document, &Document::changed, this, scheduleAutosave);
    connect(&file, &DocumentFile::changed, this, scheduleAutosave);
}

AutosaveManager::~AutosaveManager()
{
    // Keep the file during stack unwinding, as after std::bad_alloc.
    if (std::uncaught_exceptions() == 0)
        startRemoval();
    m_jobManager.waitForWorkers();
}

QString AutosaveManager::defaultDirectory()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

std::optional<AutosaveManager::RecoveryFile> AutosaveManager::claimRecoveryFile()
{
    m_recoveryLock.reset();
    // A window killed with no unsaved changes leaves only a lock file. Acquiring and releasing it removes it.
    const QDir directory(m_directory);
    for (const QFileInfo &lock : directory.entryInfoList({"*.lock"}, QDir::Files)) {
        if (!directory.exists(lock.baseName() + ".downhill"))
            tryAcquireLock(directory.filePath(lock.baseName()));
    }
    for (const QFileInfo &autosave : directory.entryInfoList({"*.downhill"}, QDir::Files, QDir::Time)) {
        m_recoveryBasePath = m_directory + '/' + autosave.baseName();
        m_recoveryLock = tryAcquireLock(m_recoveryBasePath);
        if (!m_recoveryLock)
            continue;
        const QDateTime time = autosave.lastModified();
        if (Expected<SceneFile> content = loadSceneFile(autosave.filePath()))
            return RecoveryFile{*std::move(content), readOriginalPath(m_recoveryBasePath, time), time};
        m_recoveryLock.reset(); // a newer release may be able to read it
    }
    return {};
}

void AutosaveManager::discardRecoveryFile()
{
    if (m_recoveryLock)
        removeAutosave(m_recoveryBasePath);
    m_recoveryLock.reset();
}

Expected<> AutosaveManager::flush()
{
    m_delayTimer.stop();
    startAutosave();
    m_jobManager.waitUntilIdle();
    return m_lastWriteResult;
}

void AutosaveManager::startRemoval()
{
    m_writeJob.start([basePath = m_basePath](const auto &...) { removeAutosave(basePath); });
}

void AutosaveManager::startAutosave()
{
    if (!m_file.isModified())
        return startRemoval();
    if (!m_lock && QDir().mkpath(m_directory))
        m_lock = tryAcquireLock(m_basePath);
    m_writeJob.start([this, basePath = m_basePath, content = m_file.contentForAutosave(),
                      originalPath = m_file.path()](const TaskContext &, const Job::PostResult &postResult) {
        postResult([this, result = writeAutosave(basePath, content, originalPath)] {
            if (std::exchange(m_lastWriteResult, result).has_value() && !result)
                emit failed(tr("Autosave failed, so changes cannot be recovered after a crash. %1")
                                .arg(result.error().message));
        });
    });
}

} // namespace downhill
