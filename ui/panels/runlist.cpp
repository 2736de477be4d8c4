#include "ui/panels/runlist.h"

#include "ui/panels/runcard.h"
#include "ui/widgets/sessionbinding.h"

#include <QGridLayout>

namespace downhill {

RunList::RunList(Session &session, Mode mode, QWidget *parent)
    : QWidget(parent), m_session(session), m_mode(mode), m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setSpacing(8);
    static constexpr Changes cardChanges = Change::Scene | Change::Selection | Change::Theme;
    bindToSession(session, *this, cardChanges | Change::Runs | Change::Playhead, [this](Changes changes) {
        if (changes.testAnyFlags(cardChanges))
            syncCards();
        if (isVisible())
            updateOutcomes();
    });
}

QWidget *RunList::card(int runIndex) const
{
    return m_cards[runIndex];
}

// Each card is bound to a run index, so removing any run deletes the last card.
void RunList::syncCards()
{
    constexpr int maxCardsPerRow = 4; // in Mode::Strip
    const int runCount = m_session.snapshot()->runCount();
    const bool isStrip = m_mode == Mode::Strip;
    const bool hadFocus = isAncestorOf(window()->focusWidget());
    // In Mode::Strip, a card's layout depends on the run count.
    const int reusableCount = isStrip && runCount != std::ssize(m_cards) ? 0 : runCount;
    while (std::ssize(m_cards) > reusableCount) {
        delete m_cards.back();
        m_cards.pop_back();
    }
    const int rowCount = isStrip ? (runCount + maxCardsPerRow - 1) / maxCardsPerRow : runCount;
    const int columnCount = (runCount + rowCount - 1) / rowCount;
    for (int runIndex = int(m_cards.size()); runIndex < runCount; ++runIndex) {
        m_cards.push_back(new RunCard(m_session, runIndex, isStrip));
        m_grid->addWidget(m_cards.back(), runIndex / columnCount, runIndex % columnCount);
        m_cards.back()->show(); // the layout would show it one event loop iteration later
    }
    for (RunCard *card : m_cards)
        card->refresh();
    if (hadFocus && !isAncestorOf(window()->focusWidget()))
        m_cards[m_session.selectedRunIndex()]->setFocus();
}

void RunList::updateOutcomes()
{
    const RunSnapshot &snapshot = *m_session.snapshot();
    for (int runIndex = 0; runIndex < snapshot.runCount(); ++runIndex) {
        m_cards[runIndex]->updateOutcome([&] {
            return m_betterOptimumFinder.describeBetterOptimum(snapshot.compiledScene, runIndex,
                                                               *snapshot.runs[runIndex]);
        });
    }
}

} // namespace downhill
