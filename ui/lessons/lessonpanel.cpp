#include "ui/lessons/lessonpanel.h"

#include "core/base/elidetext.h"
#include "ui/lessons/lessonplayer.h"
#include "ui/lessons/pageview.h"
#include "ui/model/session.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/iconbutton.h"
#include "ui/widgets/layouts.h"

#include <QGridLayout>
#include <QPushButton>

namespace downhill {
namespace {

constexpr int maxTitleLength = 80; // so that a title cannot push the page out of the card

QToolButton *createFlatButton(const QString &text, const QString &accessibleName)
{
    auto *button = new QToolButton;
    button->setText(text);
    button->setToolTip(accessibleName);
    button->setAutoRaise(true);
    return withAccessibleName(button, accessibleName);
}

} // namespace

LessonPanel::LessonPanel(LessonPlayer &player)
    : m_player(player), m_grid(new QGridLayout(this)), m_pageView(new PageView(player)),
      m_captionLabel(createMutedLabel()), m_pageTitle(createPlainLabel()), m_pageCounter(createPlainLabel()),
      m_previousButton(createFlatButton("←", tr("Previous page"))),
      m_nextButton(createFlatButton("→", tr("Next page"))), m_advanceButton(new QPushButton),
      m_header(wrapLayout(createColumn({m_captionLabel, m_pageTitle}, noMargins, 0))),
      m_toolButtons(createToolButtons()), m_navigation(createNavigationButtons())
{
    setAccessibleName(tr("Lesson"));
    m_header->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(&player, &LessonPlayer::changed, this, &LessonPanel::refresh);
    player.session().subscribe(this, Change::Theme, [this] { updateStyle(); });
    setOrientation(Qt::Vertical);
    refresh();
}

QWidget *LessonPanel::createToolButtons()
{
    QToolButton *editButton = createFlatButton(tr("Edit"), tr("Edit the lesson"));
    auto *closeButton = new IconButton(IconButton::IconKind::Close, tr("Close the lesson"));
    return wrapLayout(createRow({withClickHandler(editButton, this, &LessonPanel::editRequested),
                                 withClickHandler(closeButton, this, &LessonPanel::closeRequested)},
                                noMargins, 2));
}

QWidget *LessonPanel::createNavigationButtons()
{
    QToolButton *resetButton = createFlatButton(tr("Reset"), tr("Reset the page"));
    m_advanceButton->setProperty("primary", true);
    m_advanceButton->setToolTip(tr("Page Down does the same"));
    connect(m_previousButton, &QToolButton::clicked, this, [this] { m_player.turnPage(-1); });
    connect(m_nextButton, &QToolButton::clicked, this, [this] { m_player.turnPage(1); });
    connect(resetButton, &QToolButton::clicked, &m_player, &LessonPlayer::resetPage);
    connect(m_advanceButton, &QPushButton::clicked, &m_player, &LessonPlayer::advance);
    return wrapLayout(
        createRow({m_previousButton, m_pageCounter, m_nextButton, Stretch(), resetButton, m_advanceButton},
                  noMargins, 2));
}

void LessonPanel::setOrientation(Qt::Orientation orientation)
{
    m_isHorizontal = orientation == Qt::Horizontal;
    for (QWidget *widget : QWidgetList{m_header, m_toolButtons, m_pageView, m_navigation})
        m_grid->removeWidget(widget);
    m_grid->addWidget(m_header, 0, 0, 1, m_isHorizontal ? 1 : 2);
    if (m_isHorizontal)
        m_grid->addWidget(m_navigation, 0, 1);
    m_grid->addWidget(m_toolButtons, 0, 2, m_isHorizontal ? Qt::AlignVCenter : Qt::AlignTop);
    m_grid->addWidget(m_pageView, 1, 0, 1, 3);
    if (!m_isHorizontal)
        m_grid->addWidget(m_navigation, 2, 0, 1, 3);
    m_grid->setColumnStretch(0, 1);
    m_grid->setRowStretch(1, 1);
    m_pageTitle->setWordWrap(!m_isHorizontal);
    m_pageView->setSideBySide(m_isHorizontal);
    updateStyle();
}

std::optional<int> LessonPanel::computePreferredHeight(int width) const
{
    const LessonPage &page = m_player.page();
    if (page.question || page.challenge)
        return {};
    const QMargins margins = m_grid->contentsMargins();
    return margins.top() + std::max(m_header->sizeHint().height(), m_navigation->sizeHint().height()) +
           m_grid->verticalSpacing() +
           m_pageView->computeTextHeight(width - margins.left() - margins.right()) + 2 * margins.bottom();
}

void LessonPanel::updateStyle()
{
    const Theme &theme = m_player.session().theme();
    const bool isPresenting = m_player.session().isPresenting();
    m_grid->setContentsMargins(theme.px(14), theme.px(m_isHorizontal ? 6 : 10), theme.px(10),
                               theme.px(m_isHorizontal ? 4 : 10));
    m_grid->setHorizontalSpacing(2);
    m_grid->setVerticalSpacing(theme.px(m_isHorizontal ? 4 : 8));
    m_captionLabel->setFont(theme.font(12));
    m_pageTitle->setFont(theme.font(m_isHorizontal ? 16 : isPresenting ? 21 : 19, QFont::DemiBold));
    m_advanceButton->setFixedWidth(
        std::max(theme.px(80), QFontMetrics(theme.font()).horizontalAdvance(tr("Reveal")) + theme.px(28)));
    m_toolButtons->setVisible(!isPresenting);
}

void LessonPanel::refresh()
{
    using Action = LessonPlayer::Action;
    const Lesson *lesson = m_player.lesson();
    if (!lesson)
        return;
    const int pageNumber = m_player.pageIndex() + 1;
    const QString title = elideText(m_player.page().title.simplified(), maxTitleLength);
    m_captionLabel->setText(formatCaption());
    m_pageTitle->setText(title.isEmpty() ? tr("Page %1").arg(pageNumber) : title);
    m_pageCounter->setText(tr("%1 of %2").arg(pageNumber).arg(lesson->pages.size()));
    m_previousButton->setEnabled(pageNumber > 1);
    m_nextButton->setEnabled(!m_player.isLastPage());

    const Action action = m_player.nextAction();
    m_advanceButton->setText(action == Action::Reveal      ? tr("Reveal")
                             : action == Action::Play      ? tr("Play")
                             : action == Action::SkipToEnd ? tr("Skip")
                             : action == Action::NextPage  ? tr("Next")
                                                           : tr("The end"));
    if (action == Action::None && m_advanceButton->hasFocus())
        m_previousButton->setFocus();
    m_advanceButton->setEnabled(action != Action::None);
}

QString LessonPanel::formatCaption() const
{
    if (m_player.isEditing())
        return tr("Changes to the scene go into this page");
    // The text may no longer describe the scene. A page with a question or challenge reports that in its
    // feedback.
    if (!m_player.page().question && !m_player.page().challenge && m_player.isSceneModified())
        return tr("You have changed the scene");
    return elideText(m_player.lesson()->title.simplified(), maxTitleLength);
}

} // namespace downhill
