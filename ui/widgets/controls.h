// Setters that return their widget, so that one expression creates and configures a control.
#pragma once

#include "ui/widgets/labels.h"

#include <QAbstractButton>

namespace downhill {

template <typename Widget>
Widget *withAccessibleName(Widget *widget, const QString &name)
{
    widget->setAccessibleName(name);
    return widget;
}

template <typename Widget>
Widget *withToolTip(Widget *widget, const QString &plainText)
{
    widget->setToolTip(escapeToolTip(plainText));
    return widget;
}

// `context` and `slot` are those of QObject::connect().
template <typename Button>
Button *withClickHandler(Button *button, const auto *context, auto slot)
{
    QObject::connect(button, &QAbstractButton::clicked, context, std::move(slot));
    return button;
}

} // namespace downhill
