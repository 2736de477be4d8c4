// Subscriptions with an initial call, which keep a widget in sync with the session while `context` lives.
#pragma once

#include "ui/model/session.h"

#include <QLayout>

namespace downhill {

// If `update` takes Changes, the initial call passes `filter`.
void bindToSession(Session &session, const QObject &context, Changes filter, const auto &update)
{
    session.subscribe(&context, filter, update);
    if constexpr (std::invocable<decltype(update)>)
        update();
    else
        update(filter);
}

inline void bindToTheme(Session &session, const QObject &context,
                        const std::function<void(const Theme &)> &apply)
{
    bindToSession(session, context, Change::Theme, [&session, apply] { apply(session.theme()); });
}

// `margins` and `spacing` are at scale 1; presentation mode increases the scale.
inline void scaleWithTheme(Session &session, QLayout &layout, QMargins margins, int spacing)
{
    bindToTheme(session, layout, [&layout, margins, spacing](const Theme &theme) {
        layout.setContentsMargins(margins * theme.scale);
        layout.setSpacing(theme.px(spacing));
    });
}

} // namespace downhill
