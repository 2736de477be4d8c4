// The plot toolbar's menu of multi-start options.
#pragma once

#include "ui/model/session.h"

#include <QMenu>

namespace downhill {

class MultiStartMenu : public QMenu
{
    Q_OBJECT

public:
    explicit MultiStartMenu(Session &session, QWidget *parent = nullptr);

private:
    using OptionsEdit = std::function<void(MultiStartOptions &)>;
    void addCheckableAction(QActionGroup *group, const QString &text, const OptionsEdit &edit,
                            const std::function<bool(const MultiStartOptions &)> &isChecked);
    void applyEdit(const OptionsEdit &edit);
    void promptForRandomStartCount();

    Session &m_session;
};

} // namespace downhill
