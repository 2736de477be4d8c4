#include "ui/fit/dataimporter.h"

#include "core/base/limits.h"
#include "core/serialization/fileio.h"
#include "ui/fit/importdialog.h"
#include "ui/model/fitcommands.h"
#include "ui/model/session.h"
#include "ui/widgets/messageboxes.h"

#include <QAction>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMimeData>

namespace downhill {
namespace {

QString getFirstLocalFile(const QMimeData &mimeData)
{
    return mimeData.urls().value(0).toLocalFile();
}

bool canImport(const QMimeData *mimeData)
{
    if (!mimeData || !mimeData->hasUrls())
        return mimeData && mimeData->hasText();
    const QString path = getFirstLocalFile(*mimeData);
    return !path.isEmpty() && !path.endsWith(".downhill", Qt::CaseInsensitive);
}

} // namespace

DataImporter::DataImporter(Session &session, QWidget &window)
    : QObject(&window), m_session(session), m_window(window),
      m_openAction(new QAction(tr("Open &data…"), this)), m_pasteAction(new QAction(tr("&Paste data"), this)),
      m_job(session.jobManager())
{
    m_openAction->setShortcut(tr("Ctrl+I"));
    m_pasteAction->setShortcut(QKeySequence::Paste); // a focused text field overrides this shortcut
    connect(m_openAction, &QAction::triggered, this, &DataImporter::chooseFile);
    connect(m_pasteAction, &QAction::triggered, this, [this] {
        importMimeData(QGuiApplication::clipboard()->mimeData(),
                       {tr("Data from the clipboard"), tr("No data was read from the clipboard.")});
    });
    window.addActions({m_openAction, m_pasteAction});
    window.setAcceptDrops(true);
    window.installEventFilter(this);
}

bool DataImporter::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)
        return false;
    auto *dropEvent = static_cast<QDropEvent *>(event);
    if (!canImport(dropEvent->mimeData()))
        return false;
    // With Qt::MoveAction, a spreadsheet would clear the dragged cells.
    dropEvent->setDropAction(Qt::CopyAction);
    dropEvent->accept();
    if (event->type() == QEvent::Drop)
        importMimeData(dropEvent->mimeData(),
                       {tr("Data from the dropped text"), tr("No data was read from the dropped text.")});
    return true;
}

void DataImporter::chooseFile()
{
    auto *dialog = new QFileDialog(&m_window, tr("Open data"), {},
                                   tr("Tables (*.csv *.tsv *.txt *.dat);;All files (*)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &DataImporter::openFile);
    dialog->open();
}

void DataImporter::openFile(const QString &path)
{
    const QString name = QFileInfo(path).fileName();
    loadAndPreview({tr("Data from %1").arg(name), tr("No data was read from %1.").arg(name)},
                   [path] { return readFileContents(path); });
}

void DataImporter::importMimeData(const QMimeData *mimeData, const SourceTexts &texts)
{
    if (!canImport(mimeData))
        return showMessage(
            m_window, texts.errorHeading,
            tr("It contains no text or data file. Copy two columns of numbers from a spreadsheet."));
    if (mimeData->hasUrls())
        return openFile(getFirstLocalFile(*mimeData));
    const QString text = mimeData->text();
    if (text.size() > limit::maxFileBytes)
        return showMessage(
            m_window, texts.errorHeading,
            tr("The text is larger than the limit of %1 MB.").arg(limit::maxFileBytes / 1'000'000));
    loadAndPreview(texts, [text] { return text.toUtf8(); });
}

void DataImporter::loadAndPreview(const SourceTexts &texts, const ReadFunction &readBytes)
{
    m_job.start([=, this](const TaskContext &, const Job::PostResult &postResult) {
        auto table = readBytes().and_then([](const QByteArray &bytes) { return DataTable::parse(bytes); });
        if (!table)
            return postResult([this, texts, error = table.error()] {
                showMessage(m_window, texts.errorHeading, error.message);
            });
        postResult([this, texts, sharedTable = std::make_shared<const DataTable>(*std::move(table))] {
            auto *dialog = new ImportDialog(m_session, sharedTable, &m_window);
            dialog->setWindowTitle(texts.dialogTitle);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QDialog::accepted, this,
                    [this, dialog] { FitCommands(m_session).setData(dialog->points()); });
            dialog->open();
        });
    });
}

} // namespace downhill
