#include "ui/lessons/lessoncontainer.h"

#include "ui/lessons/lessonpanel.h"
#include "ui/model/session.h"
#include "ui/widgets/layouts.h"

#include <algorithm>

namespace downhill {

LessonContainer::LessonContainer(Session &session, QWidget *plots)
    : m_session(session), m_panelContainer(wrapLayout(createColumn({}))),
      m_layout(createRow({m_panelContainer, {plots, 1}}, noMargins, 0))
{
    m_layout->setDirection(QBoxLayout::RightToLeft);
    setLayout(m_layout);
    m_panelContainer->hide();
    session.subscribe(this, Change::Lesson | Change::Theme, [this] { updateLayout(); });
}

void LessonContainer::setPanel(LessonPanel *panel)
{
    m_panelContainer->layout()->addWidget(m_panel = panel);
    updateLayout();
}

void LessonContainer::updateLayout()
{
    m_panelContainer->setVisible(m_panel && m_session.document().lesson());
    if (!m_panelContainer->isHidden())
        updatePanelGeometry();
    // Use the maximum panel height, so that the detail tabs' visibility does not depend on the page.
    constexpr int minHeightWithDetails = 490;
    const int panelHeight = m_panelContainer->isHidden() || m_isSideBySide ? 0 : maxPanelHeight();
    const bool isCompact = height() - panelHeight < minHeightWithDetails;
    if (isVisible() && !m_session.isPresenting() && std::exchange(m_isCompact, isCompact) != isCompact)
        emit compactChanged(isCompact);
}

void LessonContainer::updatePanelGeometry()
{
    const Theme &theme = m_session.theme();
    const bool isPresenting = m_session.isPresenting();
    const int panelWidth =
        isPresenting ? std::max(theme.px(290), width() * 32 / 100) : std::clamp(width() * 3 / 10, 320, 440);
    const int minPlotWidth = theme.px(isPresenting ? 520 : 650);
    const bool isSideBySide = width() - panelWidth >= minPlotWidth;
    if (std::exchange(m_isSideBySide, isSideBySide) != isSideBySide) {
        m_layout->setDirection(isSideBySide ? QBoxLayout::RightToLeft : QBoxLayout::TopToBottom);
        m_panel->setOrientation(isSideBySide ? Qt::Vertical : Qt::Horizontal);
    }
    const QMargins margins(0, 8, 12, isSideBySide ? 12 : 0);
    m_panelContainer->layout()->setContentsMargins(margins);
    if (isSideBySide) {
        m_panelContainer->setMinimumSize(panelWidth, 0);
        m_panelContainer->setMaximumSize(panelWidth, QWIDGETSIZE_MAX);
    } else {
        const std::optional<int> preferredHeight = m_panel->computePreferredHeight(width() - margins.right());
        const int panelHeight =
            preferredHeight ? std::min(*preferredHeight + margins.top(), maxPanelHeight()) : maxPanelHeight();
        m_panelContainer->setMinimumSize(0, panelHeight);
        m_panelContainer->setMaximumSize(QWIDGETSIZE_MAX, panelHeight);
    }
}

int LessonContainer::maxPanelHeight() const
{
    return std::min(m_session.theme().px(200), height() * 36 / 100);
}

} // namespace downhill
