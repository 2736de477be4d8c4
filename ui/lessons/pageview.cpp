#include "ui/lessons/pageview.h"

#include "ui/lessons/lessonmarkup.h"
#include "ui/lessons/lessonplayer.h"
#include "ui/model/session.h"
#include "ui/widgets/layouts.h"

#include <QButtonGroup>
#include <QGridLayout>
#include <QPainter>
#include <QPushButton>
#include <QRadioButton>
#include <QScrollBar>
#include <QTextCursor>
#include <QTextDocument>
#include <QtMath>

namespace downhill {

// A height-for-width label that renders lesson markup.
class RichTextLabel : public QWidget
{
public:
    RichTextLabel()
    {
        m_document.setUndoRedoEnabled(false);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

    void setText(const QString &text, const Theme &theme, double pixelSize)
    {
        m_document.clear();
        m_document.setDocumentMargin(0);
        QTextCursor cursor(&m_document);
        appendLessonMarkup(cursor, text, theme, pixelSize);
        setAccessibleName(m_document.toPlainText());
        updateGeometry();
        update();
    }

    bool isEmpty() const { return m_document.isEmpty(); }
    bool hasHeightForWidth() const override { return true; }

    int heightForWidth(int width) const override
    {
        m_document.setTextWidth(width);
        return qCeil(m_document.size().height()) + 2; // for a subscript on the last line
    }

private:
    void paintEvent(QPaintEvent *) override
    {
        if (m_document.textWidth() != width())
            m_document.setTextWidth(width());
        QPainter painter(this);
        m_document.drawContents(&painter);
    }

    mutable QTextDocument m_document;
};

PageView::PageView(LessonPlayer &player)
    : m_player(player), m_taskPane(new QWidget), m_bodyLabel(new RichTextLabel),
      m_promptLabel(new RichTextLabel), m_feedbackLabel(new RichTextLabel), m_choiceGrid(new QGridLayout),
      m_choices(new QButtonGroup(this)), m_hintButton(new QPushButton(tr("Hint")))
{
    setAccessibleName(tr("Lesson page"));
    setUpVerticalScrolling(*this);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    viewport()->setBackgroundRole(QPalette::Base);

    QBoxLayout *taskLayout = createColumn({m_promptLabel, m_choiceGrid, m_feedbackLabel}, noMargins);
    taskLayout->addWidget(m_hintButton, 0, Qt::AlignLeft);
    taskLayout->addStretch(1);
    m_taskPane->setLayout(taskLayout);
    m_choiceGrid->setSpacing(4);
    m_taskPane->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setWidget(wrapLayout(m_layout = createColumn({m_bodyLabel, {m_taskPane, 1}}, noMargins)));

    connect(m_choices, &QButtonGroup::idToggled, this, [this](int index, bool checked) {
        if (checked && m_player.choiceIndex() != index)
            m_player.setChoiceIndex(index);
    });
    connect(m_hintButton, &QPushButton::clicked, &player, &LessonPlayer::showHint);
    connect(&player, &LessonPlayer::pageEntered, this, [this] { verticalScrollBar()->setValue(0); });
    connect(&player, &LessonPlayer::changed, this, &PageView::refresh);
    player.session().subscribe(this, Change::Theme, [this] { fitFontSize(); });
    refresh();
}

void PageView::setSideBySide(bool isSideBySide)
{
    m_isSideBySide = isSideBySide;
    m_layout->setDirection(isSideBySide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    m_layout->setStretch(0, isSideBySide);
    rebuildChoices();
    fitFontSize();
}

void PageView::focusChoices()
{
    if (QAbstractButton *first = m_choices->button(0))
        first->setFocus(Qt::TabFocusReason);
}

int PageView::computeTextHeight(int width) const
{
    RichTextLabel label;
    label.setText(m_player.page().text, m_player.session().theme(), maxFontSize());
    return label.heightForWidth(width);
}

void PageView::resizeEvent(QResizeEvent *event)
{
    QScrollArea::resizeEvent(event);
    fitFontSize();
}

void PageView::refresh()
{
    if (!m_player.lesson())
        return;
    const PageText previous = std::exchange(m_pageText, buildPageText(m_player));
    // Qt would move the focus from a removed button to the formula field, which would receive the next key.
    if ((previous.choices != m_pageText.choices || previous.canShowHint != m_pageText.canShowHint) &&
        widget()->isAncestorOf(window()->focusWidget()))
        emit focusReleased();
    const int choiceIndex = m_player.choiceIndex().value_or(-1);
    if (previous.choices != m_pageText.choices || (choiceIndex < 0 && m_choices->checkedId() >= 0))
        rebuildChoices();
    if (QAbstractButton *button = m_choices->button(choiceIndex))
        button->setChecked(true);
    if (previous != m_pageText)
        fitFontSize();
}

void PageView::rebuildChoices()
{
    for (QAbstractButton *button : m_choices->buttons()) {
        m_choices->removeButton(button);
        button->hide();
        button->deleteLater(); // may be called from this button's key event
    }
    for (int i = 0; i < m_pageText.choices.size(); ++i) {
        auto *button = new QRadioButton(m_pageText.choices[i]);
        const int columnCount = m_isSideBySide && m_pageText.choices.size() > 4 ? 2 : 1;
        m_choices->addButton(button, i);
        m_choiceGrid->addWidget(button, i / columnCount, i % columnCount);
        button->setChecked(m_player.choiceIndex() == i);
        button->show();
    }
}

int PageView::maxFontSize() const
{
    return m_isSideBySide ? 15 : m_player.session().isPresenting() ? 20 : 16;
}

void PageView::fitFontSize()
{
    const int maxSize = maxFontSize();
    const int minSize = m_player.session().isPresenting() && !m_isSideBySide ? 15 : 13;
    const auto shrinkToFit = [&](int lowerBound, bool includeBody) {
        for (int pixelSize = maxSize; pixelSize >= lowerBound; --pixelSize) {
            if (tryFontSize(pixelSize, includeBody))
                return true;
        }
        return false;
    };
    // If the task is complete, hide the body text instead of shrinking the font by more than 2 pixels.
    const bool fits = (m_pageText.isTaskComplete && shrinkToFit(maxSize - 2, true)) ||
                      shrinkToFit(minSize, !m_pageText.isTaskComplete);
    setFocusPolicy(fits ? Qt::NoFocus : Qt::TabFocus);
}

bool PageView::tryFontSize(double pixelSize, bool includeBody)
{
    const Theme &theme = m_player.session().theme();
    m_bodyLabel->setText(includeBody ? m_pageText.body : QString(), theme, pixelSize);
    m_promptLabel->setText(m_pageText.prompt, theme, pixelSize);
    m_feedbackLabel->setText(m_pageText.feedback, theme, pixelSize);
    for (RichTextLabel *label : {m_bodyLabel, m_promptLabel, m_feedbackLabel})
        label->setHidden(label->isEmpty());
    for (QAbstractButton *button : m_choices->buttons())
        button->setFont(theme.font(pixelSize));
    m_hintButton->setVisible(m_pageText.canShowHint);
    m_taskPane->setHidden(m_pageText.prompt.isEmpty());
    m_taskPane->layout()->setSpacing(theme.px(pixelSize * 0.4));
    m_layout->setSpacing(theme.px(m_isSideBySide ? 24 : pixelSize * 0.8));
    m_taskPane->updateGeometry(); // invalidates the cached height immediately
    const QSize availableSize = maximumViewportSize();
    return m_layout->totalHeightForWidth(availableSize.width()) <= availableSize.height();
}

} // namespace downhill
