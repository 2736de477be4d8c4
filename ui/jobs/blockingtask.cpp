#include "ui/jobs/blockingtask.h"

#include "core/base/threadpool.h"

#include <QCursor>
#include <QEventLoop>
#include <QGuiApplication>
#include <QTimer>

namespace downhill {
namespace {

// ExcludeUserInputEvents does not exclude drag-and-drop events. If one opened a file during a save, the new
// document would get the path being saved to.
class DropBlocker : public QObject
{
public:
    DropBlocker() { qGuiApp->installEventFilter(this); }

    bool eventFilter(QObject *, QEvent *event) override
    {
        const bool isBlocked = event->type() == QEvent::DragEnter || event->type() == QEvent::Drop;
        if (isBlocked)
            event->ignore();
        return isBlocked;
    }
};

} // namespace

void waitUntil(const std::function<bool()> &condition)
{
    if (condition())
        return;
    constexpr int pollIntervalMs = 2;
    const DropBlocker dropBlocker;
    QEventLoop loop;
    QTimer pollTimer;
    pollTimer.callOnTimeout(&loop, [&] {
        if (condition())
            loop.quit();
    });
    pollTimer.start(pollIntervalMs);
    QGuiApplication::setOverrideCursor(Qt::WaitCursor);
    loop.exec(QEventLoop::ExcludeUserInputEvents);
    QGuiApplication::restoreOverrideCursor();
}

void runBlockingTask(const std::function<void()> &function)
{
    using namespace std::chrono_literals;
    std::future<void> future = runAsync(function);
    future.wait_for(10ms); // a short task needs no event loop
    waitUntil([&] { return future.wait_for(0ms) == std::future_status::ready; });
    future.get();
}

} // namespace downhill
