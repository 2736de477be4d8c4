// TSan cannot see the locks in an uninstrumented Qt, so it reports false races on transfers between threads.
// The thread pool and the jobs use standard mutexes, which it sees. That leaves queued calls: the build wraps
// their Qt function with the linker's --wrap option, to annotate the happens-before relation that Qt
// guarantees.
#include <QCoreApplication>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are TSan's and the linker's
extern "C" {
void __tsan_acquire(void *address);
void __tsan_release(void *address);
}
// NOLINTEND(bugprone-reserved-identifier)

#define DOWNHILL_INVOKE                                                                                      \
    "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv"

using Invoke = bool(QObject *, void *, Qt::ConnectionType, void *);
Invoke realInvoke asm("__real_" DOWNHILL_INVOKE);
Invoke wrappedInvoke asm("__wrap_" DOWNHILL_INVOKE);

// Posting a queued call happens before its execution.
bool wrappedInvoke(QObject *receiver, void *call, Qt::ConnectionType type, void *result)
{
    __tsan_release(receiver);
    return realInvoke(receiver, call, type, result);
}

namespace {

class QueuedCallFilter : public QObject
{
public:
    using QObject::QObject;

    bool eventFilter(QObject *receiver, QEvent *event) override
    {
        if (event->type() == QEvent::MetaCall)
            __tsan_acquire(receiver);
        return false;
    }
};

void installQueuedCallFilter()
{
    qApp->installEventFilter(new QueuedCallFilter(qApp));
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(installQueuedCallFilter)
