#include "ui/shell/shortcutsdialog.h"

#include "core/base/tr.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMenu>
#include <QMenuBar>
#include <QScrollArea>

namespace downhill {
namespace {

struct ShortcutGroup
{
    QString title;
    std::vector<std::pair<QString, QString>> rows; // description and keys
};

void addShortcuts(const QMenu &menu, ShortcutGroup &group)
{
    constexpr int maxKeyCount = 2; // more alternatives would widen the column
    for (const QAction *action : menu.actions()) {
        if (const QMenu *submenu = action->menu())
            addShortcuts(*submenu, group);
        QStringList keys;
        for (const QKeySequence &key : action->shortcuts().mid(0, maxKeyCount))
            keys << key.toString(QKeySequence::NativeText);
        if (action->text().contains('\t'))
            keys = QStringList(action->text().section('\t', 1));
        if (!keys.isEmpty())
            group.rows.emplace_back(action->iconText().section('\t', 0, 0), keys.join(Tr::tr("  or  ")));
    }
}

std::vector<ShortcutGroup> collectShortcutGroups(const QMenuBar &menuBar)
{
    std::vector<ShortcutGroup> groups;
    for (const QAction *menu : menuBar.actions()) {
        groups.push_back({menu->iconText()});
        addShortcuts(*menu->menu(), groups.back());
    }
    groups.push_back({Tr::tr("On the landscape"),
                      {{Tr::tr("Move the start"), Tr::tr("Arrow keys")},
                       {Tr::tr("Move it finely"), Tr::tr("Alt+Arrows")},
                       {Tr::tr("Pan, or turn a surface"), Tr::tr("Shift+Arrows")},
                       {Tr::tr("Choose the chord's end"), "C"},
                       {Tr::tr("Zoom in and out"), Tr::tr("+  and  −")},
                       {Tr::tr("Fit the view"), "0"}}});
    groups.push_back({Tr::tr("In a prediction"),
                      {{Tr::tr("Move the guess"), Tr::tr("Arrow keys")},
                       {Tr::tr("Pick a verdict"), Tr::tr("1 to 9")},
                       {Tr::tr("Reveal"), Tr::tr("Enter")}}});
    groups.push_back({Tr::tr("Anywhere"),
                      {{Tr::tr("Next control"), Tr::tr("Tab")},
                       {Tr::tr("Press a button"), Tr::tr("Space")},
                       {Tr::tr("Move a slider"), Tr::tr("Arrow keys")}}});
    return groups;
}

QWidget *createColumnView(const std::vector<ShortcutGroup> &groups)
{
    constexpr size_t columnCount = 3;
    constexpr size_t headingRowCount = 2; // with its margin
    size_t totalRowCount = 0;
    for (const ShortcutGroup &group : groups)
        totalRowCount += group.rows.size() + headingRowCount;

    QBoxLayout *row = createRow({}, styleMargins, 20);
    std::array<QFormLayout *, columnCount> forms{};
    for (QFormLayout *&form : forms) {
        form = new QFormLayout;
        form->setHorizontalSpacing(14);
        form->setVerticalSpacing(3);
        row->addLayout(form);
    }
    size_t addedRowCount = 0;
    for (const ShortcutGroup &group : groups) {
        QFormLayout &form = *forms[(addedRowCount + group.rows.size() / 2) * columnCount / totalRowCount];
        QLabel *heading = createHeadingLabel(group.title);
        heading->setContentsMargins(0, form.rowCount() > 0 ? 14 : 0, 0, 2);
        form.addRow(heading);
        for (const auto &[description, keys] : group.rows)
            form.addRow(createPlainLabel(description), createMutedLabel(keys));
        addedRowCount += group.rows.size() + headingRowCount;
    }
    return wrapLayout(row);
}

} // namespace

void showShortcutsDialog(const QMenuBar &menuBar, QWidget &window)
{
    auto *dialog = new QDialog(&window);
    dialog->setWindowTitle(Tr::tr("Keyboard shortcuts"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto *scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidget(createColumnView(collectShortcutGroups(menuBar)));
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->setLayout(createColumn({scroll, buttons}));
    dialog->resize((scroll->widget()->sizeHint() + QSize(36, 44 + buttons->sizeHint().height()))
                       .boundedTo(window.size()));
    dialog->open();
}

} // namespace downhill
