// Modal waits. A nested event loop continues to process paint events, timers and job results. Key and mouse
// events are deferred until the wait ends. Drag-and-drop events are rejected.
#pragma once

#include <functional>

namespace downhill {

void waitUntil(const std::function<bool()> &condition);
void runBlockingTask(const std::function<void()> &function); // on a worker thread

} // namespace downhill
