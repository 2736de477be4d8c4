// The column beside the plots: starting point, runs and stopping criteria.
#pragma once

#include <QBoxLayout>
#include <QScrollArea>

namespace downhill {

class Session;

class Sidebar : public QScrollArea
{
    Q_OBJECT

public:
    static constexpr int baseWidth = 296; // at scale 1

    explicit Sidebar(Session &session, QWidget *parent = nullptr);

    void prependPanel(QWidget *panel) { m_layout->insertWidget(0, panel); }

private:
    void addStartSection();
    void addRunSection();
    void addStoppingCriteriaSection();

    Session &m_session;
    QVBoxLayout *m_layout;
};

} // namespace downhill
