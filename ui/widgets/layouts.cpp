#include "ui/widgets/layouts.h"

#include <QScrollArea>

namespace downhill {

static QBoxLayout *initializeBox(QBoxLayout *layout, BoxItems items, QMargins margins, int spacing)
{
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    addItems(*layout, items);
    return layout;
}

void addItems(QBoxLayout &layout, BoxItems items)
{
    for (const auto &[content, stretchFactor] : items) {
        if (const auto *widget = std::get_if<QWidget *>(&content))
            layout.addWidget(*widget, stretchFactor);
        else if (const auto *childLayout = std::get_if<QLayout *>(&content))
            layout.addLayout(*childLayout, stretchFactor);
        else
            layout.addStretch(stretchFactor);
    }
}

QBoxLayout *createRow(BoxItems items, QMargins margins, int spacing)
{
    return initializeBox(new QHBoxLayout, items, margins, spacing);
}

QBoxLayout *createColumn(BoxItems items, QMargins margins, int spacing)
{
    return initializeBox(new QVBoxLayout, items, margins, spacing);
}

QWidget *wrapLayout(QLayout *layout)
{
    auto *widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

void setUpVerticalScrolling(QScrollArea &area)
{
    area.setFrameShape(QFrame::NoFrame);
    area.setFocusPolicy(Qt::NoFocus);
    area.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area.setWidgetResizable(true);
}

} // namespace downhill
