#include "ui/panels/detailtabs.h"

#include "core/base/numberformat.h"
#include "core/optimizer/method.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QComboBox>
#include <QStackedWidget>

namespace downhill {

DetailTabs::DetailTabs(Session &session, QWidget *parent)
    : Card(parent), m_session(session), m_tabs(new QTabBar), m_runSelector(new QComboBox),
      m_stack(new QStackedWidget)
{
    QFont boldFont;
    boldFont.setWeight(QFont::DemiBold);
    m_tabs->setFont(boldFont);
    m_tabs->setAccessibleName(tr("Details"));
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_runSelector->setAccessibleName(tr("Run shown in the details"));
    m_runSelector->setFrame(false);
    m_runSelector->setMinimumContentsLength(7);
    m_runSelector->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

    m_stack->setContentsMargins(8, 0, 4, 0);
    setLayout(createColumn({createRow({m_tabs, Stretch(), m_runSelector}), {m_stack, 1}}, {6, 4, 6, 6}, 6));

    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        auto &[createPage, page] = m_pages[index];
        if (!page)
            m_stack->addWidget(page = createPage());
        m_stack->setCurrentWidget(page);
    });
    connect(m_runSelector, &QComboBox::activated, &session, &Session::selectRun);
    bindToSession(session, *this, Change::Scene | Change::Selection | Change::Theme, [this](Changes changes) {
        refreshRunSelector(changes.testAnyFlags(Change::RunList | Change::Theme));
    });
}

void DetailTabs::addTab(const QString &title, std::function<QWidget *()> createPage)
{
    m_pages.emplace_back(std::move(createPage), nullptr);
    m_tabs->addTab(title);
}

QStringList DetailTabs::titles() const
{
    QStringList titles;
    for (int i = 0; i < m_tabs->count(); ++i)
        titles << m_tabs->tabText(i);
    return titles;
}

void DetailTabs::refreshRunSelector(bool rebuildIcons)
{
    const std::vector<RunOptions> &runs = m_session.scene().runs;
    if (rebuildIcons || m_runSelector->count() != std::ssize(runs)) {
        m_runSelector->clear();
        for (const RunOptions &run : runs)
            m_runSelector->addItem(m_session.theme().markerIcon(run.styleIndex), {});
    }
    int maxTextWidth = 0;
    for (int i = 0; i < m_runSelector->count(); ++i) {
        const QString text = "α = " + formatNumber(runs[i].learningRate);
        m_runSelector->setItemText(i, text);
        m_runSelector->setItemData(i, formatMethodName(runs[i]), Qt::ToolTipRole);
        maxTextWidth = std::max(maxTextWidth, m_runSelector->fontMetrics().horizontalAdvance(text));
    }
    m_runSelector->setMinimumWidth(
        std::max(m_runSelector->sizeHint().width(), maxTextWidth + m_session.theme().px(54)));
    m_runSelector->setCurrentIndex(m_session.selectedRunIndex());
}

} // namespace downhill
