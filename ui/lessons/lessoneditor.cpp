#include "ui/lessons/lessoneditor.h"

#include "ui/lessons/lessoncommands.h"
#include "ui/lessons/lessonplayer.h"
#include "ui/lessons/pagefieldbinder.h"
#include "ui/lessons/pageforms.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/iconbutton.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QListWidget>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>

namespace downhill {

LessonEditor::LessonEditor(LessonPlayer &player)
    : m_player(player), m_pageList(new QListWidget), m_formTabs(new QTabWidget)
{
    setAccessibleName(tr("Lesson editor"));
    m_pageList->setAccessibleName(tr("Pages"));
    m_pageList->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_pageList->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_pageList->setMinimumHeight(48);
    connect(m_pageList, &QListWidget::currentRowChanged, &m_player, &LessonPlayer::setPageIndex);

    auto *binder = new PageFieldBinder(player.session(), this);
    m_formTabs->setDocumentMode(true);
    m_formTabs->tabBar()->setAccessibleName(tr("Part of the page"));
    m_formTabs->tabBar()->setFont(Theme().font(13));
    m_formTabs->setUsesScrollButtons(false);
    m_formTabs->addTab(createTextForm(*binder), tr("&Text"));
    m_formTabs->addTab(createQuestionForm(*binder), tr("&Question"));
    m_formTabs->addTab(createChallengeForm(*binder), tr("&Challenge"));
    m_formTabs->addTab(createLessonForm(*binder), tr("Less&on"));
    m_formTabs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    binder->refresh();

    auto *saveButton = withClickHandler(new QPushButton(tr("&Save")), this, &LessonEditor::saveRequested);
    auto *doneButton = withClickHandler(new QPushButton(tr("&Done")), this, &LessonEditor::editingFinished);
    doneButton->setProperty("primary", true);
    doneButton->setToolTip(tr("Closes the editor, and shows the page as students will see it"));
    auto *header = createRow({{createHeadingLabel(tr("Pages")), 1}, saveButton, doneButton}, {4, 0, 10, 0});
    auto *listRow = createRow({m_pageList}, {0, 0, 10, 0});
    setLayout(createColumn({header, {listRow, 1}, createPageButtons(), {m_formTabs, 3}}, {12, 8, 2, 12}, 6));
    bindToSession(player.session(), *this, Change::Lesson, [this] { updatePageList(); });
}

void LessonEditor::focusTitle()
{
    m_formTabs->setCurrentIndex(0);
    m_formTabs->currentWidget()->setFocus();
}

QLayout *LessonEditor::createPageButtons()
{
    using IconKind = IconButton::IconKind;
    Session &session = m_player.session();
    auto *addButton = new QPushButton(tr("&Add page"));
    auto *upButton = new IconButton(IconKind::Up, tr("Move the page up"));
    auto *downButton = new IconButton(IconKind::Down, tr("Move the page down"));
    auto *removeButton = new IconButton(IconKind::Close, tr("Delete the page"));
    addButton->setToolTip(tr("Adds this scene as a new page, after this one"));
    connect(addButton, &QPushButton::clicked, this, [this, &session] {
        session.reportError(addPage(session.document()));
        focusTitle();
    });
    withClickHandler(upButton, this, [&session] { session.reportError(movePage(session.document(), -1)); });
    withClickHandler(downButton, this, [&session] { session.reportError(movePage(session.document(), 1)); });
    withClickHandler(removeButton, this, [&session] { session.reportError(deletePage(session.document())); });
    bindToSession(session, *this, Change::Lesson, [this, removeButton, upButton, downButton] {
        if (const Lesson *lesson = m_player.lesson()) {
            removeButton->setEnabled(lesson->pages.size() > 1);
            upButton->setEnabled(m_player.pageIndex() > 0);
            downButton->setEnabled(!m_player.isLastPage());
        }
    });
    return createRow({addButton, Stretch(), upButton, downButton, removeButton}, {0, 0, 10, 0});
}

void LessonEditor::updatePageList()
{
    const Lesson *lesson = m_player.lesson();
    if (!lesson)
        return;
    const QSignalBlocker blocker(m_pageList);
    while (m_pageList->count() > std::ssize(lesson->pages))
        delete m_pageList->takeItem(m_pageList->count() - 1);
    for (int i = 0; i < std::ssize(lesson->pages); ++i) {
        const LessonPage &page = lesson->pages[i];
        const QString name = (page.title.isEmpty() ? page.scene.formula : page.title).simplified();
        (i < m_pageList->count() ? m_pageList->item(i) : new QListWidgetItem(m_pageList))
            ->setText(tr("%1. %2").arg(QString::number(i + 1), name));
    }
    m_pageList->setCurrentRow(m_player.pageIndex());
}

} // namespace downhill
