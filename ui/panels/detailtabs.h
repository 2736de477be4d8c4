// The tabs below the plots, which describe the selected run, and a run selector.
#pragma once

#include "ui/widgets/card.h"

#include <QTabBar>

#include <functional>

class QComboBox;
class QStackedWidget;

namespace downhill {

class Session;

class DetailTabs : public Card
{
    Q_OBJECT

public:
    explicit DetailTabs(Session &session, QWidget *parent = nullptr);

    // `createPage` is called when the tab is first opened.
    void addTab(const QString &title, std::function<QWidget *()> createPage);
    void setCurrentIndex(int index) { m_tabs->setCurrentIndex(index); }
    QStringList titles() const;

private:
    void refreshRunSelector(bool rebuildIcons);

    Session &m_session;
    QTabBar *m_tabs;
    QComboBox *m_runSelector;
    QStackedWidget *m_stack;
    std::vector<std::pair<std::function<QWidget *()>, QWidget *>> m_pages; // factory, and its page or null
};

} // namespace downhill
