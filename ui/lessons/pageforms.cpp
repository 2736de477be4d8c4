// The form widget, and the text and lesson forms. The others are in questionform.cpp and challengeform.cpp.
#include "ui/lessons/pageforms.h"

#include "core/base/tr.h"
#include "ui/lessons/pagefieldbinder.h"
#include "ui/model/playback.h"
#include "ui/panels/playbackbar.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

#include <QGridLayout>

#include <algorithm>

namespace downhill {
namespace {

QWidget *createSpeedComboBox(PageFieldBinder &binder)
{
    QStringList names{Tr::tr("Begins slowly, gathers speed")};
    for (const int speed : Playback::speedPresets)
        names << PlaybackBar::formatSpeed(speed);
    return binder.createComboBox(
        [names](const LessonPage &) { return names; },
        [](const LessonPage &page) {
            return int(std::ranges::upper_bound(Playback::speedPresets, page.stepsPerSecond) -
                       Playback::speedPresets.begin());
        },
        [](LessonPage &page, int index) {
            page.stepsPerSecond = index > 0 ? Playback::speedPresets[index - 1] : 0;
        });
}

} // namespace

VerticalForm::VerticalForm(QCheckBox *enableCheckBox) : m_fieldLayout(createColumn({}, noMargins, 6))
{
    setUpVerticalScrolling(*this);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // blank when unused; keeps the width constant
    QWidget *fields = wrapLayout(m_fieldLayout);
    QBoxLayout *column = createColumn({{fields, 1}}, {0, 8, 0, 0});
    if (enableCheckBox) {
        column->insertWidget(0, enableCheckBox);
        fields->setEnabled(false);
        connect(enableCheckBox, &QCheckBox::toggled, fields, &QWidget::setEnabled);
    }
    setWidget(wrapLayout(column));
    widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

QWidget *VerticalForm::addRow(std::initializer_list<Field> fields)
{
    auto *grid = new QGridLayout(new QWidget);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    int column = 0;
    int stretch = 0;
    for (const auto &[label, widget, accessibleName] : fields) {
        widget->setAccessibleName(accessibleName.isEmpty() ? label : accessibleName);
        grid->addWidget(createMutedLabel(label), 0, column);
        grid->addWidget(widget, 1, column);
        grid->setColumnStretch(column++, 1);
        stretch += widget->sizePolicy().verticalStretch();
    }
    m_fieldLayout->addWidget(grid->parentWidget(), stretch);
    return grid->parentWidget();
}

QWidget *createTextForm(PageFieldBinder &binder)
{
    auto *form = new VerticalForm;
    QWidget *title = binder.createLineEdit(&LessonPage::title);
    QWidget *text = binder.createTextEdit(&LessonPage::text, Tr::tr("A few sentences about this scene"));
    form->addRow({{Tr::tr("Title"), title, Tr::tr("Page title")}});
    form->addRow({{Tr::tr("Text"), text, Tr::tr("Page text")}});
    form->addWidget(createNoteLabel(Tr::tr("**bold**, *italic*, $\\alpha x^2$, - a list")));
    form->addRow({{Tr::tr("Playback"), createSpeedComboBox(binder)}});
    form->setFocusProxy(title);
    return form;
}

QWidget *createLessonForm(PageFieldBinder &binder)
{
    auto *form = new VerticalForm;
    QWidget *description =
        binder.createTextEdit(&Lesson::description, Tr::tr("Printed at the top of the handout"));
    form->addRow({{Tr::tr("Lesson title"), binder.createLineEdit(&Lesson::title)}});
    form->addRow({{Tr::tr("Description"), description}});
    return form;
}

} // namespace downhill
