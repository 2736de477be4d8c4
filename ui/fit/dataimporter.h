// Imports data from a file, the clipboard or a drop. It parses in the background and then shows a preview;
// the scene changes only when the preview is accepted.
#pragma once

#include "core/base/error.h"
#include "ui/jobs/job.h"

class QAction;
class QMimeData;
class QWidget;

namespace downhill {

class Session;

class DataImporter : public QObject
{
    Q_OBJECT

public:
    // Handles all drops on `window` except .downhill files.
    DataImporter(Session &session, QWidget &window);

    QAction *openAction() const { return m_openAction; }
    QAction *pasteAction() const { return m_pasteAction; }
    void openFile(const QString &path);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    // The texts that name the source of the data.
    struct SourceTexts
    {
        QString dialogTitle;
        QString errorHeading;
    };
    using ReadFunction = std::function<Expected<QByteArray>()>; // called on a worker thread

    void chooseFile();
    void importMimeData(const QMimeData *mimeData, const SourceTexts &texts);
    void loadAndPreview(const SourceTexts &texts, const ReadFunction &readBytes);

    Session &m_session;
    QWidget &m_window;
    QAction *m_openAction;
    QAction *m_pasteAction;
    Job m_job;
};

} // namespace downhill
