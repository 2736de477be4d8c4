// A non-reentrant observer list. A change that a callback causes (hiding a field ends its editing, for
// example) is deferred until the callback returns; dispatch then restarts from the first subscriber with the
// accumulated flags. No callback is reentered and no change is lost.
#pragma once

#include "ui/model/change.h"

#include <QObject>
#include <QPointer>

#include <functional>
#include <list>

namespace downhill {

class ChangeNotifier
{
public:
    void subscribe(const QObject *context, Changes filter, std::function<void(Changes)> callback);
    void notify(Changes changes);

private:
    struct Subscriber
    {
        QPointer<const QObject> context;
        Changes filter;
        std::function<void(Changes)> callback;
        Changes pending;
    };
    std::list<Subscriber> m_subscribers; // iterators must survive insertion during dispatch
    bool m_isNotifying = false;
    bool m_hasPending = false;
};

} // namespace downhill
