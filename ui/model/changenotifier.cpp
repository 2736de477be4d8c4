#include "ui/model/changenotifier.h"

#include <QScopedValueRollback>

namespace downhill {

void ChangeNotifier::subscribe(const QObject *context, Changes filter, std::function<void(Changes)> callback)
{
    m_subscribers.push_back({context, filter, std::move(callback)});
}

void ChangeNotifier::notify(Changes changes)
{
    for (Subscriber &subscriber : m_subscribers)
        subscriber.pending |= changes;
    m_hasPending = true;
    if (m_isNotifying)
        return;

    const QScopedValueRollback guard(m_isNotifying, true);
    while (std::exchange(m_hasPending, false)) {
        m_subscribers.remove_if([](const Subscriber &subscriber) { return !subscriber.context; });
        for (auto subscriber = m_subscribers.begin(); subscriber != m_subscribers.end() && !m_hasPending;
             ++subscriber) {
            if (const Changes pending = std::exchange(subscriber->pending, {});
                subscriber->context && pending & subscriber->filter)
                subscriber->callback(pending);
        }
    }
}

} // namespace downhill
