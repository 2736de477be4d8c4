// A card for each run: a column in normal mode, or rows of compact cards in presentation mode.
#pragma once

#include "core/scene/viewport.h"

#include <QWidget>

class QGridLayout;

namespace downhill {

class RunCard;
class Session;

class RunList : public QWidget
{
    Q_OBJECT

public:
    enum class Mode { Column, Strip };

    RunList(Session &session, Mode mode, QWidget *parent = nullptr);

    QWidget *card(int runIndex) const;

protected:
    void showEvent(QShowEvent *) override { updateOutcomes(); }

private:
    void syncCards();
    void updateOutcomes();

    Session &m_session;
    Mode m_mode;
    QGridLayout *m_grid;
    std::vector<RunCard *> m_cards;
    BetterOptimumFinder m_betterOptimumFinder;
};

} // namespace downhill
