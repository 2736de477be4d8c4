#include "ui/shell/mainwindow.h"

#include "ui/fit/dataimporter.h"
#include "ui/panels/formulabar.h"
#include "ui/panels/formulaedit.h"
#include "ui/shell/menus.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"
#include "ui/widgets/taborder.h"
#include "ui/widgets/toast.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>

namespace downhill {
namespace {

QString getDroppedFilePath(const QDropEvent &event)
{
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(Session &session)
    : m_session(session), m_appearance(session, *this), m_fileActions(session, *this),
      m_importer(new DataImporter(session, *this)), m_workspace(new Workspace(session, *m_importer)),
      m_lessonActions(new LessonActions(session, *this, m_fileActions, m_appearance, *m_workspace))
{
    setWindowIcon(QIcon(":/icons/downhill.svg"));
    setAcceptDrops(true);
    setCentralWidget(
        wrapLayout(createColumn({createTopBar(), createSeparator(), {m_workspace, 1}}, noMargins, 0)));
    addMenus(*this, session, m_fileActions, *m_importer, *m_lessonActions, m_appearance, *m_workspace,
             [this] { focusFormula(); });
    connect(&session, &Session::statusMessageRequested, this,
            [this](const QString &text) { Toast::findOrCreate(*this).showMessage(text); });
    session.subscribe(this, Change::Theme, [this] { syncPresentationMode(); });
    // Set explicitly, because the layouts' minimum size depends on the font size. That would resize the
    // window on entering presentation mode and prevent restoring its size on leaving.
    setMinimumSize(840, 480);
    resize(QSize(1440, 880).boundedTo(screen()->availableSize() - QSize(0, 40)));
    focusPlotGrid();
}

MainWindow::~MainWindow()
{
    // Destroy the views first: they access the members when they lose focus.
    delete takeCentralWidget();
}

QWidget *MainWindow::createTopBar()
{
    auto *examplesButton = new QPushButton(tr("Examples"));
    auto *lessonsButton = new QPushButton(tr("Lessons"));
    auto *presentButton = new QPushButton(tr("Present"));
    presentButton->setProperty("primary", true);
    connect(examplesButton, &QPushButton::clicked, &m_fileActions, &FileActions::showGallery);
    connect(lessonsButton, &QPushButton::clicked, m_lessonActions, &LessonActions::showChooser);
    connect(presentButton, &QPushButton::clicked, this,
            [this] { m_appearance.setPresenting(!m_session.isPresenting()); });
    m_session.subscribe(presentButton, Change::Theme, [this, presentButton] {
        presentButton->setText(m_session.isPresenting() ? tr("Leave") : tr("Present"));
    });

    for (QPushButton *button : {examplesButton, lessonsButton, presentButton}) {
        button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        button->setMinimumWidth(100);
    }
    QWidget *corner = wrapLayout(createRow({examplesButton, lessonsButton, presentButton}));
    scaleWithTheme(m_session, *corner->layout(), {6, 0, 0, 0}, 8);

    QWidget *bar = wrapLayout(createRow({m_formulaBar = new FormulaBar(m_session)}));
    bar->setBackgroundRole(QPalette::Base);
    bar->setAutoFillBackground(true);
    scaleWithTheme(m_session, *bar->layout(), {14, 6, 12, 0}, 0);
    m_formulaBar->setCornerWidget(corner);
    return bar;
}

void MainWindow::offerRecovery()
{
    m_fileActions.offerRecovery(*new Toast(centralWidget()));
}

void MainWindow::focusFormula()
{
    m_formulaBar->setFocus(Qt::ShortcutFocusReason);
    m_formulaBar->formulaEdit().selectAll();
}

void MainWindow::syncPresentationMode()
{
    if (std::exchange(m_isPresenting, m_session.isPresenting()) != m_session.isPresenting()) {
        menuBar()->setVisible(!m_isPresenting);
        focusPlotGrid();
    }
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    event->setAccepted(m_fileActions.maybeSave());
}

// Receives only the key presses that the focus widget ignored.
void MainWindow::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Space && !event->isAutoRepeat())
        m_session.playback().toggle();
    else if (event->key() == Qt::Key_Escape && m_session.isPresenting())
        m_appearance.setPresenting(false);
    else if (event->key() == Qt::Key_Escape)
        focusPlotGrid();
    else
        QMainWindow::keyPressEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (!getDroppedFilePath(*event).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // Qt::MoveAction would make the drag source delete the file
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Deferred, so that a modal dialog does not block the drag source.
    QTimer::singleShot(0, this, [this, path = getDroppedFilePath(*event)] { m_fileActions.open(path); });
}

bool MainWindow::focusNextPrevChild(bool next)
{
    setTabOrderFromLayout(*centralWidget());
    return QMainWindow::focusNextPrevChild(next);
}

} // namespace downhill
