#include "ui/export/exportactions.h"

#include "ui/export/export.h"
#include "ui/export/exportdialog.h"
#include "ui/model/session.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/messageboxes.h"
#include "ui/widgets/savepath.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QProgressDialog>
#include <QTimer>

namespace downhill {

ExportRequest makeExportRequest(const Session &session)
{
    ExportRequest request{.content = SceneDocument{.scene = session.document().compiledScene().scene},
                          .results = *session.snapshot()};
    request.figure.theme = session.theme().kind;
    request.figure.selectedRunIndex = session.selectedRunIndex();
    if (!session.playback().isAtEnd())
        request.figure.step = session.playback().step();
    request.figure.isQuizActive = session.isQuizActive();
    if (session.isQuizActive()) // the masked results contain only the starts
        request.results = {session.document().compiledScene()};
    request.results.compiledScene.scene.view.hideOutcomes = session.hidesOutcomes();
    return request;
}

ExportActions::ExportActions(Session &session, QWidget &window)
    : QObject(&window), m_session(session), m_window(window),
      m_exportAction(new QAction(tr("&Export…"), this)), m_copyAction(new QAction(tr("Copy &picture"), this)),
      m_job(session.jobManager())
{
    m_exportAction->setShortcut(QKeySequence("Ctrl+Shift+E"));
    m_copyAction->setShortcut(QKeySequence("Ctrl+Shift+C"));
    window.addActions({m_exportAction, m_copyAction});
    connect(m_exportAction, &QAction::triggered, this, &ExportActions::showDialog);
    connect(m_copyAction, &QAction::triggered, this,
            [this] { copyToClipboard(makeExportRequest(m_session)); });
    connect(&m_job, &Job::canceledByUser, this, &ExportActions::closeProgressDialog);
}

// Only one export runs at a time. If one is running, shows a status message and returns true.
bool ExportActions::rejectIfBusy()
{
    if (m_job.isBusy())
        emit m_session.statusMessageRequested(tr("Another export is in progress."));
    return m_job.isBusy();
}

void ExportActions::showDialog()
{
    if (rejectIfBusy())
        return;
    if (!m_dialog) {
        m_dialog = new ExportDialog(m_session, &m_window);
        connect(m_dialog, &ExportDialog::saveRequested, this, &ExportActions::chooseFile);
        connect(m_dialog, &ExportDialog::copyRequested, this, &ExportActions::copyToClipboard);
    }
    m_session.playback().pause();
    m_dialog->openWithRequest(makeExportRequest(m_session));
}

void ExportActions::chooseFile(const ExportRequest &request)
{
    const QString &suffix = exportSuffixes()[int(request.format)];
    auto *fileDialog = new QFileDialog(m_dialog, tr("Export"), {}, "*." + suffix);
    fileDialog->setAttribute(Qt::WA_DeleteOnClose);
    fileDialog->setAcceptMode(QFileDialog::AcceptSave);

    const QFileInfo lastFile(m_lastPath.isEmpty() ? QDir::current().filePath(tr("descent")) : m_lastPath);
    fileDialog->selectFile(lastFile.dir().filePath(lastFile.completeBaseName() + '.' + suffix));
    auto onFileSelected = [this, resolvedRequest = request, suffix](const QString &selectedPath) mutable {
        const auto path = confirmSavePath(*m_dialog, selectedPath, suffix, exportSuffixes());
        if (!path)
            return;
        // As on the command line, the suffix determines the format.
        resolvedRequest.format = detectExportFormat(*path).value();
        m_dialog->accept();
        saveToFile(*path, resolvedRequest);
    };
    // Queued, so that the file dialog closes before any confirmation prompt opens.
    connect(fileDialog, &QFileDialog::fileSelected, this, onFileSelected, Qt::QueuedConnection);
    fileDialog->open();
}

void ExportActions::saveToFile(const QString &path, const ExportRequest &request)
{
    m_lastPath = path;
    const QString name = QFileInfo(path).fileName();
    startJob(tr("Exporting %1…").arg(name),
             [this, path, name, request](const TaskContext &task, const Job::PostResult &postResult) {
                 postResult([this, name, result = exportToFile(path, request, task)] {
                     closeProgressDialog();
                     if (result)
                         emit m_session.statusMessageRequested(tr("Exported %1.").arg(name));
                     else
                         showMessage(m_window, tr("Nothing was exported."), result.error().message);
                 });
             });
}

void ExportActions::copyToClipboard(const ExportRequest &request)
{
    if (rejectIfBusy())
        return;
    startJob(tr("Copying the picture…"),
             [this, request](const TaskContext &task, const Job::PostResult &postResult) {
                 postResult([this, image = renderExportImage(request, task)] {
                     closeProgressDialog();
                     QGuiApplication::clipboard()->setImage(image);
                     emit m_session.statusMessageRequested(tr("The picture is on the clipboard."));
                 });
             });
}

// The progress dialog is modeless, and appears only for a long export.
void ExportActions::startJob(const QString &label, Job::Task task)
{
    closeProgressDialog();
    m_progressDialog = new QProgressDialog({}, tr("Cancel"), 0, 100, &m_window);
    m_progressDialog->setWindowTitle(tr("Export"));
    m_progressDialog->setLabel(createPlainLabel(label));
    m_progressDialog->setMinimumDuration(500);
    m_progressDialog->setAutoReset(false);
    m_progressDialog->setValue(0);
    connect(m_progressDialog, &QProgressDialog::canceled, this, [this] {
        m_job.cancel();
        closeProgressDialog();
    });
    auto *timer = new QTimer(m_progressDialog);
    connect(timer, &QTimer::timeout, m_progressDialog,
            [this, dialog = m_progressDialog] { dialog->setValue(int(100 * m_job.progress())); });
    timer->start(100);
    m_job.start(std::move(task));
}

void ExportActions::closeProgressDialog()
{
    if (QProgressDialog *dialog = std::exchange(m_progressDialog, nullptr)) {
        dialog->disconnect(this);
        dialog->hide();
        dialog->deleteLater();
    }
}

} // namespace downhill
