#include "ui/shell/sidecolumn.h"

#include "ui/panels/sidebar.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/segmentedcontrol.h"

namespace downhill {
namespace {

enum SideTab { EditorTab, SidebarTab };
constexpr int preferredEditorWidth = 340;

} // namespace

SideColumn::SideColumn(QWidget *sidebar)
    : m_sidebar(sidebar),
      m_tabSelector(new SegmentedControl(tr("Side panel"), {tr("Pages and words"), tr("Start and runs")})),
      m_tabRow(wrapLayout(createRow({m_tabSelector}, {12, 8, 0, 0}))), m_row(createRow({sidebar}))
{
    m_tabRow->layout()->setAlignment(m_tabSelector, Qt::AlignLeft);
    setLayout(createColumn({m_tabRow, {m_row, 1}}, noMargins, 0));
    connect(m_tabSelector, &SegmentedControl::segmentClicked, this, [this](int tabIndex) {
        // Otherwise Qt would move the focus from the hidden tab to the formula field.
        m_tabSelector->segment(tabIndex)->setFocus();
        updateLayout();
    });
    updateLayout();
}

void SideColumn::setEditor(QWidget *editor)
{
    if (QWidget *previous = std::exchange(m_editor, editor); previous != editor) {
        if (previous)
            previous->hide();
        if (editor)
            m_row->insertWidget(0, editor);
    }
    m_tabSelector->setCurrentIndex(EditorTab);
    updateLayout();
}

void SideColumn::setWindowWidth(int width)
{
    constexpr int minPlotGridWidth = 700;
    m_isSideBySide = width >= preferredEditorWidth + Sidebar::baseWidth + minPlotGridWidth;
    updateLayout();
}

void SideColumn::updateLayout()
{
    const bool isTabbed = m_editor && !m_isSideBySide;
    m_tabRow->setVisible(isTabbed);
    m_sidebar->setHidden(isTabbed && m_tabSelector->currentIndex() != SidebarTab);
    if (m_editor) {
        m_editor->setFixedWidth(isTabbed ? Sidebar::baseWidth : preferredEditorWidth);
        m_editor->setHidden(isTabbed && m_tabSelector->currentIndex() != EditorTab);
    }
}

} // namespace downhill
