// The main window's Export and Copy actions, and the background job that runs them.
#pragma once

#include "ui/export/exportrequest.h"
#include "ui/jobs/job.h"

#include <QPointer>

class QAction;
class QProgressDialog;

namespace downhill {

class ExportDialog;
class Session;

class ExportActions : public QObject
{
    Q_OBJECT

public:
    ExportActions(Session &session, QWidget &window);

    QAction *exportAction() const { return m_exportAction; }
    QAction *copyAction() const { return m_copyAction; }

    // Runs in the background with a cancelable progress dialog, and reports the result in the window.
    void saveToFile(const QString &path, const ExportRequest &request);

private:
    bool rejectIfBusy();
    void showDialog();
    void chooseFile(const ExportRequest &request);
    void copyToClipboard(const ExportRequest &request);
    void startJob(const QString &label, Job::Task task);
    void closeProgressDialog();

    Session &m_session;
    QWidget &m_window;
    QAction *m_exportAction;
    QAction *m_copyAction;
    ExportDialog *m_dialog = nullptr; // created lazily; retains the user's settings
    QPointer<QProgressDialog> m_progressDialog;
    QString m_lastPath;
    Job m_job;
};

// Returns a PNG request for the session's current state.
ExportRequest makeExportRequest(const Session &session);

} // namespace downhill
