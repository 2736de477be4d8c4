#include "ui/shell/fileactions.h"

#include "ui/lessons/lessoncommands.h"
#include "ui/model/session.h"
#include "ui/panels/gallery.h"
#include "ui/shell/preferences.h"
#include "ui/widgets/messageboxes.h"
#include "ui/widgets/savepath.h"
#include "ui/widgets/toast.h"

#include <QFileDialog>
#include <QMenu>
#include <QRegularExpression>

namespace downhill {
namespace {

QString fileFilter()
{
    return FileActions::tr("Downhill scenes and lessons (*.downhill)");
}

} // namespace

FileActions::FileActions(Session &session, QWidget &window)
    : m_session(session), m_window(window), m_file(session.document()), m_autosave(session.document(), m_file)
{
    connect(&m_file, &DocumentFile::changed, this, &FileActions::updateWindowTitle);
    connect(&m_autosave, &AutosaveManager::failed, &session, &Session::statusMessageRequested);
    updateWindowTitle();
}

Expected<> FileActions::loadContent(const SceneFile &content, const QString &path, bool isUnsaved)
{
    emit aboutToOpen();
    return m_file.loadContent(content, path, isUnsaved).transform([this] { onDocumentOpened(); });
}

void FileActions::maybeLoadContent(const SceneFile &content)
{
    if (maybeSave())
        m_session.reportError(loadContent(content));
}

void FileActions::showGallery()
{
    auto *gallery = new Gallery(m_session, &m_window);
    connect(gallery, &Gallery::exampleSelected, this, &FileActions::openExample);
    gallery->open();
}

void FileActions::showOpenDialog()
{
    const QString path = QFileDialog::getOpenFileName(&m_window, tr("Open"), defaultDirectory(),
                                                      fileFilter() + ";;" + tr("All files (*)"));
    if (!path.isEmpty())
        open(path);
}

void FileActions::open(const QString &path)
{
    if (!maybeSave())
        return;
    emit aboutToOpen();
    if (auto result = m_file.open(path); !result)
        showQuestion(m_window, tr("The file could not be opened."), result.error().message, QMessageBox::Ok);
    else
        onDocumentOpened();
}

void FileActions::openExample(const SceneDocument &example)
{
    Document &document = m_session.document();
    // Clear the path, or the next Save would overwrite the user's file with the example.
    if (!document.lesson() && !m_file.path().isEmpty())
        return maybeLoadContent(SceneDocument{.scene = example.scene});
    const bool wasClean = !m_file.isModified() && !document.lesson();
    if (const Expected<> result = document.replaceScene(tr("open example"), example.scene); !result)
        return m_session.reportError(result);
    if (wasClean)
        m_file.markSaved();
    else if (!document.lesson())
        emit m_session.statusMessageRequested(tr("Undo restores the previous scene."));
    onDocumentOpened();
}

bool FileActions::save()
{
    if (!confirmSaveContent())
        return false;
    if (m_file.path().isEmpty())
        return showSaveDialog();
    if (!m_file.hasChangedOnDisk())
        return saveTo(m_file.path());
    const std::optional<int> choice = showChoiceDialog(
        m_window, tr("%1 has changed since you opened it.").arg(QFileInfo(m_file.path()).fileName()),
        tr("It may have been saved from another window. Replacing it loses those changes."),
        {tr("&Save under another name…"), tr("&Replace it")});
    return choice && (*choice == 0 ? showSaveDialog() : saveTo(m_file.path()));
}

bool FileActions::saveAs()
{
    return confirmSaveContent() && showSaveDialog();
}

void FileActions::populateRecentFilesMenu(QMenu &menu)
{
    menu.clear();
    const QStringList paths = preferences::loadRecentFiles();
    for (const QString &path : paths)
        menu.addAction(QDir::toNativeSeparators(path).replace("&", "&&"), this, [this, path] { open(path); });
    menu.addSeparator();
    menu.addAction(tr("&Clear this list"), &preferences::clearRecentFiles)->setEnabled(!paths.isEmpty());
}

void FileActions::offerRecovery(Toast &toast)
{
    const std::optional<AutosaveManager::RecoveryFile> recoveryFile = m_autosave.claimRecoveryFile();
    if (!recoveryFile)
        return;
    const auto restore = [this, recoveryFile, &toast] {
        if (!maybeSave())
            offerRecovery(toast);
        else if (auto result = loadContent(recoveryFile->content, recoveryFile->originalPath, true); !result)
            showQuestion(m_window, tr("The autosaved file could not be restored."), result.error().message,
                         QMessageBox::Ok);
        else if (m_autosave.flush())
            m_autosave.discardRecoveryFile();
    };
    const auto discard = [this, &toast] {
        m_autosave.discardRecoveryFile();
        offerRecovery(toast);
    };
    const auto *lesson = std::get_if<Lesson>(&recoveryFile->content);
    QString name = QFileInfo(recoveryFile->originalPath).fileName();
    if (name.isEmpty())
        name = lesson ? lesson->title : firstScene(recoveryFile->content).formula;
    toast.showMessage(tr("Downhill stopped before your work on “%1” was saved (%2).")
                          .arg(m_window.fontMetrics().elidedText(name, Qt::ElideRight, 260),
                               QLocale().toString(recoveryFile->time, QLocale::ShortFormat)),
                      {{tr("Restore"), restore}, {tr("Discard"), discard}});
}

bool FileActions::maybeSave()
{
    m_session.fitReducer().waitForEdits();
    if (!m_file.isModified())
        return true;
    const int answer =
        showQuestion(m_window, tr("Save your changes first?"), tr("They will be lost if you do not."),
                     QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

// Prompts about the two kinds of edit that the file would omit: invalid input, and scene edits that are not
// stored in the lesson.
bool FileActions::confirmSaveContent()
{
    m_session.fitReducer().waitForEdits();
    const std::optional<Error> &error = m_session.document().error();
    if (error && showQuestion(m_window, tr("An input is invalid. Save its last valid version?"),
                              error->message, QMessageBox::Save | QMessageBox::Cancel) != QMessageBox::Save)
        return false;
    return maybeStoreScene(m_session, m_window);
}

bool FileActions::showSaveDialog()
{
    static const QRegularExpression invalidCharacters(R"([^\p{L}\p{N}-]+)");
    const std::shared_ptr<const Lesson> &lesson = m_session.document().lesson();
    const QString title =
        lesson ? lesson->title.left(60).replace(invalidCharacters, " ").trimmed() : QString();

    QFileDialog dialog(&m_window, tr("Save as"), defaultDirectory(), fileFilter());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectFile(m_file.path().isEmpty() && !title.isEmpty() ? title + ".downhill" : m_file.path());
    while (dialog.exec() == QDialog::Accepted) {
        if (const auto path =
                confirmSavePath(m_window, dialog.selectedFiles().constFirst(), "downhill", {"downhill"}))
            return saveTo(*path);
    }
    return false;
}

bool FileActions::saveTo(const QString &path)
{
    if (auto result = m_file.save(path); !result) {
        return showChoiceDialog(m_window, tr("The file could not be saved."), result.error().message,
                                {tr("&Save somewhere else…")}) &&
               showSaveDialog();
    }
    preferences::addRecentFile(m_file.path());
    return true;
}

// Records the file as recent, and starts playback unless outcomes are hidden.
void FileActions::onDocumentOpened()
{
    if (!m_file.path().isEmpty())
        preferences::addRecentFile(m_file.path());
    if (m_session.document().lesson())
        return; // LessonPlayer controls playback
    m_session.playback().restart();
    if (m_session.hidesOutcomes())
        m_session.playback().pause();
}

void FileActions::updateWindowTitle()
{
    QString name = QFileInfo(m_file.path()).fileName();
    name.replace("[*]", "[*][*]"); // escapes Qt's modification placeholder
    m_window.setWindowTitle(name.isEmpty() ? "Downhill[*]" : name + "[*] – Downhill");
    m_window.setWindowModified(m_file.isModified());
}

QString FileActions::defaultDirectory() const
{
    const QString lastPath =
        m_file.path().isEmpty() ? preferences::loadRecentFiles().value(0) : m_file.path();
    return lastPath.isEmpty() ? QString() : QFileInfo(lastPath).path();
}

} // namespace downhill
