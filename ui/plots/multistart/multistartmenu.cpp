#include "ui/plots/multistart/multistartmenu.h"

#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "ui/plots/viewcommands.h"

#include <QActionGroup>
#include <QInputDialog>

namespace downhill {

MultiStartMenu::MultiStartMenu(Session &session, QWidget *parent)
    : QMenu(tr("Swarm"), parent), m_session(session)
{
    static constexpr int defaultStartCount = 1000;
    static constexpr auto enableSampling = [](MultiStartOptions &options, bool isRandom) {
        options = {options.startCount > 0 ? options.startCount : defaultStartCount, isRandom, options.seed};
    };
    auto *countGroup = new QActionGroup(this);
    countGroup->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    for (const int count : {0, 100, defaultStartCount, limit::maxMultiStartCount})
        addCheckableAction(
            countGroup,
            count == 0 ? tr("No swarm") : tr("%1 start(s)", nullptr, count).arg(formatCount(count)),
            [count](MultiStartOptions &options) { options.startCount = count; },
            [count](const MultiStartOptions &options) { return options.startCount == count; });
    addSeparator();
    auto *samplingGroup = new QActionGroup(this);
    for (const bool isRandom : {false, true})
        addCheckableAction(
            samplingGroup, isRandom ? tr("At random") : tr("On a grid"),
            [isRandom](MultiStartOptions &options) { enableSampling(options, isRandom); },
            [isRandom](const MultiStartOptions &options) { return options.isRandom == isRandom; });
    addSeparator();
    addAction(tr("Other random starts"), this, [this] {
        applyEdit([](MultiStartOptions &options) {
            enableSampling(options, true);
            ++options.seed;
        });
    });
    addAction(tr("Best of N random starts…"), this, &MultiStartMenu::promptForRandomStartCount);
}

void MultiStartMenu::addCheckableAction(QActionGroup *group, const QString &text, const OptionsEdit &edit,
                                        const std::function<bool(const MultiStartOptions &)> &isChecked)
{
    QAction *action = group->addAction(addAction(text, this, [this, edit] { applyEdit(edit); }));
    action->setCheckable(true);
    connect(this, &QMenu::aboutToShow, action,
            [this, action, isChecked] { action->setChecked(isChecked(m_session.scene().view.multiStart)); });
}

void MultiStartMenu::applyEdit(const OptionsEdit &edit)
{
    editView(m_session, tr("change swarm"), [&](ViewOptions &view) { edit(view.multiStart); });
    if (m_session.scene().view.multiStart.startCount > 0)
        m_session.playback().restart();
}

void MultiStartMenu::promptForRandomStartCount()
{
    auto *dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Best of N random starts"));
    dialog->setLabelText(tr("How many starts? The limit is %1.").arg(formatCount(limit::maxMultiStartCount)));
    dialog->setIntRange(2, limit::maxMultiStartCount);
    const MultiStartOptions &current = m_session.scene().view.multiStart;
    dialog->setIntValue(current.isRandom && current.startCount > 0 ? current.startCount : 20);
    connect(dialog, &QInputDialog::intValueSelected, this, [this](int count) {
        applyEdit([count](MultiStartOptions &options) { options = {count, true, options.seed}; });
    });
    dialog->open();
}

} // namespace downhill
